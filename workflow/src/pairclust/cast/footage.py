"""The finished tracks of a folder's films."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, groupby
from typing import Any, NamedTuple

from pairclust.cast.store import Store
from pairclust.video.sighting import Sighting


@dataclass(frozen=True, eq=False)
class Reel:
    """One scanned film. It starts where the films before it, laid end to end, stop."""

    name: str
    store: Store
    facts: dict[str, Any]
    """Its width, height, frames, seconds and damage; also ``sizes``, if its shape changes."""
    first_frame: int
    first_second: float

    def size_at(self, frame: int) -> tuple[int, int]:
        changes = reversed(self.facts.get("sizes", []))
        first = self.facts["width"], self.facts["height"]
        return next(((w, h) for start, w, h in changes if start <= frame), first)


class FaceTrack(NamedTuple):
    reel: Reel
    indices: list[int]
    """Of its sightings in the reel's store."""
    start: float
    stop: float


class Footage:
    """Tracks are numbered from 0 in order of appearance, and run on from film to film."""

    def __init__(self, films: Iterable[tuple[str, Store]]) -> None:
        self.reels: list[Reel] = []
        self.tracks: list[FaceTrack] = []
        self.company: dict[tuple[int, ...], Sighting] = {}
        """Each set of tracks that are seen in one frame, and the first sighting that shows it."""
        self.seconds, frames = 0.0, 0
        for name, store in films:
            reel = Reel(name, store, store.note("film"), frames, self.seconds)
            self._add(reel)
            self.seconds += reel.facts["seconds"]
            frames += reel.facts["frames"]

    def _add(self, reel: Reel) -> None:
        self.reels.append(reel)
        sightings, owner = reel.store.sightings, dict[int, int]()
        for own in reel.store.note("tracks"):
            owner |= dict.fromkeys(own, len(self.tracks))
            self.tracks.append(
                FaceTrack(reel, own, sightings[own[0]].start, sightings[own[-1]].stop)
            )
        for _, group in groupby(sorted(owner), lambda index: sightings[index].frame):
            indices = list(group)
            present = tuple(sorted(owner[index] for index in indices))
            self.company.setdefault(present, sightings[indices[0]])

    @cached_property
    def shared_frames(self) -> dict[tuple[int, int], int]:
        """The first frame in which two tracks a < b are both seen."""
        frames: dict[tuple[int, int], int] = {}
        for tracks, sighting in self.company.items():
            for pair in combinations(tracks, 2):
                frames.setdefault(pair, sighting.frame)
        return frames

    def frame_name(self, track: int, frame: int) -> str:
        film = f" of {self.tracks[track].reel.name}" if self.reels[1:] else ""
        return f"frame {frame}{film}"

    def appearances(self, tracks: Sequence[int]) -> list[tuple[Reel, float, float]]:
        """The stretches in which at least one of these tracks is on screen, in order."""
        stretches: list[tuple[Reel, float, float]] = []
        for reel, _, start, stop in (self.tracks[track] for track in sorted(tracks)):
            if stretches and stretches[-1][0] is reel and start <= stretches[-1][2]:
                _, start, earlier = stretches.pop()
                stop = max(stop, earlier)
            stretches.append((reel, start, stop))
        return stretches
