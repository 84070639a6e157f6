"""A sparse neighbour graph that no change of scale alters, and its spectrum."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from pairclust.constraints.pairs import membership
from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.eigen import top_eigenvectors
from pairclust.graphs.neighbours import nearest_neighbours, neighbour_graph
from pairclust.graphs.spectral import inverse_root, normalised_affinity


def neighbour_weights(found: IntArray, distances: FloatArray, n_items: int) -> sparse.csr_array:
    """Rows that sum to 1. A weight falls with the distance beyond that of the nearest neighbour."""
    beyond = distances - distances[:, :1]
    widths = beyond.mean(axis=1) + 1e-6 * distances[:, 0]
    # No wider than the third neighbour is far, so that four items can be a cluster of their own.
    third = reaches(distances)
    widths = np.where(third > 0, np.minimum(widths, third), widths)[:, None]
    weights = np.exp(-np.divide(beyond, widths, out=np.zeros_like(beyond), where=widths > 0))
    return neighbour_graph(found, weights / weights.sum(axis=1, keepdims=True), n_items)


def reaches(distances: FloatArray) -> FloatArray:
    """How far each item's third neighbour is."""
    return distances[:, :3].max(axis=1)


def graph_of(
    points: FloatArray, n_neighbors: int, bundles: IntArray
) -> tuple[sparse.csr_array, FloatArray]:
    """And the reaches. Neighbours lie outside an item's bundle, or a track would see only itself."""
    found, distances = nearest_neighbours(points, n_neighbors, groups=bundles)
    weights = neighbour_weights(found, distances, len(points))
    return (weights + weights.T).tocsr(), reaches(distances)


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
        return cls(np.maximum(1 - values, 0), vectors[ties])
