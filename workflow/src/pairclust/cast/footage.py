"""The finished tracks of a folder's films."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, groupby
from typing import Any, NamedTuple

from pairclust.cast.store import Store
from pairclust.video.sighting import Sighting

Entry = dict[str, Any]
"""A film in run.json: its name, fingerprint and store and, once scanned, its tracks' numbers."""


@dataclass(frozen=True, eq=False)
class ScannedFilm:
    """One scanned film. It starts where the films before it, laid end to end, stop."""

    name: str
    store: Store
    facts: dict[str, Any]
    """Its width, height, frames, seconds and damage; also ``sizes``, if its shape changes."""
    first_frame: int
    first_second: float
    lead: float
    """The seconds for which a player runs before the first picture."""

    @cached_property
    def embedded(self) -> set[int]:
        """The sightings by which their tracks are recognised."""
        return self.store.having("embedding")

    @property
    def seconds(self) -> float:
        return self.lead + self.facts["seconds"]

    def size_at(self, frame: int) -> tuple[int, int]:
        changes = reversed(self.facts.get("sizes", []))
        first = self.facts["width"], self.facts["height"]
        return next(((w, h) for start, w, h in changes if start <= frame), first)


class FaceTrack(NamedTuple):
    film: ScannedFilm
    indices: list[int]
    """Of its sightings in the film's store."""
    start: float
    stop: float


class Footage:
    """Tracks are numbered from 0 in order of appearance, and run on from film to film.

    The numbers below ``n_numbers`` that are not in ``tracks`` were those of forgotten films.
    """

    def __init__(self, films: Iterable[tuple[Entry, Store]], n_numbers: int) -> None:
        self.films: list[ScannedFilm] = []
        self.tracks: dict[int, FaceTrack] = {}
        self.seen_together: dict[tuple[int, ...], Sighting] = {}
        """Each set of tracks that are seen in one frame, and the first sighting that shows it."""
        self.n_numbers, self.seconds, frames = n_numbers, 0.0, 0
        for entry, store in films:
            facts, lead = store.note("film"), entry.get("lead", 0.0)
            film = ScannedFilm(entry["name"], store, facts, frames, self.seconds, lead)
            self._add(film, entry["first_track"])
            self.seconds += film.seconds
            frames += facts["frames"]

    def _add(self, film: ScannedFilm, first_track: int) -> None:
        self.films.append(film)
        sightings, owner = film.store.sightings, dict[int, int]()
        for number, own in enumerate(film.store.note("tracks"), first_track):
            owner |= dict.fromkeys(own, number)
            start, stop = sightings[own[0]].start, sightings[own[-1]].stop
            self.tracks[number] = FaceTrack(film, own, film.lead + start, film.lead + stop)
        for _, group in groupby(sorted(owner), lambda index: sightings[index].frame):
            indices = list(group)
            present = tuple(sorted(owner[index] for index in indices))
            self.seen_together.setdefault(present, sightings[indices[0]])

    @cached_property
    def shared_frames(self) -> dict[tuple[int, int], int]:
        """The first frame in which two tracks a < b are both seen."""
        frames: dict[tuple[int, int], int] = {}
        for tracks, sighting in self.seen_together.items():
            for pair in combinations(tracks, 2):
                frames.setdefault(pair, sighting.frame)
        return frames

    def frame_name(self, track: int, frame: int) -> str:
        film = f" of {self.tracks[track].film.name}" if self.films[1:] else ""
        return f"frame {frame}{film}"

    def appearances(self, tracks: Sequence[int]) -> list[tuple[ScannedFilm, float, float]]:
        """The stretches in which at least one of these tracks is on screen, in order."""
        stretches: list[tuple[ScannedFilm, float, float]] = []
        for film, _, start, stop in (self.tracks[track] for track in sorted(tracks)):
            if stretches and stretches[-1][0] is film and start <= stretches[-1][2]:
                _, start, earlier = stretches.pop()
                stop = max(stop, earlier)
            stretches.append((film, start, stop))
        return stretches
