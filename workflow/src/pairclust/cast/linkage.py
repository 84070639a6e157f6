"""The default preset's people: constrained average linkage of the tracks, cut at a distance."""

from contextlib import suppress

import numpy as np

from pairclust.cast.corrections import Corrections
from pairclust.cast.footage import Footage
from pairclust.cast.formatting import clock, listed
from pairclust.cast.preset import Likeness
from pairclust.constraints.errors import InconsistentConstraints
from pairclust.constraints.links import Constraints
from pairclust.constraints.pairs import membership
from pairclust.core.types import IntArray
from pairclust.methods.constrained_linkage import (
    ConstrainedLinkage,
    Dendrogram,
    agglomerate,
    group_distances,
)
from pairclust.video.embedding import SAME_PERSON

_ROUNDING = 1e-5


class Linkage:
    """The level is the distance at which the tree is cut, or None if no distance gives k people."""

    def __init__(self, footage: Footage, likeness: Likeness, n_people: int | None) -> None:
        self._footage, self.likeness, self._k = footage, likeness, n_people
        self.remarks: list[str] = []

    def level(self, corrections: Corrections) -> float | None:
        if self._k is None:
            return SAME_PERSON
        groups = _Groups(self._footage, self.likeness, corrections)
        self._check_fullest_frame(groups, self._k)
        tree = groups.tree()
        if tree.fewest <= self._k:
            heights = [0.0, *tree.heights.tolist()]
            done = tree.n_groups - self._k
            last, following = [*heights, heights[-1] + SAME_PERSON][done : done + 2]
            if last + _ROUNDING < SAME_PERSON < following - _ROUNDING:
                return SAME_PERSON
            if following - last > _ROUNDING:
                return (last + following) / 2
        try:
            groups.exactly(self._k)
        except InconsistentConstraints as error:
            frames, name = corrections.frame_links(self._footage), self._footage.frame_name
            causes = [
                f"{a} and {b} "
                + (f"share {name(a, frames[a, b])}" if (a, b) in frames else "are cannot-linked")
                for a, b in (groups.cannot[min(x, y), max(x, y)] for x, y, _ in error.chain)
            ]
            raise ValueError(f"-k {self._k} is too small: tracks {listed(causes, 12)}") from None
        return None

    def labels(self, corrections: Corrections, level: float | None) -> IntArray:
        groups, clusters = _Groups(self._footage, self.likeness, corrections), None
        labels = corrections.groups + len(groups.sizes)  # The other groups each stay alone.
        if not groups.sizes.size:
            return labels
        if level is None and self._k and self._k <= len(groups.sizes):
            with suppress(InconsistentConstraints):
                clusters = groups.exactly(self._k)
        if clusters is None:
            tree = groups.tree()
            clusters = tree.labels(tree.n_groups - int(sum(tree.heights < (level or SAME_PERSON))))
        return np.where(groups.of >= 0, clusters[groups.of], labels)

    def _check_fullest_frame(self, groups: "_Groups", n_people: int) -> None:
        def headcount(tracks: tuple[int, ...]) -> int:
            return len({groups.of[track] for track in tracks if groups.counted[track]})

        fullest = max(self._footage.seen_together, key=headcount)
        if headcount(fullest) > n_people:
            sighting = self._footage.seen_together[fullest]
            frame = self._footage.frame_name(fullest[0], sighting.frame)
            raise ValueError(
                f"-k {n_people} is too small: {frame} (at {clock(sighting.start)}) "
                f"shows {headcount(fullest)} people, in tracks {', '.join(map(str, fullest))}; "
                "if two are one person, as in a mirror, say so with --links"
            )


class _Groups:
    """The must-link groups that hold a recognised track. ``of`` is -1 for tracks outside them."""

    def __init__(self, footage: Footage, likeness: Likeness, corrections: Corrections) -> None:
        self.counted = likeness.counted(corrections)
        present, self._own = np.unique(corrections.groups[self.counted], return_inverse=True)
        places = np.full(corrections.n_tracks, -1)
        places[present] = np.arange(len(present))
        self.of, self.sizes = places[corrections.groups], np.bincount(self._own)
        self._means = likeness.means[self.counted].astype(np.float64)
        self._variances = likeness.variances[self.counted]
        self.cannot: dict[tuple[int, int], tuple[int, int]] = {}
        """Pairs of groups, each with a pair of tracks that keeps them apart."""
        for a, b in [*corrections.frame_links(footage), *corrections.pairs("cannot")]:
            first, second = sorted(self.of[[a, b]].tolist())
            if first >= 0:
                self.cannot.setdefault((first, second), (a, b))

    def tree(self) -> Dendrogram:
        """dlib's threshold is for two single faces, which lie further apart than two means.

        Their mean squared distance is that of the means, plus the variance on either side.
        """
        distances = group_distances(self._means, self._own, "average")
        variances = np.bincount(self._own, self._variances) / self.sizes
        for row, variance in zip(distances, variances, strict=True):
            row[:] = np.sqrt(row**2 + (variance + variances))
        cannot = np.array(list(self.cannot), dtype=np.int64).reshape(-1, 2)
        return agglomerate(distances, self.sizes, cannot, "average")

    def exactly(self, n_people: int) -> IntArray:
        """Where the tree has no level of k people, a search deals the groups out among k."""
        means = membership(self._own, len(self.sizes)).T @ self._means / self.sizes[:, None]
        links = Constraints(len(means), cannot_link=list(self.cannot))
        return ConstrainedLinkage(n_people).fit(means, constraints=links).labels_
