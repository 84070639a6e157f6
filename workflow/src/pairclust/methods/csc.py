"""Flexible constrained spectral clustering (Wang and Davidson 2010; K-way form 2014)."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import linalg

from pairclust.constraints.links import Constraints, known_blocks
from pairclust.core.settings import check_number
from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.kmeans import kmeans_labels
from pairclust.graphs.spectral import normalised_affinity
from pairclust.methods.graph_bases import KernelClusterer

_MARGIN = 1e-6
_FAINT_EDGE = 1e-8


class NarrowCuts(UserWarning):
    """CSC's cuts describe a few linked items and hardly the rest."""


@dataclass(eq=False, repr=False, kw_only=True)
class CSC(KernelClusterer):
    """The cheapest normalised cuts among those that satisfy the links well enough.

    With Q = +1 on must-links and -1 on cannot-links, a unit vector v qualifies if v'Qv reaches a
    threshold that leaves room for ``n_clusters`` vectors. Single links may be broken.

    That threshold, the authors', is near Q's top eigenvalues. With few or uneven links only
    vectors that peak on the most linked items reach it, and the clusters are poor: fitting then
    warns with :class:`NarrowCuts`.

    Parameters
    ----------
    n_clusters : the number of clusters.
    affinity : ``"rbf"`` for a Gaussian kernel on the rows of X, or ``"precomputed"``.
    sigma : the kernel's width, in the units of X.
    width : without ``sigma``, the kernel's width as a multiple of the median distance.
    slack : lowers the threshold by this many times the range of Q's eigenvalues. From 1 on every
        vector qualifies, and the links only tilt the choice.
    random_state : seeds k-means.
    """

    slack: float = 0.0

    def _check_settings(self) -> None:
        super()._check_settings()
        check_number("slack", self.slack)

    def _cluster(self, views: list[Any], links: Constraints, rng: np.random.Generator) -> IntArray:
        if (labels := self._trivial_labels(links.n_items)) is not None:
            return labels
        k, identity = self.n_clusters, np.eye(links.n_items)
        affinity = self._kernel(views[0]) + _FAINT_EDGE  # The solver needs a connected graph.
        np.fill_diagonal(affinity, 0)
        roots = np.sqrt(affinity.sum(axis=1))
        laplacian = identity - normalised_affinity(affinity)

        blocks = known_blocks(links)
        signs = (blocks.matrix("must").tocsr() - blocks.matrix("cannot").tocsr()).toarray()
        two_way = k == 2 and signs.any()  # The 2010 paper's form: the signs of one vector.
        # The v'Qv of k equal clusters that keep every link.
        attainable = (signs.clip(min=0).sum() - signs.clip(max=0).sum() / (k - 1)) / len(signs)
        if two_way:
            signs, attainable = signs / np.outer(roots, roots), attainable / np.mean(roots**2)
        # The authors take singular values, which can leave no vector when cannot-links prevail.
        values = linalg.eigvalsh(signs)
        threshold = values[-1] / 2 if two_way else values[-k - 1 :][:2].mean() - _MARGIN
        threshold -= self.slack * np.ptp(values)
        if threshold > attainable:
            warnings.warn(
                "the links are too few or too uneven for CSC's threshold, which even clusters that "
                "keep them all would miss, so its cuts peak on the most linked items; try slack=2 "
                "with width=0.25, or ConstrainedSpectral",
                NarrowCuts,
                stacklevel=3,
            )
        vectors, costs = feasible_cuts(laplacian, signs - threshold * identity, roots)
        splits = (vectors.min(axis=0) < 0) & (vectors.max(axis=0) > 0)
        if two_way:
            return (vectors[:, splits.argmax()] > 0).astype(np.int64)
        chosen = slice(splits.argmax(), splits.argmax() + k - 1)
        return kmeans_labels(vectors[:, chosen] * (1 - costs[chosen]) / roots[:, None], k, rng)


def feasible_cuts(
    laplacian: FloatArray, surplus: FloatArray, null_vector: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """The unit solutions of L v = lambda S v with lambda > 0, and their costs v'Lv, cheapest first.

    L is singular and S indefinite, which seems to call for QZ. But every such v has z'Sv = 0 for
    L's null vector z. That fixes v's part along z, and the rest solves a symmetric-definite
    problem for 1 / lambda, with the Schur complement of S.
    """
    null = null_vector / np.linalg.norm(null_vector)
    image = surplus @ null
    weights = image / (null @ image)
    along_null = np.outer(null, null)
    # Subtracting zz' moves z's own eigenvalue from 0 to -1, clear of the wanted ones.
    complement = surplus - np.outer(image, weights) - along_null
    values, parts = linalg.eigh(complement, laplacian + along_null, driver="gvd")
    parts = parts[:, values > 0]
    vectors = parts - np.outer(null, weights @ parts)
    vectors /= np.linalg.norm(vectors, axis=0)
    costs = np.einsum("ij,ij->j", vectors, laplacian @ vectors)
    order = np.argsort(costs)
    return vectors[:, order], costs[order]
