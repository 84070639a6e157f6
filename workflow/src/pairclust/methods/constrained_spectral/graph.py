"""A sparse neighbour graph that no change of scale alters, and its spectrum."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from pairclust.constraints.pairs import membership
from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.eigen import top_eigenvectors
from pairclust.graphs.neighbours import nearest_neighbours
from pairclust.graphs.spectral import inverse_root, normalised_affinity


def neighbour_weights(found: IntArray, distances: FloatArray, n_items: int) -> sparse.csr_array:
    """Rows that sum to 1. A weight falls with the distance beyond that of the nearest neighbour."""
    beyond = distances - distances[:, :1]
    widths = beyond.mean(axis=1, keepdims=True) + 1e-6 * distances[:, :1]
    weights = np.exp(-np.divide(beyond, widths, out=np.zeros_like(beyond), where=widths > 0))
    weights /= weights.sum(axis=1, keepdims=True)
    starts = np.arange(len(found) + 1) * found.shape[1]
    return sparse.csr_array((weights.ravel(), found.ravel(), starts), shape=(len(found), n_items))


def neighbour_graph(points: FloatArray, n_neighbors: int, bundles: IntArray) -> sparse.csr_array:
    """Neighbours are sought outside an item's bundle, or a track would see only itself."""
    weights = neighbour_weights(
        *nearest_neighbours(points, n_neighbors, groups=bundles), len(points)
    )
    return (weights + weights.T).tocsr()


def escape(graph: sparse.csr_array, labels: IntArray) -> float:
    """The chance that one step leaves a cluster, averaged over clusters: the normalised cut / k."""
    between = contracted(graph, labels)
    volumes = between.sum(axis=1)
    return float(1 - (between.diagonal()[volumes > 0] / volumes[volumes > 0]).mean())


def contracted(graph: sparse.csr_array, labels: IntArray) -> sparse.csr_array:
    members = membership(labels, int(labels.max()) + 1)
    return (members.T @ graph @ members).tocsr()


@dataclass(frozen=True)
class Spectrum:
    graph: sparse.csr_array
    roughness: FloatArray
    """The normalised Laplacian's lowest eigenvalues, rising."""
    vectors: FloatArray
    """Their random-walk eigenvectors, each with a mean square of about 1."""

    @classmethod
    def of(cls, graph: sparse.csr_array, count: int, ties: IntArray) -> Self:
        """Items with the same number in ``ties`` count as one vertex."""
        merged = contracted(graph, ties)
        values, vectors = top_eigenvectors(
            normalised_affinity(merged), min(count, merged.shape[0]), lower_bound=-1, tolerance=2e-4
        )
        degrees = merged.sum(axis=1)
        vectors = vectors * inverse_root(degrees / degrees.sum())[:, None]
        return cls(graph, np.maximum(1 - values, 0), vectors[ties])
