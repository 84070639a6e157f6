"""Agglomerative clustering that keeps every link."""

from dataclasses import KW_ONLY, dataclass

import numpy as np
from scipy.sparse.csgraph import connected_components
from sklearn.metrics.pairwise import euclidean_distances

from pairclust.constraints.blocks import Blocks
from pairclust.constraints.errors import InconsistentConstraints, Link
from pairclust.constraints.links import Constraints, known_blocks
from pairclust.constraints.pairs import membership, pair_matrix
from pairclust.core.settings import check_choice, check_number
from pairclust.core.threads import row_blocks
from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.recolouring import recolour
from pairclust.methods.base import ConstrainedClusterer

_BLOCK = 512
_LEVELS_TRIED = 60


@dataclass(eq=False, repr=False)
class ConstrainedLinkage(ConstrainedClusterer):
    """Merge the nearest clusters, starting from must-link groups and never across a cannot-link.

    No link is ever broken. If merging stalls above ``n_clusters``, the largest clusters stay and
    a search deals every group out among them, each to the nearest that its links allow. If the
    links need more clusters, :class:`InconsistentConstraints` is raised.

    Parameters
    ----------
    n_clusters : int or None, default=None
        The number of clusters. With neither this nor ``distance_threshold``, the tree is cut at
        whichever of its 60 coarsest levels has the best mean silhouette.
    distance_threshold : float or None, default=None
        Clusters this far apart or further are not merged. Not with ``n_clusters``.
    linkage : {"average", "ward"}, default="average"
        The mean Euclidean distance between two clusters' items, or Ward's distance, which is less
        apt to spend clusters on outliers.

    Attributes
    ----------
    labels_ : ndarray of shape (n_items,)
    violations_ : list
        Always empty.

    Examples
    --------
    >>> links = Constraints(4, cannot_link=[(0, 1)])
    >>> model = ConstrainedLinkage(distance_threshold=2.0)
    >>> model.fit([[0.0], [1.0], [2.5], [9.0]], constraints=links).labels_.tolist()
    [0, 1, 1, 2]
    """

    _finds_k = True
    _max_items = 20_000

    n_clusters: int | None = None
    _: KW_ONLY
    distance_threshold: float | None = None
    linkage: str = "average"

    def _check_settings(self) -> None:
        check_choice("linkage", self.linkage, ("average", "ward"))
        if self.distance_threshold is not None:
            check_number("distance_threshold", self.distance_threshold)
            if self.n_clusters is not None:
                raise ValueError("give n_clusters or distance_threshold, not both")

    def _cluster(
        self, views: list[FloatArray], links: Constraints, rng: np.random.Generator
    ) -> IntArray:
        groups = known_blocks(links.propagate())
        X = views[0] - views[0].mean(axis=0)
        scale = float(np.abs(X).max()) or 1.0  # Distances are kept in single precision.
        X = X / scale
        distances = group_distances(X, groups.labels, self.linkage)
        tree = agglomerate(distances, groups.sizes, groups.cannot, self.linkage)
        del distances
        count = self.n_clusters
        if self.distance_threshold is not None:
            limit = np.float32(self.distance_threshold / scale)
            count = groups.count - int((tree.heights < limit).sum())
        elif count is None:
            count = best_silhouette_level(X, groups.labels, tree)
        clusters = tree.labels(count)
        if tree.fewest > count:
            costs = _costs(X, groups, clusters, count)
            try:
                clusters = recolour(groups.cannot, costs)
            except InconsistentConstraints as error:
                raise _on_items(error, groups, links) from None
        return clusters[groups.labels]


def _costs(X: FloatArray, groups: Blocks, clusters: IntArray, count: int) -> FloatArray:
    """The distance from each group to each of the largest clusters; its own costs least."""
    sizes = np.bincount(clusters, groups.sizes)
    largest = np.argsort(-sizes, kind="stable")[:count]
    sums = membership(groups.labels, groups.count).T @ X
    centres = (membership(clusters, len(sizes)).T @ sums) / sizes[:, None]
    costs = euclidean_distances(sums / groups.sizes[:, None], centres[largest])
    return np.where(clusters[:, None] == largest, -1.0, costs)


def _on_items(
    error: InconsistentConstraints, groups: Blocks, links: Constraints
) -> InconsistentConstraints:
    """The same error with one of the caller's cannot-links for each pair of groups."""
    known = known_blocks(links).as_joined()
    pairs = known.firsts[known.cannot].tolist()
    given = {frozenset(groups.labels[pair].tolist()): pair for pair in pairs}
    ends = (given[frozenset((a, b))] for a, b, _ in error.chain)
    chain: list[Link] = [(a, b, "cannot") for a, b in ends]
    return InconsistentConstraints(error.reason, chain)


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
