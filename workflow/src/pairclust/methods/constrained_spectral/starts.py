"""Starts: the partitions from which the model is fitted."""

from collections.abc import Iterator
from functools import cached_property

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
from pairclust.methods.base import in_order_of_appearance
from pairclust.methods.constrained_spectral.evidence import Evidence
from pairclust.methods.constrained_spectral.experts import Experts

MANY_CLUSTERS = 50
"""Past this, an eigenvector for each cluster costs too much."""


def contracted(graph: sparse.csr_array, labels: IntArray) -> sparse.csr_array:
    members = membership(labels, int(labels.max()) + 1)
    return (members.T @ graph @ members).tocsr()


def cut(merges: FloatArray, k: int) -> IntArray:
    """Exactly k clusters from SciPy's table of merges, even where heights tie."""
    count = len(merges) + 1
    children = merges[: max(count - k, 0), :2].astype(np.int64).ravel()
    edges = np.c_[children, count + np.arange(len(children)) // 2]
    return connected_components(pair_matrix(edges, 2 * count - 1))[1][:count].astype(np.int64)


class Graph:
    """A neighbour graph, in which the items with one number in ``ties`` are one vertex."""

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

    def average_linkage(self) -> FloatArray:
        upper, sizes = sparse.triu(self._merged, 1).tocoo(), np.bincount(self._ties)
        a, b, count = upper.row.astype(np.int64), upper.col, len(sizes)
        distances = np.full(count * (count - 1) // 2, 2.0)
        closeness = (upper.data / (sizes[a] * sizes[b])).astype(np.float32)
        distances[a * count - a * (a + 3) // 2 + b - 1] -= closeness
        return linkage(distances, "average")

    def steered(self, pairs: Votes, k: int) -> FloatArray:
        """The k mixtures of eigenvectors that are smooth on the graph and across the pairs."""
        roughness, vectors = (part[..., : 2 * k + 8] for part in self.spectrum)
        must, cannot = vectors[pairs.pairs[pairs.same].T], vectors[pairs.pairs[~pairs.same].T]
        steps, clash = must[0] - must[1], cannot[0].T @ cannot[1]
        clash[0], clash[:, 0] = 0, 0
        cost = (steps.T @ steps + (clash + clash.T) / (k - 1)) / 2
        # The graph counts as many must-links as there are clusters.
        cost += k * np.diag(roughness / (roughness[k - 1 : 2 * k].sum() / (k + 1) + 1e-6))
        return vectors @ np.linalg.eigh(cost)[1][:, :k]


class Starts:
    """Each space's graph, their mean, and two trees. A track, or a row's copies, is one point."""

    def __init__(self, experts: Experts, evidence: Evidence, k: int | None, seed: int) -> None:
        self._evidence, self._seed, self._without = evidence, seed, experts.without
        points = [p / (np.sqrt(p.var(axis=0).sum()) or 1) for p in experts.points]
        copies = np.unique(np.hstack(points).astype(np.float32), axis=0, return_inverse=True)[1]
        tracks = evidence.bundles(k, listed=False)
        ties = in_order_of_appearance(
            np.where(np.bincount(tracks)[tracks] > 1, tracks, -1 - copies)
        )
        self._ties = ties = ties if ties.any() else np.arange(len(ties))
        self.firsts = np.unique(ties, return_index=True)[1]
        means = membership(ties, len(self.firsts)).T / np.bincount(ties)[:, None]
        self.points = [means @ each for each in points]
        views = np.unique([space.view for space in experts.spaces], return_index=True)[1]
        self.features = np.hstack([self.points[first] for first in views])
        edges = [expert.graph for expert in experts.neighbours]
        edges += [sum(edges[1:], edges[0]) / len(edges)] * (len(edges) > 1)
        self._graphs = [Graph(each, ties, 8 + (2 * k if k else MANY_CLUSTERS)) for each in edges]
        self.graph = self._graphs[-1]
        distances = euclidean_distances(np.hstack(self.points)).astype(np.float32)
        ward = linkage(squareform(distances, checks=False), "ward")
        self._trees = ward, self.graph.average_linkage()
        heights = ward[::-1, 2] + np.median(ward[:, 2]) / 5 + 1e-100
        self.gaps = np.r_[0, 0, -np.diff(np.log(heights))]
        """Entry k is the log ratio of Ward's merges on either side of k clusters."""

    def gap(self, k: int) -> float:
        """The log ratio of the eigenvalues on either side of k or, for many, of the merges."""
        if k > MANY_CLUSTERS:
            return self.gaps.take(k, mode="clip")
        return np.diff(np.log(self.graph.spectrum[0].take([k - 1, k], mode="clip") + 1e-4))[0]

    def plain(self, k: int) -> Iterator[IntArray]:
        """Those that see no pair."""
        if k in (1, self._evidence.groups.count):
            yield self._evidence.groups.labels * (k > 1)
            return
        if k > MANY_CLUSTERS or "trees" not in self._without:
            yield from (cut(tree, k)[self._ties] for tree in self._trees)
        if k <= MANY_CLUSTERS:
            yield self._k_means(self.graph.spectrum[1][:, :k], k)

    def steered(self, k: int) -> Iterator[IntArray]:
        pairs, possible = self._evidence.listed, min(MANY_CLUSTERS + 1, self._evidence.groups.count)
        if len(pairs) and 1 < k < possible and "steered starts" not in self._without:
            yield from (self._k_means(graph.steered(pairs, k), k) for graph in self._graphs)

    def _k_means(self, vectors: FloatArray, k: int) -> IntArray:
        return kmeans_labels(unit_rows(vectors), k, np.random.default_rng([self._seed, k]), 3)
