"""Agglomerative clustering that keeps every link."""

from dataclasses import KW_ONLY, dataclass

import numpy as np
from sklearn.metrics.pairwise import euclidean_distances

from pairclust.constraints.blocks import Blocks
from pairclust.constraints.errors import InconsistentConstraints, Link
from pairclust.constraints.links import Constraints, known_blocks
from pairclust.constraints.pairs import membership
from pairclust.core.settings import check_choice, check_number
from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.recolouring import recolour
from pairclust.methods.base import ConstrainedClusterer
from pairclust.methods.constrained_linkage.agglomeration import (
    agglomerate,
    best_silhouette_level,
    group_distances,
)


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
