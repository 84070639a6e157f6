"""Clustering with a hidden Markov random field: HMRF-com (Wu, Zhang, Hu and Ji 2013).

The simulated field algorithm fits the model in which
p(X, y) is proportional to  prod_i N(x_i | y_i) * exp(beta sum_{i<j} w_ij [y_i = y_j]).
Arrays over clusters and items have a row a cluster.
"""

from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import linalg

from pairclust.constraints.links import Constraints, known_blocks
from pairclust.core.jit import compiled
from pairclust.core.pca import principal_components
from pairclust.core.settings import check_count, check_number
from pairclust.core.types import FloatArray, IntArray, Seed
from pairclust.graphs.kmeans import kmeans_labels
from pairclust.graphs.neighbours import nearest_neighbours, neighbour_graph
from pairclust.graphs.spectral import normalised_affinity
from pairclust.methods.base import ConstrainedClusterer

_SPREAD = 0.5
"""The share of a link's strength that passes to the neighbours at each step."""
_MAX_BETA = 50.0
"""Once every label agrees with its neighbours, the best beta is infinite."""
_RIDGE = 1e-6


@dataclass(eq=False, repr=False)
class HMRF(ConstrainedClusterer):
    """A Gaussian mixture whose labels are coupled by the links and by nearness.

    Links spread to near neighbours, and neighbours act as weak must-links; without any link only
    the latter is left. The strength of the coupling is learnt, and kept as ``beta_``.

    Parameters
    ----------
    n_clusters : the number of clusters.
    n_components : the principal components that are modelled; by default ``n_clusters``.
    n_neighbors : neighbours an item in the graph.
    smoothness : the weight of the neighbours against that of the strongest link.
    n_sweeps : rounds of sampling and refitting in each run.
    n_init : runs from different k-means starts; the highest pseudo-likelihood wins.
    random_state : seeds the starts and the sampling.
    """

    _max_items = 5000

    n_clusters: int = 8
    _: KW_ONLY
    n_components: int | None = None
    n_neighbors: int = 10
    smoothness: float = 1.0
    n_sweeps: int = 30
    n_init: int = 3
    random_state: Seed = None

    def _check_settings(self) -> None:
        for name in ("n_neighbors", "n_sweeps", "n_init"):
            check_count(name, getattr(self, name))
        if self.n_components is not None:
            check_count("n_components", self.n_components)
        check_number("smoothness", self.smoothness)

    def _cluster(self, views: list[Any], links: Constraints, rng: np.random.Generator) -> IntArray:
        self.beta_ = 0.0
        if (labels := self._trivial_labels(links.n_items)) is not None:
            return labels
        k = self.n_clusters
        points = principal_components(views[0] - views[0].mean(axis=0), self.n_components or k)
        points /= points.std() or 1.0
        graph = _neighbour_graph(points, self.n_neighbors)
        weights = spread_links(graph, links) + self.smoothness * graph
        np.fill_diagonal(weights, 0)
        starts = [kmeans_labels(points, k, rng, n_init=3) for _ in range(self.n_init)]
        runs = [fit_field(points, weights, start, k, self.n_sweeps, rng) for start in starts]
        best = max(runs, key=lambda run: run.pseudo_likelihood)
        self.beta_ = best.beta
        return best.labels


def _neighbour_graph(points: FloatArray, n_neighbors: int) -> FloatArray:
    """The normalised affinity, with each item's scale the distance to its last neighbour."""
    neighbours, distances = nearest_neighbours(points, n_neighbors)
    scales = np.maximum(distances[:, -1], 1e-9)
    strengths = np.exp(-(distances**2) / (scales[:, None] * scales[neighbours]))
    affinity = neighbour_graph(neighbours, strengths).toarray()
    return normalised_affinity(np.maximum(affinity, affinity.T))


def spread_links(graph: FloatArray, links: Constraints) -> FloatArray:
    """(I - aV)^-1 Z (I - aV)^-1 for the signed links Z, scaled to a largest magnitude of 1."""
    blocks = known_blocks(links)
    reach = linalg.inv(np.eye(len(graph)) - _SPREAD * graph)
    spread = reach @ (blocks.matrix("must") @ reach - blocks.matrix("cannot") @ reach)
    return spread / (abs(spread).max() or 1.0)


class Field(NamedTuple):
    labels: IntArray
    beta: float
    pseudo_likelihood: float


def fit_field(
    points: FloatArray,
    weights: FloatArray,
    start: IntArray,
    k: int,
    n_sweeps: int,
    rng: np.random.Generator,
) -> Field:
    """Alternate a Gibbs sweep with an EM step, on points whose mean variance is 1."""
    labels, beta = start.astype(np.int64), 1.0
    posterior = np.eye(k)[:, labels]
    votes = np.ascontiguousarray(posterior @ weights)
    for _ in range(n_sweeps):
        _reseed_empty_clusters(posterior, points, rng)
        densities = log_densities(points, posterior)
        gibbs_sweep(labels, votes, densities + rng.gumbel(size=votes.shape), weights, beta)
        posterior, evidence = _softmax(beta * votes + densities)
        fit = evidence - _softmax(beta * votes)[1]
        beta = best_beta(votes, posterior, beta)
    return Field(posterior.argmax(axis=0), beta, fit)


def log_densities(points: FloatArray, shares: FloatArray) -> FloatArray:
    """Each point's log density, up to a constant, in the Gaussians fitted with these shares."""
    shares = shares / shares.sum(axis=1, keepdims=True)
    offsets = points.T - (shares @ points)[:, :, None]
    covariances = (offsets * shares[:, None]) @ offsets.mT + _RIDGE * np.eye(points.shape[1])
    factors = np.linalg.cholesky(covariances)
    whitened = np.linalg.inv(factors) @ offsets
    volumes = np.log(factors.diagonal(axis1=1, axis2=2)).sum(axis=1, keepdims=True)
    return -np.einsum("cdi,cdi->ci", whitened, whitened) / 2 - volumes


@compiled
def gibbs_sweep(
    labels: IntArray, votes: FloatArray, noisy: FloatArray, weights: FloatArray, beta: float
) -> None:
    """Redraw each label in turn, and keep votes[c, i] = sum_j w_ij [y_j = c] up to date.

    ``noisy`` is the log densities plus Gumbel noise, so that the largest score is a draw.
    """
    for item in range(len(labels)):
        old, new, best = labels[item], 0, -np.inf
        for cluster in range(len(votes)):
            score = noisy[cluster, item] + beta * votes[cluster, item]
            if score > best:
                new, best = cluster, score
        if new != old:
            labels[item] = new
            for other in range(len(labels)):
                votes[old, other] -= weights[item, other]
                votes[new, other] += weights[item, other]


def best_beta(votes: FloatArray, posterior: FloatArray, beta: float) -> float:
    """Maximise the concave sum of posterior * log prior by Newton steps kept inside a bracket."""
    target, low, high = np.vdot(posterior, votes), -np.inf, np.inf
    for _ in range(30):
        weighted = _softmax(beta * votes)[0] * votes
        means = weighted.sum(axis=0)
        slope, curvature = target - means.sum(), np.vdot(weighted, votes) - means @ means
        low, high = (beta, high) if slope > 0 else (low, beta)
        previous, beta = beta, min(max(beta + slope / max(curvature, 1e-12), 0.0), _MAX_BETA)
        if abs(beta - previous) < 1e-2:
            break
        if not low < beta < high:
            beta = (low + high) / 2
    return float(beta)


def _softmax(scores: FloatArray) -> tuple[FloatArray, float]:
    """Each column's softmax, and the sum of the logs of their normalisers."""
    top = scores.max(axis=0)
    raised = np.exp(np.maximum(scores - top, -100.0))  # Underflow is slow.
    totals = raised.sum(axis=0)
    return raised / totals, float((top + np.log(totals)).sum())


def _reseed_empty_clusters(
    posterior: FloatArray, points: FloatArray, rng: np.random.Generator
) -> None:
    """An empty cluster starts again on the points round a random one."""
    for cluster in np.flatnonzero(posterior.sum(axis=1) < 0.5):
        distances = np.linalg.norm(points - rng.choice(points), axis=1)
        posterior[cluster, np.argsort(distances)[: len(points) // len(posterior)]] = 1.0
