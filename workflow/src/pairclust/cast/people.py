"""The result: who is in which track."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from pairclust.cast.corrections import Corrections, components
from pairclust.cast.footage import Footage
from pairclust.cast.preset import load_preset
from pairclust.cast.store import Picture
from pairclust.cast.words import counted, listed, tracks_named
from pairclust.constraints.errors import Link
from pairclust.core.types import FloatArray, IntArray

_CLUSTERINGS_HELD = 16


class Person(NamedTuple):
    number: int
    """From 1, longest on screen first."""
    tracks: list[int]
    seconds: float
    name: str

    @property
    def title(self) -> str:
        return self.name or f"Person {self.number}"


@dataclass(frozen=True)
class Cast:
    footage: Footage
    corrections: Corrections
    people: list[Person]
    vectors: FloatArray
    aligned: Picture
    remarks: list[str]

    @cached_property
    def person_of(self) -> dict[int, Person]:
        return {track: person for person in self.people for track in person.tracks}

    @cached_property
    def frame_links(self) -> dict[tuple[int, int], int]:
        """Two tracks and a frame that shows both, unless the user has joined them."""
        rules = self.corrections.with_names_as_links(self.corrections.named_tracks)
        return rules.frame_links(self.footage)

    @property
    def broken_links(self) -> list[tuple[int, int, int]]:
        person, links = self.person_of, self.frame_links.items()
        return sorted((a, b, frame) for (a, b), frame in links if person[a] is person[b])

    @property
    def summary(self) -> str:
        if not self.people:
            return "No faces found"
        people = counted(len(self.people), "person", "people")
        films = f" of {len(self.footage.reels)} films" if self.footage.reels[1:] else ""
        return f"{people} in {counted(len(self.footage.tracks), 'track')}{films}"

    def most_typical_first(self, tracks: list[int]) -> list[int]:
        own = self.vectors[tracks]
        order = np.argsort(np.linalg.norm(own - own.mean(axis=0), axis=1), kind="stable")
        return [tracks[place] for place in order]


class Casting:
    """Makes the cast of one footage, for any corrections."""

    def __init__(self, footage: Footage, preset_name: str, n_people: int | None) -> None:
        preset = load_preset(preset_name)
        if len(footage.tracks) > preset.most_tracks:
            raise ValueError(
                f"there are {len(footage.tracks):,} face tracks, and the {preset_name} preset "
                f"clusters at most {preset.most_tracks:,}; share the films out among folders"
            )
        self.footage, self.preset_name, self.n_people = footage, preset_name, n_people
        self.level: float | None = None
        self._aligned = preset.aligned
        self._grouper = preset.grouper(footage, n_people) if footage.tracks else None
        # A new name or an undo then needs no clustering.
        self._labels = lru_cache(_CLUSTERINGS_HELD)(self._grouped)

    def set_level(self, corrections: Corrections) -> None:
        if self._grouper is None:
            return
        most = len(set(corrections.groups.tolist()))
        if (self.n_people or 1) > most:
            joined = f", which your links join into {most}" if most < corrections.n_tracks else ""
            tracks = counted(corrections.n_tracks, "track")
            raise ValueError(f"-k {self.n_people} is too large: the video has {tracks}{joined}")
        self.level = self._grouper.level(corrections)

    def cast(self, corrections: Corrections) -> Cast:
        if self._grouper is None:
            return Cast(self.footage, corrections, [], np.zeros((0, 1)), self._aligned, [])
        labels, remarks = self._joined_by_name(corrections)
        names = {labels[tracks[0]]: name for name, tracks in corrections.named_tracks.items()}
        ranked = []
        for label in np.unique(labels):
            tracks = np.flatnonzero(labels == label).tolist()
            seconds = sum(stop - start for _, start, stop in self.footage.appearances(tracks))
            ranked.append((-round(seconds, 3), tracks, names.get(label, "")))
        people = [
            Person(number, tracks, -time, name)
            for number, (time, tracks, name) in enumerate(sorted(ranked), start=1)
        ]
        remarks = [*self._grouper.remarks, *remarks]
        return Cast(
            self.footage, corrections, people, self._grouper.vectors, self._aligned, remarks
        )

    def _joined_by_name(self, corrections: Corrections) -> tuple[IntArray, list[str]]:
        """Groups of one name become one. A name for which that fails binds only its own tracks."""
        named, rules, remarks = corrections.named_tracks, corrections, []
        while True:
            labels = self._labels(rules.links, self.level)
            if clashes := _name_clashes(named, labels):
                rules = rules.with_links([*rules.links, *clashes])
                both = listed([corrections.names[track] for track in clashes[0][:2]])
                remarks.append(f"{both} look like one person; only their names part them.")
                continue
            ties = [(labels[own[0]], labels[track]) for own in named.values() for track in own]
            joined = components(ties, labels.max() + 1)[labels]
            apart = [*rules.frame_links(self.footage), *rules.pairs("cannot")]
            broken = {
                joined[a]: (a, b)
                for a, b in reversed(apart)
                if joined[a] == joined[b] and labels[a] != labels[b]
            }
            if not broken:
                return joined, remarks
            for name, own in named.items():
                if pair := broken.get(joined[own[0]]):
                    rules = rules.with_names_as_links([name])
                    remarks.append(
                        f"The groups called {name} were not joined whole: {tracks_named(pair)} "
                        "share a frame, or are marked as different people."
                    )

    def _grouped(self, links: tuple[Link, ...], level: float | None) -> IntArray:
        assert self._grouper is not None
        return self._grouper.labels(Corrections(len(self.footage.tracks), links), level)


def _name_clashes(named: dict[str, list[int]], labels: IntArray) -> list[Link]:
    """Cannot-links between the tracks that share a cluster under different names."""
    clusters: dict[int, dict[str, list[int]]] = {}
    for name, tracks in named.items():
        for track in tracks:
            clusters.setdefault(labels[track], {}).setdefault(name, []).append(track)
    return [
        (a, b, "cannot")
        for names in clusters.values()
        for first, second in combinations(names.values(), 2)
        for a, b in product(first, second)
    ]
