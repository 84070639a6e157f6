"""Two frontal face detectors for grey pictures. Each may be shared between threads."""

import copy
import threading
from pathlib import Path
from typing import NamedTuple, Protocol

import cv2

from pairclust.core.types import Pixels
from pairclust.faces.crops import cut_box

SMALLEST_FACE = 80
"""Pixels: the side of dlib's window, to which Viola-Jones is held as well."""


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def overlap(self, other: "Box") -> float:
        """The shared area as a part of the smaller box."""
        across = min(self.x + self.width, other.x + other.width) - max(self.x, other.x)
        down = min(self.y + self.height, other.y + other.height) - max(self.y, other.y)
        smaller = min(self.width * self.height, other.width * other.height)
        return max(across, 0) * max(down, 0) / smaller

    def grown(self, factor: float) -> "Box":
        width, height = self.width * factor, self.height * factor
        return Box(
            self.x - (width - self.width) / 2, self.y - (height - self.height) / 2, width, height
        )

    def scaled(self, factor: float) -> "Box":
        return Box(*(value * factor for value in self))

    def cut(self, picture: Pixels, side: int) -> Pixels:
        x, y, width, height = map(round, self)
        return cut_box(picture, x, y, width, height, (side, side))


class Detection(NamedTuple):
    box: Box
    sure: bool
    """Whether there is more evidence of a face than the least that the detector accepts."""


class Detector(Protocol):
    def __call__(self, grey: Pixels) -> list[Detection]:
        """The faces in a picture, best first."""


class HogDetector:
    """dlib's linear SVM on gradient histograms. It is sure from halfway across its margin."""

    def __init__(self) -> None:
        import dlib

        self._original = dlib.get_frontal_face_detector()
        self._own = threading.local()

    def __call__(self, grey: Pixels) -> list[Detection]:
        if not hasattr(self._own, "detector"):
            self._own.detector = copy.deepcopy(self._original)
        found, scores, _ = self._own.detector.run(grey, 0, 0.0)
        return [
            Detection(Box(box.left(), box.top(), box.width(), box.height()), score >= 0.5)
            for box, score in zip(found, scores, strict=True)
        ]


class ViolaJones:
    """OpenCV's Haar cascade. It is sure of a face in whose upper part a second one finds an eye."""

    def __init__(self) -> None:
        self._own = threading.local()

    def __call__(self, grey: Pixels) -> list[Detection]:
        if not hasattr(self._own, "faces"):
            self._own.eyes, self._own.faces = _cascade("eye"), _cascade("frontalface_alt2")
        least = round(0.9 * SMALLEST_FACE)
        found, votes = self._own.faces.detectMultiScale2(grey, 1.15, 3, minSize=(least, least))
        ranked = sorted((-int(n), *map(int, box)) for box, n in zip(found, votes, strict=True))
        boxes = [Box(*box) for _, *box in ranked]
        return [Detection(box, self._has_eye(box.cut(grey, 120)[:72])) for box in boxes]

    def _has_eye(self, upper_face: Pixels) -> bool:
        return len(self._own.eyes.detectMultiScale(upper_face, maxSize=(48, 48))) > 0


def _cascade(name: str) -> cv2.CascadeClassifier:
    folder = Path(cv2.data.haarcascades)  # type: ignore[attr-defined]
    return cv2.CascadeClassifier(str(folder / f"haarcascade_{name}.xml"))
