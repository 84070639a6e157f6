"""A sparse neighbour graph that no change of scale alters, and its spectrum."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from pairclust.constraints.pairs import membership
from pairclust.core.types import BoolArray, FloatArray, IntArray
from pairclust.graphs.eigen import top_eigenvectors
from pairclust.graphs.neighbours import nearest_neighbours, neighbour_graph
from pairclust.graphs.spectral import inverse_root, normalised_affinity

_VOID = 7.0


def neighbour_weights(
    found: IntArray, distances: FloatArray, n_items: int, alone: bool = False
) -> sparse.csr_array:
    """Rows that sum to 1. A weight falls with the distance beyond that of the nearest neighbour."""
    beyond = distances - distances[:, :1]
    widths = beyond.mean(axis=1, keepdims=True) + 1e-6 * distances[:, :1]
    weights = np.exp(-np.divide(beyond, widths, out=np.zeros_like(beyond), where=widths > 0))
    if alone:
        weights[_past_a_void(distances)] *= 1e-4
    return neighbour_graph(found, weights / weights.sum(axis=1, keepdims=True), n_items)


def _past_a_void(distances: FloatArray) -> BoolArray:
    """Neighbours beyond a jump in distance that chance would not give, so that four items can be
    a cluster. In m dimensions, neighbour j + 1 is r times as far as j with the chance r^(-mj).
    """
    ranks = np.arange(distances.shape[1])
    logs = np.log(np.where(distances > 0, distances, np.nan))
    jumps = np.nan_to_num(np.diff(logs, prepend=logs[:, :1])) * (ranks >= 3)
    surprises = jumps * ranks
    usual = np.median(surprises.sum(axis=1)) / max(len(ranks) - 3, 1)
    return ((surprises > _VOID * usual) & (jumps > np.log(1.5))).cumsum(axis=1) > 0


def reaches(distances: FloatArray) -> FloatArray:
    """How far each item's third neighbour is."""
    return distances[:, :3].max(axis=1)


def graph_of(
    points: FloatArray, n_neighbors: int, bundles: IntArray
) -> tuple[sparse.csr_array, FloatArray]:
    """And the reaches. Neighbours lie outside the bundle, or a track would see only itself."""
    found, distances = nearest_neighbours(points, n_neighbors, groups=bundles)
    weights = neighbour_weights(found, distances, len(points), alone=True)
    return (weights + weights.T).tocsr(), reaches(distances)


def escape(graph: sparse.csr_array, labels: IntArray) -> float:
    """The chance that one step leaves a cluster, averaged over clusters: the normalised cut / k."""
    between = contracted(graph, labels)
    volumes = between.sum(axis=1)
    return float(1 - (between.diagonal()[volumes > 0] / volumes[volumes > 0]).mean())


def modularity(graph: sparse.csr_array, labels: IntArray) -> float:
    shares = contracted(graph, labels) / graph.sum()
    return float(shares.trace() - (shares.sum(axis=0) ** 2).sum())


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
