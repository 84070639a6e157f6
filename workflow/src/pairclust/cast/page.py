"""The page of the cast: live under review, and as index.html, which needs no other file."""

import base64
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from pairclust.cast.corrections import LONGEST_NAME
from pairclust.cast.footage import ScannedFilm
from pairclust.cast.formatting import clock, distinct_parts, listed, tracks_named
from pairclust.cast.people import Cast
from pairclust.cast.store import jpeg
from pairclust.core.names import counted
from pairclust.faces.descriptors import resized
from pairclust.web import templates

_THUMBNAIL = (96, 96)
_TICK_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600)
_MOST_TICKS = 8

_TEMPLATES = templates(Path(__file__).with_name("templates"))
_TEMPLATES.globals.update(
    clock=clock,
    counted=counted,
    distinct_parts=distinct_parts,
    listed=listed,
    tracks_named=tracks_named,
    longest_name=LONGEST_NAME,
)


def rendered(
    template: str, cast: Cast, picture: Callable[[int], str], review: Any = None, nonce: str = ""
) -> Iterator[str]:
    """``picture`` gives the address of a track's face. Without ``review`` there are no controls."""
    return _TEMPLATES.get_template(template).generate(
        cast=cast, picture=picture, lanes=_lanes(cast), ticks=_ticks, review=review, nonce=nonce
    )


def write_page(path: Path, cast: Cast) -> None:
    def picture(track: int) -> str:
        return "data:image/jpeg;base64," + base64.b64encode(thumbnail(cast, track)).decode()

    with path.open("w", encoding="utf-8") as file:
        file.writelines(rendered("page.html", cast, picture))


def thumbnail(cast: Cast, track: int) -> bytes:
    film, indices, _, _ = cast.footage.tracks[track]
    shown = [index for index in indices if index in film.embedded] or indices
    face = film.store.picture(cast.aligned, shown[len(shown) // 2])
    return jpeg(resized(face, _THUMBNAIL), quality=80)


def _lanes(cast: Cast) -> dict[ScannedFilm, dict[int, list[tuple[float, float]]]]:
    """For each film, the places in the cast of those who are in it, and when."""
    lanes = {film: dict[int, list[tuple[float, float]]]() for film in cast.footage.films}
    for place, person in enumerate(cast.people):
        for film, start, stop in cast.footage.appearances(person.tracks):
            lanes[film].setdefault(place, []).append((start, stop))
    return lanes


def _ticks(seconds: float) -> range:
    fitting = (step for step in _TICK_SECONDS if step * _MOST_TICKS >= seconds)
    step = next(fitting, 3600 * int(seconds / 3600 / _MOST_TICKS + 1))
    return range(0, int(0.95 * seconds) + 1, step)
