"""``pairclust video`` at length: memory on an hour of film, and a correction in a long series."""

import time
from pathlib import Path

import av
import numpy as np

from benchmarks.measure import isolated
from pairclust.cast import edits
from pairclust.cast.corrections import Corrections
from pairclust.cast.folder import Folder
from pairclust.cast.page import rendered
from pairclust.cast.people import Casting
from pairclust.cast.pipeline import Request, find_cast
from pairclust.papers.cao2015.data.orl import load_orl
from pairclust.video.detection import SMALLEST_FACE

_SIDE, _RATE, _SHOT_SECONDS, _PEOPLE = 160, 4, 9, 8
_MINUTES = (6, 60)
_EPISODES = (1, 30, 90)

METHOD = (
    "Memory against length is measured on made films of 6 and 60 minutes, with the real detector "
    f"and network. To be cheap they have {_SIDE} x {_SIDE} pixels and {_RATE} frames a second, "
    f"every one of which is searched; each third shot of {_SHOT_SECONDS} s shows an ORL photograph "
    f"of one of {_PEOPLE} people. A correction is one “Not this person”, timed until the cast is "
    "regrouped and its page is rendered, without the browser. The longer series repeat the "
    "excerpt's tracks as further films."
)


def memory_by_length(scratch: Path, models: Path | None) -> dict[str, float]:
    measures = {}
    for minutes in _MINUTES:
        film = scratch / f"{minutes}-minutes.mp4"
        _write_film(film, minutes)
        request = Request([film], film.with_suffix(""), models=models, min_face=SMALLEST_FACE)
        n_tracks, _, peak_mb = isolated(count_tracks, request)
        measures[f"tracks in {minutes} minutes"] = n_tracks
        measures[f"peak MB on {minutes} minutes"] = peak_mb
    return measures


def count_tracks(request: Request) -> int:
    return len(find_cast(request).footage.tracks)


def correction_seconds(path: Path) -> dict[str, float]:
    folder, measures = Folder(path), {}
    with folder.locked():
        for episodes in _EPISODES:
            casting = Casting(folder.footage(folder.films * episodes), "default", None)
            nothing = Corrections(len(casting.footage.tracks))
            casting.set_level(nothing)
            cast = casting.cast(nothing)
            started = time.perf_counter()
            cast = casting.cast(edits.not_this_person(cast, cast.people[0].tracks[:1]))
            "".join(rendered("cast.html", cast, str))
            seconds = time.perf_counter() - started
            measures[f"seconds a correction among {nothing.n_tracks:,} tracks"] = seconds
    return measures


def _write_film(path: Path, minutes: int) -> None:
    images, people = load_orl()
    faces = np.random.default_rng(0).permutation(images[people < _PEOPLE])
    height, width = faces[0].shape
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", _RATE, options={"preset": "ultrafast"})
        stream.width = stream.height = _SIDE
        for shot in range(60 * minutes // _SHOT_SECONDS):
            picture = np.full((_SIDE, _SIDE, 3), np.roll([150, 70, 30], shot), np.uint8)
            if shot % 3 == 0:
                picture[24 : 24 + height, 34 : 34 + width] = faces[
                    shot // 3 % len(faces), ..., None
                ]
            for _ in range(_RATE * _SHOT_SECONDS):
                container.mux(stream.encode(av.VideoFrame.from_ndarray(picture)))
        container.mux(stream.encode())
