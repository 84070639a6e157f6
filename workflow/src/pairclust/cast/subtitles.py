"""A WebVTT file for each film, whose cues say who is on screen."""

from collections import defaultdict
from collections.abc import Iterator
from html import escape
from itertools import pairwise
from pathlib import Path

from pairclust.cast.footage import Reel
from pairclust.cast.people import Cast

Changes = dict[int, list[int]]
"""For a time in milliseconds, the places in the cast of those who come or go."""


def write_subtitles(folder: Path, cast: Cast) -> None:
    changes: dict[Reel, Changes] = {reel: defaultdict(list) for reel in cast.footage.reels}
    for place, person in enumerate(cast.people):
        for reel, *times in cast.footage.appearances(person.tracks):
            for time in times:
                changes[reel][round(1000 * time)].append(place)
    titles = [escape(person.title, quote=False) for person in cast.people]
    for reel, own in changes.items():
        text = "\n".join(["WEBVTT\n", *_cues(own, titles)])
        (folder / f"{Path(reel.name).stem}.vtt").write_bytes(text.encode())


def _cues(changes: Changes, titles: list[str]) -> Iterator[str]:
    """They never overlap, as some players show only one at a time."""
    present: set[int] = set()
    for start, stop in pairwise(sorted(changes)):
        for place in changes[start]:
            present ^= {place}
        if present:
            names = "".join(f"{titles[place]}\n" for place in sorted(present))
            yield f"{_stamp(start)} --> {_stamp(stop)}\n{names}"


def _stamp(milliseconds: int) -> str:
    minutes, rest = divmod(milliseconds, 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{rest / 1000:06.3f}"
