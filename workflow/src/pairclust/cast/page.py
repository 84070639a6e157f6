"""index.html: one page that needs no other file."""

import base64
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from pairclust.cast.footage import clock, counted
from pairclust.cast.people import Cast
from pairclust.cast.store import Picture, Store, jpeg
from pairclust.faces.descriptors import resized
from pairclust.files.writing import replacing

_THUMBNAIL = (96, 96)
_TICK_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600)
_MOST_TICKS = 8


def write_page(
    path: Path, title: str, command: str, cast: Cast, store: Store, kind: Picture
) -> None:
    """``command`` reruns with a links file."""

    def thumbnail(track: int) -> str:
        own = cast.footage.tracks[track]
        face = resized(store.picture(kind, own[len(own) // 2]), _THUMBNAIL)
        return "data:image/jpeg;base64," + base64.b64encode(jpeg(face, quality=80)).decode()

    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(clock=clock, counted=counted, thumbnail=thumbnail)
    parts = templates.get_template("page.html").generate(
        title=title, command=command, cast=cast, ticks=_ticks(cast.film["seconds"])
    )
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", errors="replace") as file:
        file.writelines(parts)


def _ticks(seconds: float) -> range:
    fitting = (step for step in _TICK_SECONDS if step * _MOST_TICKS >= seconds)
    step = next(fitting, 3600 * int(seconds / 3600 / _MOST_TICKS + 1))
    return range(0, int(0.95 * seconds) + 1, step)
