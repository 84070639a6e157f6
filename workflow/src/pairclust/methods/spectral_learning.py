"""Spectral Learning (Kamvar, Klein and Manning 2003), which Voiron calls Active Clustering."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from pairclust.constraints.blocks import Blocks
from pairclust.constraints.links import Constraints, known_blocks
from pairclust.constraints.pairs import membership, pair_keys, pair_matrix
from pairclust.core.settings import check_choice, check_count
from pairclust.core.types import FloatArray, IntArray, Seed
from pairclust.graphs.affinity import check_connected, gaussian_graph, unit_edges
from pairclust.graphs.eigen import DENSE_SIZE, top_eigenvectors
from pairclust.graphs.spectral import embedding_labels
from pairclust.methods.base import ConstrainedClusterer


@dataclass(eq=False, repr=False)
class NeighbourClusterer(ConstrainedClusterer):
    """What Spectral Learning and COSC share: a graph of nearest neighbours, or a given one."""

    n_clusters: int = 8
    _: KW_ONLY
    affinity: str = "nearest_neighbors"
    n_neighbors: int = 5
    random_state: Seed = None

    def _check_settings(self) -> None:
        check_choice("affinity", self.affinity, ("nearest_neighbors", "precomputed"))
        check_count("n_neighbors", self.n_neighbors)

    def _edges(self, view: Any, links: Constraints) -> sparse.coo_array:
        graph = view if self._precomputed else gaussian_graph(view, self.n_neighbors)
        remedy = "add edges" if self._precomputed else "raise n_neighbors"
        check_connected([graph], links, self.n_clusters, remedy)
        return unit_edges(graph)


@dataclass(eq=False, repr=False, kw_only=True)
class SpectralLearning(NeighbourClusterer):
    """Spectral clustering of a graph whose must-links are set to 1 and cannot-links to 0.

    The pairs are used as passed, and may be broken; propagate them first to make them count more.

    Parameters
    ----------
    n_clusters : int
    affinity : "nearest_neighbors" or "precomputed"
        A precomputed affinity is scaled so that its heaviest edge weighs 1.
    n_neighbors : int
    n_init : int
        Runs of k-means, of which the best is kept.
    random_state : int, generator or None
    """

    n_init: int = 10

    def _check_settings(self) -> None:
        super()._check_settings()
        check_count("n_init", self.n_init)

    def _cluster(self, views: list[Any], links: Constraints, rng: np.random.Generator) -> IntArray:
        if (labels := self._trivial_labels(links.n_items)) is not None:
            return labels
        vectors = edited_embedding(
            self._edges(views[0], links), known_blocks(links), self.n_clusters
        )
        return embedding_labels(vectors, self.n_clusters, rng, self.n_init)


def edited_embedding(edges: sparse.coo_array, known: Blocks, k: int) -> FloatArray:
    """The ``k`` lowest eigenvectors of D - W after the edit: the top ones of Kamvar's N."""
    blocks = known.as_joined()
    ends = blocks.labels[np.column_stack(edges.coords)]
    linked = pair_keys(np.r_[blocks.must, blocks.cannot], blocks.count)
    free = (ends[:, 0] != ends[:, 1]) & ~np.isin(pair_keys(ends, blocks.count), linked)
    count, parts = connected_components(pair_matrix(np.r_[ends[free], blocks.must], blocks.count))
    if count >= k:  # Any k of the components' indicators are lowest; the largest are taken.
        parts = parts[blocks.labels]
        sizes = np.bincount(parts)
        largest = np.argsort(-sizes, kind="stable")[:k]
        return (parts[:, None] == largest) / np.sqrt(sizes[largest])
    weights, rows, columns = edges.data[free], edges.row[free], edges.col[free]
    if edges.shape[0] <= DENSE_SIZE:  # Here sparse arrays cost more than the eigenvectors.
        dense = 1.0 * blocks.matrix("must").between.toarray()[np.ix_(blocks.labels, blocks.labels)]
        dense[rows, columns] = dense[columns, rows] = weights
        return top_eigenvectors(dense - np.diag(dense.sum(axis=1)), k)[1]
    kept = sparse.csr_array((weights, (rows, columns)), edges.shape)
    matrix = _NegativeLaplacian(kept + kept.T, blocks)
    return top_eigenvectors(matrix, k, lower_bound=matrix.lower_bound)[1]


class _NegativeLaplacian:
    """W - D, in which the pairs inside a must-linked block are never listed."""

    def __init__(self, free: sparse.csr_array, blocks: Blocks) -> None:
        self.shape = free.shape
        self._labels, self._totals = (
            blocks.labels,
            membership(blocks.labels, blocks.count).T.tocsr(),
        )
        self._between = blocks.matrix("must").between
        degrees = free.sum(axis=1) + (self._between @ blocks.sizes)[blocks.labels]
        self._rest = (free - sparse.diags_array(degrees)).tocsr()
        self.lower_bound = -float((2 * degrees - blocks.sizes[blocks.labels]).max())

    def __matmul__(self, vectors: FloatArray) -> FloatArray:
        image = self._rest @ vectors
        image += (self._between @ (self._totals @ vectors))[self._labels]
        return image
