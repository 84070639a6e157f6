"""What the user has said about the tracks: links, names, and which to leave out."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations, groupby
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from pairclust.cast.footage import Footage
from pairclust.constraints.errors import Link
from pairclust.constraints.links import Constraints
from pairclust.constraints.pairs import pair_matrix
from pairclust.core.names import name_key
from pairclust.core.types import IntArray, Kind

LONGEST_NAME = 200


class LinkRun(NamedTuple):
    """Successive links of one kind from one track: what the page lists as one correction."""

    track: int
    kind: Kind
    others: list[int]

    @property
    def links(self) -> list[Link]:
        return [(self.track, other, self.kind) for other in self.others]


@dataclass(frozen=True)
class Corrections:
    n_tracks: int
    links: tuple[Link, ...] = ()
    names: dict[int, str] = field(default_factory=dict)
    pinned: dict[int, int] = field(default_factory=dict)
    """The tracks that were named on the page, each with the folder's number of tracks at the time.

    Such a name stays on its tracks, and spreads only to later ones. A track that is here without
    a name was taken out of a person, and may join any other.
    """
    ignored: frozenset[int] = frozenset()
    unsure: tuple[tuple[int, int], ...] = ()
    """Pairs of tracks, about whose people the page asks no more."""

    @cached_property
    def groups(self) -> IntArray:
        """For each track, its group of tracks that must-links make one person."""
        return components(self.pairs("must"), self.n_tracks)

    @cached_property
    def named_tracks(self) -> dict[str, list[int]]:
        """The tracks of each name, under its first spelling."""
        spelling: dict[str, str] = {}
        tracks: dict[str, list[int]] = {}
        for track, name in self.names.items():
            tracks.setdefault(spelling.setdefault(name_key(name), name), []).append(track)
        return tracks

    @property
    def runs(self) -> list[LinkRun]:
        runs = groupby(self.links, lambda link: (link[0], link[2]))
        return [LinkRun(track, kind, [b for _, b, _ in run]) for (track, kind), run in runs]

    def pairs(self, kind: Kind) -> list[tuple[int, int]]:
        return [(a, b) for a, b, own_kind in self.links if own_kind == kind]

    def frame_links(self, footage: Footage) -> dict[tuple[int, int], int]:
        """The cannot-links from shared frames, but for those that the user overrules."""
        return {
            (a, b): frame
            for (a, b), frame in footage.shared_frames.items()
            if self.groups[a] != self.groups[b] and self.ignored.isdisjoint((a, b))
        }

    def with_links(self, links: Iterable[Link]) -> "Corrections":
        """These links in place of its own, each pair once."""
        distinct: dict[Link, Link] = {}
        for link in links:
            distinct.setdefault(ordered(link), link)
        return replace(self, links=tuple(distinct.values()))

    def with_name(self, tracks: Iterable[int], name: str, seen: int = 0) -> "Corrections":
        """Pins a name on tracks. An empty one frees them to join whoever they resemble."""
        given = dict.fromkeys(tracks, name)
        names = {track: own for track, own in (self.names | given).items() if own}
        pins = dict.fromkeys(given, seen or self.n_tracks) if name or self.pinned else {}
        return replace(self, names=names, pinned=self.pinned | pins)

    def without_names(self, tracks: Collection[int]) -> "Corrections":
        names = {track: name for track, name in self.names.items() if track not in tracks}
        pinned = {track: then for track, then in self.pinned.items() if track not in tracks}
        return replace(self, names=names, pinned=pinned)

    def namesakes(self, name: str) -> set[int]:
        return {track for track, own in self.names.items() if name_key(own) == name_key(name)}

    def with_pins_overruled(self) -> "Corrections":
        """A link is about its very tracks, so it outranks a name given to a whole person."""
        result = self
        for a, b, kind in self.links:
            keys = [name_key(result.names[track]) for track in (a, b) if track in result.names]
            if keys[1:] and (keys[0] == keys[1]) == (kind == "cannot"):
                result = result.with_name([t for t in (a, b) if t in self.pinned][:1], "")
        return result

    def with_names_as_links(self, names: Collection[str]) -> "Corrections":
        named = [tracks for name, tracks in self.named_tracks.items() if name in names]
        must: list[Link] = [(own[0], track, "must") for own in named for track in own[1:]]
        cannot: list[Link] = [(a[0], b[0], "cannot") for a, b in combinations(named, 2)]
        return self.with_links([*self.links, *must, *cannot]) if named else self

    def check(self) -> None:
        """Raise ``InconsistentConstraints`` if no cast can satisfy the links and the names."""
        rules = self.with_names_as_links(self.named_tracks)
        must, cannot = rules.pairs("must"), rules.pairs("cannot")
        if any(rules.groups[a] == rules.groups[b] for a, b in cannot):
            Constraints(self.n_tracks, must, cannot).propagate()


def ordered(link: Link) -> Link:
    a, b, kind = link
    return min(a, b), max(a, b), kind


def components(pairs: Collection[tuple[int, int]], count: int) -> IntArray:
    edges = np.array(list(pairs), dtype=np.int64).reshape(-1, 2)
    return connected_components(pair_matrix(edges, count))[1]


def one_line(name: str) -> str:
    """A name without line breaks or control characters, which would end a subtitle."""
    name = " ".join(name.encode(errors="replace").decode().split())
    if len(name) > LONGEST_NAME:
        raise ValueError(f"a name has at most {LONGEST_NAME} characters, not {len(name):,}")
    return "".join(c for c in name if not (c < " " or "\x7f" <= c <= "\x9f"))
