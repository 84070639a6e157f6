"""Shot cuts, and the quarter seconds between them in which faces are sought."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from pairclust.core.types import FloatArray, Pixels
from pairclust.video.decoding import Film
from pairclust.video.picture import Frame

MOMENT_SECONDS = 0.25
LOOKS = 3
ROUNDING = 2e-3
"""Seconds. Some containers keep time in whole milliseconds."""

_THUMBNAIL = (64, 36)
_BINS = 30
_SAME_SHOT = 0.6
_SPIKE = 3.0
_LOOK_SECONDS = MOMENT_SECONDS / LOOKS


@dataclass
class Moment:
    """About a quarter of a second inside one shot, with up to ``LOOKS`` frames spread over it."""

    shot: int
    start: float
    stop: float
    looks: list[Frame]


def colour_histogram(picture: Pixels) -> FloatArray:
    """The red, green and blue histograms side by side, scaled to unit sum."""
    counts = np.concatenate(
        [cv2.calcHist([picture], [channel], None, [_BINS], [0, 256]) for channel in range(3)]
    )
    return (counts.ravel() / counts.sum()).astype(np.float32)


def intersection(first: FloatArray, second: FloatArray) -> float:
    return float(np.minimum(first, second).sum())


class CutFinder:
    """Is given the frames' thumbnails in order.

    A cut changes the colour histogram or, between two shots of one room, makes the pixels jump
    far more than they have lately. A false cut only splits a track; a missed one can mix people.
    """

    def __init__(self) -> None:
        self._last: tuple[Pixels, FloatArray] | None = None
        self._changes = deque([0.0, 0.0], maxlen=6)

    def starts_shot(self, thumbnail: Pixels) -> bool:
        histogram = colour_histogram(thumbnail)
        last, self._last = self._last, (thumbnail, histogram)
        if last is None:
            return False
        change = cv2.norm(thumbnail, last[0], cv2.NORM_L1) / thumbnail.size
        usual = sorted(self._changes)[-2]  # The largest may itself have been a cut.
        self._changes.append(change)
        if change < 256 / _BINS:  # A flat picture changes bins at the slightest flicker.
            return False
        return intersection(histogram, last[1]) < _SAME_SHOT or change > _SPIKE * usual


def moments(film: Film) -> Iterator[Moment]:
    """The film's moments in order, but for slivers before a cut that are shorter than a look."""
    return (m for m in _all_moments(film) if m.stop - m.start > _LOOK_SECONDS - ROUNDING)


def _all_moments(film: Film) -> Iterator[Moment]:
    cuts, scaler = CutFinder(), VideoReformatter()
    shot, start = 0, 0.0
    looks: list[Frame] = []
    for frame in film.frames():
        cut = cuts.starts_shot(frame.pixels(_THUMBNAIL, "rgb24", scaler, "AREA"))
        cut |= bool(looks) and frame.size != looks[0].size
        if cut or frame.start - start > MOMENT_SECONDS - ROUNDING:
            yield Moment(shot, start, frame.start, looks)
            shot, start, looks = shot + cut, frame.start, []
        if frame.start - start > len(looks) * _LOOK_SECONDS - ROUNDING:
            looks.append(frame)
    yield Moment(shot, start, film.seconds, looks)
