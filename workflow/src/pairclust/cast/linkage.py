"""The default preset's people: constrained linkage of the tracks' embeddings, cut at a distance."""

from contextlib import suppress

import numpy as np

from pairclust.cast.corrections import Corrections
from pairclust.cast.footage import Footage
from pairclust.cast.words import clock
from pairclust.constraints.errors import InconsistentConstraints
from pairclust.constraints.links import Constraints
from pairclust.core.types import FloatArray, IntArray
from pairclust.methods.constrained_linkage import ConstrainedLinkage, agglomerate, group_distances
from pairclust.video.embedding import SAME_PERSON

_PAIRS_NAMED = 12
_ROUNDING = 1e-5


class Linkage:
    """The level is the distance at which the tree is cut, or None if no distance gives k people."""

    def __init__(self, footage: Footage, vectors: FloatArray, n_people: int | None) -> None:
        self._footage, self.vectors, self._k = footage, vectors, n_people
        self.remarks: list[str] = []

    def level(self, corrections: Corrections) -> float | None:
        if self._k is None:
            return SAME_PERSON
        self._check_fullest_frame(corrections, self._k)
        groups = corrections.groups
        cannot = groups[np.array(self._cannot(corrections), dtype=np.int64).reshape(-1, 2)]
        distances = group_distances(self.vectors.astype(np.float64), groups, "average")
        tree = agglomerate(distances, np.bincount(groups), cannot, "average")
        if tree.fewest <= self._k:
            heights = [0.0, *tree.heights.tolist()]
            done = tree.n_groups - self._k
            last, following = [*heights, heights[-1] + SAME_PERSON][done : done + 2]
            if last + _ROUNDING < SAME_PERSON < following - _ROUNDING:
                return SAME_PERSON
            if following - last > _ROUNDING:
                return (last + following) / 2
        try:
            self._fit(ConstrainedLinkage(self._k), corrections)
        except InconsistentConstraints as error:
            raise self._too_few(error, corrections) from None
        return None

    def labels(self, corrections: Corrections, level: float | None) -> IntArray:
        if level is None and self._k and self._k <= corrections.groups.max() + 1:
            with suppress(InconsistentConstraints):
                return self._fit(ConstrainedLinkage(self._k), corrections)
        return self._fit(ConstrainedLinkage(distance_threshold=level or SAME_PERSON), corrections)

    def _cannot(self, corrections: Corrections) -> list[tuple[int, int]]:
        return [*corrections.frame_links(self._footage), *corrections.pairs("cannot")]

    def _fit(self, model: ConstrainedLinkage, corrections: Corrections) -> IntArray:
        links = Constraints(len(self.vectors), corrections.pairs("must"), self._cannot(corrections))
        return model.fit(self.vectors, constraints=links).labels_

    def _too_few(self, error: InconsistentConstraints, corrections: Corrections) -> ValueError:
        frames, name = corrections.frame_links(self._footage), self._footage.frame_name
        pairs = [(min(a, b), max(a, b)) for a, b, _ in error.chain]
        causes = [
            f"{a} and {b} "
            + (f"share {name(a, frames[a, b])}" if (a, b) in frames else "are cannot-linked")
            for a, b in pairs[:_PAIRS_NAMED]
        ]
        more = f", and {len(pairs) - _PAIRS_NAMED} more pairs" if pairs[_PAIRS_NAMED:] else ""
        return ValueError(f"-k {self._k} is too small: tracks {', '.join(causes)}{more}")

    def _check_fullest_frame(self, corrections: Corrections, n_people: int) -> None:
        def headcount(tracks: tuple[int, ...]) -> int:
            return len(set(corrections.groups[list(tracks)]))

        fullest = max(self._footage.company, key=headcount)
        if headcount(fullest) > n_people:
            sighting = self._footage.company[fullest]
            frame = self._footage.frame_name(fullest[0], sighting.frame)
            raise ValueError(
                f"-k {n_people} is too small: {frame} (at {clock(sighting.start)}) "
                f"shows {headcount(fullest)} people, in tracks {', '.join(map(str, fullest))}; "
                "if two are one person, as in a mirror, say so with --links"
            )
