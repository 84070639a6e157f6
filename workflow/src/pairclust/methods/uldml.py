"""Unsupervised logistic discriminant metric learning (Cinbis, Verbeek and Schmid 2011)."""

import warnings
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.optimize import minimize

from pairclust.constraints.links import Constraints
from pairclust.core.jit import compiled
from pairclust.core.pca import principal_components
from pairclust.core.settings import check_count, check_number
from pairclust.core.types import FloatArray, IntArray, Seed
from pairclust.graphs.kmeans import kmeans_labels
from pairclust.methods.base import ConstrainedClusterer

_MAX_PAIRS = 10_000_000


@dataclass(eq=False, repr=False)
class ULDML(ConstrainedClusterer):
    """K-means in a low-rank metric, fitted by logistic regression to tell the two kinds of link.

    Learning needs both kinds. With one kind alone the metric would collapse or diverge, so the
    leading principal components are clustered, with a warning.

    Parameters
    ----------
    n_clusters : the number of clusters.
    n_components : the principal components on which the metric is learnt.
    rank : the dimensions of the learnt space, which is kept as ``embedding_``.
    penalty : the weight of the projection's squared norm.
    max_iter : L-BFGS iterations.
    random_state : seeds k-means.
    """

    n_clusters: int = 8
    _: KW_ONLY
    n_components: int = 100
    rank: int = 35
    penalty: float = 1e-3
    max_iter: int = 100
    random_state: Seed = None

    def _check_settings(self) -> None:
        for name in ("n_components", "rank", "max_iter"):
            check_count(name, getattr(self, name))
        check_number("penalty", self.penalty)

    def _cluster(self, views: list[Any], links: Constraints, rng: np.random.Generator) -> IntArray:
        if links.n_known > _MAX_PAIRS:
            raise ValueError(
                f"ULDML lists every linked pair and takes at most {_MAX_PAIRS:,}, "
                f"not {links.n_known:,}; sample fewer items from each track"
            )
        points = principal_components(views[0] - views[0].mean(axis=0), self.n_components)
        points /= np.sqrt(2 * points.var(axis=0).sum()) or 1.0  # a mean squared distance of 1
        projection = np.eye(points.shape[1])[:, : self.rank]
        must, cannot = links.must_link, links.cannot_link
        self.n_iter_ = 1
        if len(must) and len(cannot):
            fitted = minimize(
                logistic_loss,
                np.append(projection, 1.0),
                args=(points, must, cannot, self.penalty),
                method="L-BFGS-B",
                jac=True,
                options={"maxiter": self.max_iter},
            )
            projection, self.n_iter_ = fitted.x[:-1].reshape(projection.shape), fitted.nit
        elif links.n_known:
            warnings.warn(
                "ULDML needs both must-links and cannot-links; it kept the PCA metric", stacklevel=3
            )
        self.embedding_ = points @ projection
        labels = self._trivial_labels(len(points))
        return kmeans_labels(self.embedding_, self.n_clusters, rng) if labels is None else labels


def logistic_loss(
    parameters: FloatArray, points: FloatArray, must: IntArray, cannot: IntArray, penalty: float
) -> tuple[float, FloatArray]:
    """The loss and its gradient at the flattened projection followed by the bias.

    Each kind of link has a total weight of 1.
    """
    projection, bias = parameters[:-1].reshape(points.shape[1], -1), parameters[-1]
    projected = points @ projection
    gradients = np.zeros_like(projected)
    loss, slope = np.add(
        _pair_loss(projected, bias, must, 1.0, gradients),
        _pair_loss(projected, bias, cannot, -1.0, gradients),
    )
    gradient = points.T @ gradients + 2 * penalty * projection
    return loss + penalty * np.sum(projection**2), np.append(gradient, slope)


@partial(compiled, fastmath={"reassoc"})
def _pair_loss(
    projected: FloatArray, bias: float, pairs: IntArray, sign: float, gradients: FloatArray
) -> tuple[float, float]:
    """The mean of log(1 + exp(sign (d^2 - bias))) and its slope in the bias.

    Its gradient in the projected points is added to ``gradients``.
    """
    loss = bias_slope = 0.0
    step = np.empty(projected.shape[1])
    for pair in range(len(pairs)):
        a, b, squared = pairs[pair, 0], pairs[pair, 1], 0.0
        for axis in range(len(step)):
            step[axis] = projected[a, axis] - projected[b, axis]
            squared += step[axis] ** 2
        excess = sign * (squared - bias)
        small = np.exp(-abs(excess))
        loss += max(excess, 0.0) + np.log1p(small)
        slope = sign * (1.0 if excess > 0 else small) / (1 + small) / len(pairs)
        bias_slope -= slope
        for axis in range(len(step)):
            gradients[a, axis] += 2 * slope * step[axis]
        for axis in range(len(step)):
            gradients[b, axis] -= 2 * slope * step[axis]
    return loss / len(pairs), bias_slope
