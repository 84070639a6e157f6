"""The page of the cast: live under review, and as index.html, which needs no other file."""

import base64
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from pairclust.cast.corrections import LONGEST_NAME
from pairclust.cast.footage import Reel
from pairclust.cast.people import Cast, Person
from pairclust.cast.store import jpeg
from pairclust.cast.words import clock, counted, listed, tracks_named
from pairclust.faces.descriptors import resized
from pairclust.web import templates

_THUMBNAIL = (96, 96)
_TICK_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600)
_MOST_TICKS = 8

_TEMPLATES = templates(Path(__file__).with_name("templates"))
_TEMPLATES.globals.update(
    clock=clock,
    counted=counted,
    listed=listed,
    tracks_named=tracks_named,
    longest_name=LONGEST_NAME,
)


def rendered(
    template: str, cast: Cast, picture: Callable[[int], str], review: Any = None, **live: Any
) -> Iterator[str]:
    """``picture`` gives the address of a track's face. Without ``review`` there are no controls."""
    return _TEMPLATES.get_template(template).generate(
        cast=cast, picture=picture, lanes=_lanes(cast), ticks=_ticks, review=review, **live
    )


def write_page(path: Path, cast: Cast) -> None:
    def picture(track: int) -> str:
        return "data:image/jpeg;base64," + base64.b64encode(thumbnail(cast, track)).decode()

    with path.open("w", encoding="utf-8") as file:
        file.writelines(rendered("page.html", cast, picture))


def thumbnail(cast: Cast, track: int) -> bytes:
    reel, indices, _, _ = cast.footage.tracks[track]
    face = reel.store.picture(cast.aligned, indices[len(indices) // 2])
    return jpeg(resized(face, _THUMBNAIL), quality=80)


def _lanes(cast: Cast) -> dict[Reel, list[tuple[Person, list[tuple[float, float]]]]]:
    """For each film, who is in it and when."""
    lanes: dict[Reel, list[tuple[Person, list[tuple[float, float]]]]] = {
        reel: [] for reel in cast.footage.reels
    }
    for person in cast.people:
        for reel, start, stop in cast.footage.appearances(person.tracks):
            if not lanes[reel] or lanes[reel][-1][0] is not person:
                lanes[reel].append((person, []))
            lanes[reel][-1][1].append((start, stop))
    return lanes


def _ticks(seconds: float) -> range:
    fitting = (step for step in _TICK_SECONDS if step * _MOST_TICKS >= seconds)
    step = next(fitting, 3600 * int(seconds / 3600 / _MOST_TICKS + 1))
    return range(0, int(0.95 * seconds) + 1, step)
