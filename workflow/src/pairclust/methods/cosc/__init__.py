"""Constrained 1-spectral clustering (Rangapuram and Hein 2012)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pairclust.constraints.links import Constraints, known_blocks
from pairclust.core.seeds import draw_seed
from pairclust.core.settings import check_count
from pairclust.core.threads import parallel_map
from pairclust.core.types import IntArray
from pairclust.methods.cosc.graphs import merged_graph
from pairclust.methods.cosc.recursion import recursive_split
from pairclust.methods.cosc.schedules import Part, strict_split
from pairclust.methods.neighbour_base import NeighbourClusterer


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
        parts: dict[bytes, Part] = {}
        results = parallel_map(
            lambda seed: recursive_split(graph, k, np.random.default_rng(seed), parts),
            [draw_seed(rng) for _ in range(0, self.n_starts, 2)],
            n_jobs=self.n_jobs,
            description="COSC",
        )
        return min(results, key=lambda result: result[0])[1][groups.labels]
