"""The faces of one moment: its middle frame is searched whole, the others only near each face."""

import math
import threading
from collections.abc import Callable
from typing import NamedTuple

from av.video.reformatter import VideoReformatter

from pairclust.core.types import FloatArray, Pixels
from pairclust.video.detection import Box, Detection, Detector
from pairclust.video.picture import Frame
from pairclust.video.shots import Moment, colour_histogram

SAME_PLACE = 0.4
"""The least overlap of two boxes of one face."""

_LARGEST_AREA = 4096 * 2304
_NEARBY = 1.8
_HISTOGRAM_SIDE = 80

Cutter = Callable[[Pixels, Box], Pixels]
"""Makes a face's crop from the RGB picture."""


class Sighting(NamedTuple):
    """One face in one moment."""

    shot: int
    start: float
    stop: float
    seen: float
    """The moment's seconds, times the share of its looks in which the face was found."""
    sure: bool
    frame: int
    """The frame that was searched whole, and that the crop is from."""
    boxes: dict[int, Box]
    """By ascending frame, in display pixels."""


def check_min_face(size: tuple[int, int], min_face: int | None, smallest: int) -> None:
    least = math.ceil(smallest / math.sqrt(_LARGEST_AREA / math.prod(size)))
    if min_face is not None and not least <= min_face <= min(size):
        raise ValueError(
            f"for a picture of {size[0]} x {size[1]}, --min-face must be from {least} "
            f"to {min(size)} pixels, not {min_face}"
        )


class Searcher:
    """May be shared between threads."""

    def __init__(self, min_face: int | None, detector: Detector, cutter: Cutter) -> None:
        self._min_face, self._detect, self._cut = min_face, detector, cutter
        self._own = threading.local()

    def __call__(self, moment: Moment) -> list[tuple[Sighting, FloatArray, Pixels]]:
        """Each face with its colour histogram and its crop, from left to right."""
        looks = [self._progressive(f) if self._detect.native else f for f in moment.looks]
        middle = looks[len(looks) // 2]
        scale, layout = self._scale(middle), self._detect.layout
        faces = _distinct(self._detect(self._pixels(middle, layout, scale)))
        if not faces:
            return []
        zoom = max(1 / scale, 1.0) if self._detect.native else 1.0
        colour = self._pixels(middle, "rgb24", scale * zoom)
        others = {f.number: self._pixels(f, layout, scale) for f in looks if f is not middle}
        results = []
        for face in sorted(faces):
            nearby = {number: self._near(face.box, other) for number, other in others.items()}
            found = {n: hit for n, hit in (nearby | {middle.number: face}).items() if hit}
            sighting = Sighting(
                moment.shot,
                moment.start,
                moment.stop,
                seen=(moment.stop - moment.start) * len(found) / len(looks),
                sure=any(hit.sure for hit in found.values()),
                frame=middle.number,
                boxes={n: found[n].box.scaled(1 / scale) for n in sorted(found)},
            )
            box = face.box.scaled(zoom)
            histogram = colour_histogram(box.cut(colour, _HISTOGRAM_SIDE))
            results.append((sighting, histogram, self._cut(colour, box)))
        return results

    def _near(self, box: Box, picture: Pixels) -> Detection | None:
        window = box.grown(_NEARBY)
        for hit in self._detect(window.cut(picture, self._detect.window)):
            x, y, width, height = hit.box.scaled(window.width / self._detect.window)
            moved = Box(window.x + x, window.y + y, width, height)
            if moved.overlap(box) >= SAME_PLACE:
                return Detection(moved, hit.sure)
        return None

    def _pixels(self, frame: Frame, layout: str, scale: float) -> Pixels:
        width, height = (max(round(side * scale), 1) for side in frame.size)
        return frame.pixels((width, height), layout, self._scaler(layout, scale))

    def _progressive(self, frame: Frame) -> Frame:
        interlaced = frame.is_interlaced(self._scaler("comb"))
        return frame.first_field(self._scaler("field")) if interlaced else frame

    def _scaler(self, *use: object) -> VideoReformatter:
        """One for each thread and use, since setting one up is slow."""
        return vars(self._own).setdefault(str(use), VideoReformatter())

    def _scale(self, frame: Frame) -> float:
        """By how much the picture is scaled before faces are sought in it."""
        area = math.prod(frame.size)
        if self._min_face is None:
            return min(math.sqrt(self._detect.area / area), 2.0 if min(frame.size) < 360 else 1.0)
        return min(self._detect.smallest / self._min_face, math.sqrt(_LARGEST_AREA / area))


def _distinct(faces: list[Detection]) -> list[Detection]:
    """Two boxes on one face would be a false cannot-link, so the better one stays."""
    kept: list[Detection] = []
    for face in faces:
        if all(face.box.overlap(other.box) < 0.5 for other in kept):
            kept.append(face)
    return kept
