"""Flexible constrained spectral clustering (Wang and Davidson 2010; K-way form 2014)."""

from typing import Any

import numpy as np
from scipy import linalg

from pairclust.constraints.links import Constraints, known_blocks
from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.kmeans import kmeans_labels
from pairclust.graphs.spectral import normalised_affinity
from pairclust.methods.kernel_base import KernelClusterer

_MARGIN = 1e-6
_FAINT_EDGE = 1e-8


class CSC(KernelClusterer):
    """The cheapest normalised cuts among those that satisfy the links well enough.

    With Q = +1 on must-links and -1 on cannot-links, a unit vector v qualifies if v'Qv reaches a
    threshold that leaves room for ``n_clusters`` vectors. Single links may be broken.

    Parameters
    ----------
    n_clusters : the number of clusters.
    affinity : ``"rbf"`` for a Gaussian kernel on the rows of X, or ``"precomputed"``.
    sigma : the kernel's width; by default the median distance.
    random_state : seeds k-means.
    """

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
        if k == 2 and signs.any():  # The 2010 paper's form: the signs of one vector.
            scaled = signs / np.outer(roots, roots)
            surplus = scaled - linalg.eigvalsh(scaled)[-1] / 2 * identity
            return (feasible_cuts(laplacian, surplus, roots)[0][:, 0] > 0).astype(np.int64)
        # The authors take singular values, which can leave no vector when cannot-links prevail.
        threshold = linalg.eigvalsh(signs)[-k - 1 :][:2].mean() - _MARGIN
        vectors, costs = feasible_cuts(laplacian, signs - threshold * identity, roots)

        splits = (vectors.min(axis=0) < 0) & (vectors.max(axis=0) > 0)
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
