"""A film's finished tracks."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from pairclust.video.sighting import Sighting
from pairclust.video.tracking import Track


@dataclass(frozen=True)
class Footage:
    sightings: list[Sighting]
    tracks: list[Track]
    """Numbered from 0 in order of appearance."""

    def span(self, track: int) -> tuple[float, float]:
        """From when to when a track is on screen, in seconds."""
        own = self.tracks[track]
        return self.sightings[own[0]].start, self.sightings[own[-1]].stop

    @cached_property
    def company(self) -> dict[tuple[int, ...], Sighting]:
        """Each set of tracks that are seen in one frame, and the first sighting that shows it."""
        present: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for number, track in enumerate(self.tracks):
            for index in track:
                present[self.sightings[index].frame].append((number, index))
        sets: dict[tuple[int, ...], Sighting] = {}
        for frame in sorted(present):
            numbers, indices = zip(*present[frame], strict=True)
            sets.setdefault(numbers, self.sightings[indices[0]])
        return sets

    @cached_property
    def shared_frames(self) -> dict[tuple[int, int], int]:
        """The first frame in which two tracks a < b are both seen."""
        frames: dict[tuple[int, int], int] = {}
        for tracks, sighting in self.company.items():
            for pair in combinations(tracks, 2):
                frames.setdefault(pair, sighting.frame)
        return frames

    def screen_seconds(self, tracks: list[int]) -> float:
        """For how long at least one of these tracks is on screen."""
        total = reached = 0.0
        for start, stop in sorted(map(self.span, tracks)):
            total += max(stop - max(start, reached), 0.0)
            reached = max(reached, stop)
        return total


def clock(seconds: float) -> str:
    """A time as a player shows it: 3:07, or 1:03:07."""
    minutes, second = divmod(int(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"
