"""Starts: the partitions from which the model is fitted."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform
from sklearn.metrics import euclidean_distances

from pairclust.constraints.pairs import membership, pair_matrix
from pairclust.constraints.votes import Votes
from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.eigen import top_eigenvectors
from pairclust.graphs.kmeans import kmeans_labels
from pairclust.graphs.spectral import inverse_root, normalised_affinity, unit_rows
from pairclust.methods.constrained_spectral.tune import T


def contracted(graph: sparse.csr_array, labels: IntArray) -> sparse.csr_array:
    members = membership(labels, int(labels.max()) + 1)
    return (members.T @ graph @ members).tocsr()


class Tree(NamedTuple):
    """SciPy's table of merges, and the leaf of each item."""

    merges: FloatArray
    leaves: IntArray

    def cut(self, k: int) -> IntArray:
        count = len(self.merges) + 1
        children = self.merges[: max(count - k, 0), :2].astype(np.int64).ravel()
        edges = np.c_[children, count + np.arange(len(children)) // 2]
        parts = connected_components(pair_matrix(edges, 2 * count - 1))[1]
        return parts[self.leaves].astype(np.int64)


def ward_tree(points: FloatArray, leaves: IntArray) -> Tree:
    distances = euclidean_distances(points - points.mean(axis=0)).astype(np.float32)
    return Tree(linkage(squareform(distances, checks=False), "ward"), leaves)


class Graph:
    """A neighbour graph's spectrum and tree. Items with one number in ``ties`` are one vertex."""

    def __init__(self, edges: sparse.csr_array, ties: IntArray, n_vectors: int) -> None:
        self.edges, self._ties, self._n_vectors = edges, ties, n_vectors
        self._merged = contracted(edges, ties)

    @cached_property
    def spectrum(self) -> tuple[FloatArray, FloatArray]:
        """The normalised Laplacian's least eigenvalues, and their random-walk eigenvectors."""
        affinity, degrees = normalised_affinity(self._merged), self._merged.sum(axis=1)
        count = min(self._n_vectors, len(degrees))
        values, vectors = top_eigenvectors(affinity, count, lower_bound=-1, tolerance=2e-4)
        vectors = vectors * inverse_root(degrees / degrees.sum())[:, None]
        return np.maximum(1 - values, 0), vectors[self._ties]

    @cached_property
    def tree(self) -> "Tree":
        """Average linkage on the edges' weights."""
        upper, sizes = sparse.triu(self._merged, 1).tocoo(), np.bincount(self._ties)
        a, b, count = upper.row.astype(np.int64), upper.col, len(sizes)
        distances = np.full(count * (count - 1) // 2, 2.0)
        closeness = (upper.data / (sizes[a] * sizes[b])).astype(np.float32)
        distances[a * count - a * (a + 3) // 2 + b - 1] -= closeness
        return Tree(linkage(distances, "average"), self._ties)

    def spectral(self, k: int, rng: np.random.Generator, n_init: int = 3) -> IntArray:
        return kmeans_labels(unit_rows(self.spectrum[1][:, :k]), k, rng, n_init)

    def steered(self, pairs: Votes, k: int, rng: np.random.Generator) -> IntArray:
        """From the k mixtures of eigenvectors that are smooth on the graph and across the pairs."""
        roughness, vectors = (part[..., : 2 * k + 8] for part in self.spectrum)
        must, cannot = vectors[pairs.pairs[pairs.same].T], vectors[pairs.pairs[~pairs.same].T]
        steps, clash = must[0] - must[1], cannot[0].T @ cannot[1]
        clash[0], clash[:, 0] = 0, 0
        cost = (steps.T @ steps + (clash + clash.T) / max(k - 1, 1)) / 2
        # The graph counts as many must-links as there are clusters.
        cost += k * np.diag(roughness / (roughness[k - 1 : 2 * k].sum() / (k + 1) + 1e-6))
        return kmeans_labels(unit_rows(vectors @ np.linalg.eigh(cost)[1][:, :k]), k, rng, 3)
