"""Merging groups of items, nearest first, without ever joining two that cannot be linked."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import connected_components
from sklearn.metrics.pairwise import euclidean_distances

from pairclust.constraints.pairs import membership, pair_matrix
from pairclust.core.threads import row_blocks
from pairclust.core.types import FloatArray, IntArray

_BLOCK = 512
_LEVELS_TRIED = 60


@dataclass(frozen=True)
class Dendrogram:
    """Merges in ascending order of height, each as one group from either side.

    It ends where every remaining pair of clusters holds a cannot-link.
    """

    n_groups: int
    merges: IntArray
    heights: FloatArray

    @property
    def fewest(self) -> int:
        return self.n_groups - len(self.merges)

    def labels(self, n_clusters: int) -> IntArray:
        """Each group's cluster, at the level nearest to ``n_clusters``."""
        done = self.merges[: max(self.n_groups - n_clusters, 0)]
        return connected_components(pair_matrix(done, self.n_groups))[1]


def group_distances(X: FloatArray, groups: IntArray, linkage: str) -> FloatArray:
    """Between groups: the mean distance of their items, or Ward's distance."""
    sizes = np.bincount(groups)
    averaging = (membership(groups, len(sizes)) / sizes).tocsr()
    distances = np.zeros((len(sizes), len(sizes)), dtype=np.float32)
    if linkage == "ward":
        means = averaging.T @ X
        for rows in row_blocks(len(sizes), _BLOCK):
            weights = 2 * sizes[rows, None] * sizes / (sizes[rows, None] + sizes)
            distances[rows] = np.sqrt(weights) * euclidean_distances(means[rows], means)
    else:
        for rows in row_blocks(len(X), _BLOCK):
            present = np.unique(groups[rows])
            to_groups = euclidean_distances(X[rows], X) @ averaging
            distances[present] += averaging[rows][:, present].T @ to_groups
    for rows in row_blocks(len(sizes), _BLOCK):  # Rounding must not make the chain below circle.
        distances[rows] = np.minimum(distances[rows], distances[:, rows].T)
    return distances


def agglomerate(
    distances: FloatArray, sizes: IntArray, cannot: IntArray, linkage: str
) -> Dendrogram:
    """Follow nearest-neighbour chains, overwriting ``distances``.

    A cannot-link is an infinite distance, which the Lance-Williams update hands on to every
    cluster that takes in one of its ends.
    """
    count, weights = len(sizes), sizes.astype(np.float64)
    distances[cannot[:, 0], cannot[:, 1]] = distances[cannot[:, 1], cannot[:, 0]] = np.inf
    np.fill_diagonal(distances, np.inf)
    closed = np.zeros(count, dtype=np.float32)  # Infinite once a cluster is absorbed or stalled.
    formed_at = np.zeros(count)
    merges: list[tuple[int, int]] = []
    heights: list[float] = []
    chain: list[int] = []
    while chain or not closed.all():
        chain = chain or [int(closed.argmin())]
        a = chain[-1]
        row = distances[a] + closed
        b = int(row.argmin())
        if np.isinf(row[b]):
            closed[chain.pop()] = np.inf
        elif len(chain) == 1 or row[chain[-2]] > row[b]:
            chain.append(b)
        else:
            b = chain[-2]
            del chain[-2:]
            distances[a] = distances[:, a] = _merged_row(distances, weights, a, b, linkage)
            weights[a] += weights[b]
            closed[b] = np.inf
            formed_at[a] = max(row[b], formed_at[a], formed_at[b])
            merges.append((a, b))
            heights.append(formed_at[a])
    order = np.argsort(heights, kind="stable")
    pairs = np.array(merges, dtype=np.int64).reshape(-1, 2)
    return Dendrogram(count, pairs[order], np.array(heights)[order])


def _merged_row(
    distances: FloatArray, weights: FloatArray, a: int, b: int, linkage: str
) -> FloatArray:
    from_a, from_b = distances[a].astype(np.float64), distances[b].astype(np.float64)
    if linkage == "ward":
        squares = (weights[a] + weights) * from_a**2 + (weights[b] + weights) * from_b**2
        squares = (squares - weights * from_a[b] ** 2) / (weights[a] + weights[b] + weights)
        row = np.sqrt(np.maximum(squares, 0))
    else:
        row = (weights[a] * from_a + weights[b] * from_b) / (weights[a] + weights[b])
    return np.maximum(row, np.minimum(from_a, from_b))


def best_silhouette_level(X: FloatArray, groups: IntArray, tree: Dendrogram) -> int:
    """Among the tree's coarsest levels, the cluster count with the best mean silhouette."""
    finest = min(tree.n_groups, tree.fewest + _LEVELS_TRIED)
    cluster_of = tree.labels(finest)
    labels = cluster_of[groups]
    members = membership(labels, finest)
    totals = np.vstack([euclidean_distances(X[r], X) @ members for r in row_blocks(len(X), _BLOCK)])
    best, best_score = tree.fewest, 0.0
    for count in range(finest, max(tree.fewest, 2) - 1, -1):
        score = _silhouette(totals, cluster_of[groups])
        if score >= best_score and score > 0:
            best, best_score = count, score
        if count > tree.fewest:
            kept, absorbed = cluster_of[tree.merges[tree.n_groups - count]]
            totals[:, kept] += totals[:, absorbed]
            cluster_of[cluster_of == absorbed] = kept
    return best


def _silhouette(totals: FloatArray, labels: IntArray) -> float:
    """``totals[i, c]`` is the sum of the distances from item i to cluster c."""
    items, sizes = np.arange(len(labels)), np.bincount(labels, minlength=totals.shape[1])
    inside = totals[items, labels] / np.maximum(sizes[labels] - 1, 1)
    means = np.where(sizes > 0, totals / np.maximum(sizes, 1), np.inf)
    means[items, labels] = np.inf
    nearest = means.min(axis=1)
    scores = (nearest - inside) / np.maximum(np.maximum(nearest, inside), 1e-12)
    return float(np.mean(scores * (sizes[labels] > 1)))
