"""The result: who is in which track."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from pairclust.cast.corrections import Corrections, components
from pairclust.cast.footage import Footage
from pairclust.cast.formatting import listed, tracks_named
from pairclust.cast.preset import Likeness, load_preset
from pairclust.cast.store import Picture
from pairclust.constraints.errors import Link
from pairclust.core.names import counted
from pairclust.core.types import IntArray

_CLUSTERINGS_HELD = 16


class Person(NamedTuple):
    number: int
    """From 1, longest on screen first; 0 for a single track that is not recognised."""
    tracks: list[int]
    seconds: float = 0.0
    name: str = ""

    @property
    def title(self) -> str:
        return self.name or (f"Person {self.number}" if self.number else "Not recognised")


@dataclass(frozen=True)
class Cast:
    footage: Footage
    corrections: Corrections
    people: list[Person]
    unrecognised: list[int]
    likeness: Likeness
    aligned: Picture
    remarks: list[str]

    @cached_property
    def person_of(self) -> dict[int, Person]:
        """For every track that is not left out, in order."""
        everyone = [*self.people, *(Person(0, [track]) for track in self.unrecognised)]
        return dict(sorted((track, person) for person in everyone for track in person.tracks))

    @property
    def left_out(self) -> list[int]:
        return sorted(self.corrections.ignored & self.footage.tracks.keys())

    @cached_property
    def frame_links(self) -> dict[tuple[int, int], int]:
        """Two tracks and a frame that shows both, unless the user has joined them."""
        rules = self.corrections.without_names(self.corrections.pinned)
        return rules.with_names_as_links(rules.named_tracks).frame_links(self.footage)

    @property
    def broken_links(self) -> list[tuple[int, int, int]]:
        person, links = self.person_of, self.frame_links.items()
        return sorted((a, b, frame) for (a, b), frame in links if person[a] is person[b])

    @property
    def summary(self) -> str:
        if not self.footage.tracks:
            return "No faces found"
        people = "1 person" if len(self.people) == 1 else f"{len(self.people):,} people"
        tracks = counted(sum(len(person.tracks) for person in self.people), "track")
        films = f" of {len(self.footage.films)} films" if self.footage.films[1:] else ""
        others = {"not recognised": self.unrecognised, "left out": self.left_out}
        rest = (f", {len(own):,} more {why}" for why, own in others.items() if own)
        return f"{people} in {tracks}{films}{''.join(rest)}"

    def with_names_pinned(self) -> Corrections:
        """The corrections, with each name on every track that has it now."""
        corrections, seen = self.corrections, max(self.footage.tracks, default=0) + 1
        for person in (person for person in self.people if person.name):
            corrections = corrections.with_name(self.bearers(person), person.name, seen)
        return corrections

    def bearers(self, person: Person) -> set[int]:
        """The tracks to name. Not those that a link brought in, so that removing it parts them."""
        own, groups = self.corrections.namesakes(person.name), self.corrections.groups
        tied = {groups[track] for track in own if track in self.corrections.pinned}
        return own | {track for track in person.tracks if groups[track] not in tied}

    def most_typical_first(self, tracks: list[int]) -> list[int]:
        own = self.likeness.means[self._recognised(tracks)]
        gaps = np.linalg.norm(self.likeness.means[tracks] - own.mean(axis=0), axis=1)
        return [tracks[place] for place in np.lexsort([gaps, ~self.likeness.recognised[tracks]])]

    @cached_property
    def questions(self) -> list[tuple[Person, Person]]:
        """Each person and the one most like them, if they might be one; most alike first."""
        means, variances, recognised, within = self.likeness
        people = [person for person in self.people if recognised[person.tracks].any()]
        if not people:
            return []
        members = [self._recognised(person.tracks) for person in people]
        centres = [means[own].mean(axis=0) for own in members]
        spreads = np.array([means[own].var(0).sum() + variances[own].mean() for own in members])
        # The mean squared distance from a face of one person to a face of the other.
        gaps = cdist(centres, centres, "sqeuclidean") + spreads + spreads[:, None]
        np.fill_diagonal(gaps, np.inf)
        row = {track: place for place, person in enumerate(people) for track in person.tracks}

        def rows(pairs: Iterable[tuple[int, int]]) -> set[tuple[int, ...]]:
            return {tuple(sorted((row[a], row[b]))) for a, b in pairs if a in row and b in row}

        for a, b in rows(self.frame_links):
            gaps[a, b] = gaps[b, a] = np.inf
        nearest = {tuple(sorted(pair)) for pair in enumerate(gaps.argmin(axis=1).tolist())}
        unasked = nearest - rows([*self.corrections.pairs("cannot"), *self.corrections.unsure])
        return [
            (people[a], people[b])
            for a, b in sorted(unasked, key=lambda pair: (gaps[pair], pair))
            if gaps[a, b] < within**2 and not (people[a].name and people[b].name)
        ]

    def _recognised(self, tracks: list[int]) -> list[int]:
        return [track for track in tracks if self.likeness.recognised[track]] or tracks


class CastBuilder:
    """Makes the cast of one footage, for any corrections."""

    def __init__(
        self, footage: Footage, preset_name: str, n_people: int | None, by_means: bool = False
    ) -> None:
        """``by_means`` groups as formats 1 and 2 did, so that their people open unchanged."""
        preset = load_preset(preset_name)
        if len(footage.tracks) > preset.most_tracks:
            raise ValueError(
                f"there are {len(footage.tracks):,} face tracks, and the {preset_name} preset "
                f"clusters at most {preset.most_tracks:,}; share the films out among folders"
            )
        self.footage, self._aligned = footage, preset.aligned
        self.settings = {"preset": preset_name, "k": n_people, "by_means": by_means}
        self.level: float | None = None
        self._k = n_people
        self._grouper = preset.grouper(footage, n_people, by_means) if footage.tracks else None
        # An undo then needs no clustering.
        self._labels = lru_cache(_CLUSTERINGS_HELD)(self._grouped)

    def set_level(self, corrections: Corrections) -> None:
        if self._grouper is None:
            return
        usable = corrections.groups[self._grouper.likeness.counted(corrections)]
        most = len(set(usable.tolist()))
        if (self._k or 0) > most:
            joined = f", which your links join into {most}" if most < len(usable) else ""
            tracks = counted(len(usable), "recognised track")
            raise ValueError(f"-k {self._k} is too large: the video has {tracks}{joined}")
        self.level = self._grouper.level(corrections)

    def cast(self, corrections: Corrections) -> Cast:
        if self._grouper is None:
            nothing = Likeness(np.zeros(0), np.zeros(0), np.zeros(0, bool), 0)
            return Cast(self.footage, corrections, [], [], nothing, self._aligned, [])
        likeness, (labels, remarks) = self._grouper.likeness, self._joined_by_name(corrections)
        names = {labels[tracks[0]]: name for name, tracks in corrections.named_tracks.items()}
        members, ranked, unrecognised = defaultdict(list), [], []
        for track in sorted(self.footage.tracks.keys() - corrections.ignored):
            members[labels[track]].append(track)
        for label, tracks in members.items():
            if tracks[1:] or likeness.recognised[tracks[0]] or label in names:
                seconds = sum(stop - start for _, start, stop in self.footage.appearances(tracks))
                ranked.append((-round(seconds, 3), tracks, names.get(label, "")))
            else:
                unrecognised += tracks
        people = [
            Person(number, tracks, -time, name)
            for number, (time, tracks, name) in enumerate(sorted(ranked), start=1)
        ]
        remarks = [*self._grouper.remarks, *remarks]
        return Cast(
            self.footage, corrections, people, unrecognised, likeness, self._aligned, remarks
        )

    def _joined_by_name(self, corrections: Corrections) -> tuple[IntArray, list[str]]:
        """Groups of one name become one. A name for which that fails binds only its own tracks."""
        named, remarks = corrections.named_tracks, []
        pins = [[track for track in own if track in corrections.pinned] for own in named.values()]
        must: list[Link] = [(own[0], track, "must") for own in pins for track in own[1:]]
        rules = corrections.with_links([*corrections.links, *must])
        while True:
            labels = self._labels(rules.links, rules.ignored, self.level)
            clashes = _name_clashes(named, labels)
            if apart := clashes or [link for own in pins for link in _strays(own, rules, labels)]:
                rules = rules.with_links([*rules.links, *apart])
                if clashes:
                    both = listed([corrections.names[track] for track in clashes[0][:2]])
                    remarks.append(f"{both} look like one person; only their names part them.")
                continue
            ties = [(labels[own[0]], labels[track]) for own in named.values() for track in own]
            joined = components(ties, labels.max() + 1)[labels]
            broken = {
                joined[a]: (a, b)
                for a, b in reversed([*rules.frame_links(self.footage), *rules.pairs("cannot")])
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

    def _grouped(
        self, links: tuple[Link, ...], ignored: frozenset[int], level: float | None
    ) -> IntArray:
        assert self._grouper is not None
        rules = Corrections(self.footage.n_numbers, links, ignored=ignored)
        return self._grouper.labels(rules, level)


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


def _strays(pins: list[int], rules: Corrections, labels: IntArray) -> list[Link]:
    """Cannot-links to the tracks that would get a name which the user saw them without."""
    if not pins:
        return []
    seen = labels[: max(rules.pinned[track] for track in pins)]
    spoken_for = set(rules.groups[[*rules.names, *rules.pinned]].tolist())
    others = np.flatnonzero(seen == labels[pins[0]]).tolist()
    return [(pins[0], t, "cannot") for t in others if rules.groups[t] not in spoken_for]
