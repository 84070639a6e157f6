"""Constrained 1-spectral clustering (Rangapuram and Hein 2012)."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pairclust.constraints.links import Constraints, known_blocks
from pairclust.core.seeds import draw_seed
from pairclust.core.settings import check_count
from pairclust.core.threads import parallel_map
from pairclust.core.types import IntArray
from pairclust.methods.cosc.descent import CutGraph
from pairclust.methods.cosc.splits import (
    Cluster,
    Split,
    lenient_split,
    merged_graph,
    strict_split,
    subgraph,
)
from pairclust.methods.spectral_learning import NeighbourClusterer


@dataclass(eq=False, repr=False, kw_only=True)
class COSC(NeighbourClusterer):
    """A low normalised cut that respects the pairs, by descent on the graph 1-Laplacian.

    Must-links always hold. With two clusters so do cannot-links, or ``InconsistentConstraints`` is
    raised; with more, clusters are split in two repeatedly and some cannot-links may be broken.

    Parameters
    ----------
    n_clusters : int
    affinity : "nearest_neighbors" or "precomputed"
    n_neighbors : int
    n_starts : int
        Starts of the descent. With more than two clusters every split takes two, and the whole
        recursion is run ``n_starts / 2`` times, rounded up. The authors use 10.
    n_jobs : int or None
        Threads for those runs; the result does not depend on it.
    random_state : int, generator or None
    """

    n_starts: int = 10
    n_jobs: int | None = None

    def _check_settings(self) -> None:
        super()._check_settings()
        check_count("n_starts", self.n_starts)

    def _cluster(self, views: list[Any], links: Constraints, rng: np.random.Generator) -> IntArray:
        k = self.n_clusters
        if k == 1:
            return np.zeros(links.n_items, dtype=np.int64)
        # With two clusters, rule 3 is the authors' two-colouring of the cannot-links.
        closed = links.propagate(2 if k == 2 else None)
        groups = known_blocks(closed)
        if groups.count <= k:
            return groups.labels
        graph = merged_graph(self._edges(views[0], closed), groups)
        if k == 2:
            return strict_split(graph, self.n_starts, rng).side[groups.labels].astype(np.int64)
        clusters: dict[bytes, Cluster] = {}
        results = parallel_map(
            lambda seed: recursive_split(graph, k, np.random.default_rng(seed), clusters),
            [draw_seed(rng) for _ in range(0, self.n_starts, 2)],
            n_jobs=self.n_jobs,
            description="COSC",
        )
        return min(results, key=lambda result: result[0])[1][groups.labels]


class Candidate(NamedTuple):
    """A cluster, and the way that it would split."""

    vertices: IntArray
    split: Split
    added_cut: float
    separated: int
    """The cannot-links that the split would meet."""
    eligible: bool


def recursive_split(
    graph: CutGraph, k: int, rng: np.random.Generator, clusters: dict[bytes, Cluster]
) -> tuple[float, IntArray]:
    """The sum of cut(c) / vol(c) and the labels. The graph has more than ``k`` vertices.

    ``clusters`` keeps the clusters met, for other runs on the same graph.
    """
    size, n_cannot = len(graph.volumes), len(graph.cannot)

    def candidate(vertices: IntArray) -> Candidate:
        if (key := vertices.tobytes()) not in clusters:
            clusters[key] = Cluster(subgraph(graph, np.bincount(vertices, minlength=size) > 0))
        part, classes = clusters[key].graph, max(2, k * len(vertices) // size)
        split = lenient_split(clusters[key], len(part.cannot) * (classes - 2) // classes, rng)
        separated = len(part.cannot) - split.broken
        eligible = separated >= 2 * (classes - 1) * n_cannot // (k * (k - 1))
        added_cut = split.cut - part.outside.sum() / part.volumes.sum()
        return Candidate(vertices, split, added_cut, separated, eligible)

    labels, candidates = np.zeros(size, dtype=np.int64), [candidate(np.arange(size))]
    cut, separated = 0.0, 0
    for count in range(2, k + 1):
        # What count - 1 whole classes, each set apart from all the rest, would separate.
        expected = (2 * k - count) * (count - 1) * n_cannot / (k * (k - 1))
        taken = candidates.pop(_choice(candidates, expected - separated, last=count == k))
        labels[taken.vertices[taken.split.side]] = count - 1
        cut, separated = cut + taken.added_cut, separated + taken.separated
        for side in (taken.split.side, ~taken.split.side):
            if count < k and side.sum() > 1:
                candidates.append(candidate(taken.vertices[side]))
    return cut, labels


def _choice(splits: list[Candidate], wanted: float, *, last: bool) -> int:
    eligible = [index for index, split in enumerate(splits) if split.eligible]
    if last or not eligible:
        return min(range(len(splits)), key=lambda i: (-splits[i].separated, splits[i].added_cut))
    best = eligible[0]
    for index in eligible[1:]:
        split, so_far = splits[index], splits[best]
        if split.added_cut < so_far.added_cut and split.separated >= min(so_far.separated, wanted):
            best = index
    return best
