"""The result: who is in which track."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pairclust.cast.corrections import Corrections
from pairclust.cast.footage import Footage, counted
from pairclust.core.types import IntArray


class Person(NamedTuple):
    number: int
    tracks: list[int]
    seconds: float


@dataclass(frozen=True)
class Cast:
    film: dict[str, Any]
    """Its width, height, frames, seconds and damage."""
    footage: Footage
    corrections: Corrections
    people: list[Person]
    remarks: list[str]

    @property
    def person_of(self) -> dict[int, int]:
        return {track: person.number for person in self.people for track in person.tracks}

    @property
    def broken_links(self) -> list[tuple[int, int, int]]:
        """Two tracks of one person and a frame that shows both, unless the user joined them."""
        person, links = self.person_of, self.corrections.frame_links(self.footage)
        return sorted((a, b, frame) for (a, b), frame in links.items() if person[a] == person[b])

    @property
    def summary(self) -> str:
        if not self.people:
            return "No faces found"
        people = counted(len(self.people), "person", "people")
        return f"{people} in {counted(len(self.footage.tracks), 'track')}"


def ranked_people(footage: Footage, clusters: IntArray) -> list[Person]:
    """Numbered from 1, longest on screen first."""
    members = [np.flatnonzero(clusters == cluster).tolist() for cluster in np.unique(clusters)]
    ranked = sorted((-round(footage.screen_seconds(tracks), 3), tracks) for tracks in members)
    return [Person(number, own, -time) for number, (time, own) in enumerate(ranked, start=1)]
