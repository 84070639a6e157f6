"""Two face detectors. Each may be shared between threads."""

import math
import threading
from pathlib import Path
from typing import NamedTuple, Protocol

import cv2
import numpy as np

from pairclust.core.types import Pixels
from pairclust.faces.crops import cut_box
from pairclust.faces.descriptors import resized

_LEAST_SCORE, _SURE_SCORE, _CLEAR_SCORE = 0.5, 0.85, 0.8
"""YuNet's scores to go on with a track, to keep one, and to recognise an aligned crop."""
_FRONTAL = np.array([(0.32, 0.31), (0.68, 0.31), (0.5, 0.52), (0.35, 0.67), (0.65, 0.67)])
"""Where the eyes, nose and mouth's corners lie in dlib's crop of a frontal face, in its sides."""
_MOST_MISFIT = 0.06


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
    layout: str
    """Of the pictures that it takes."""
    smallest: int
    """The width in pixels from which it finds faces reliably."""
    area: int
    """To how many pixels a frame is scaled by default."""
    window: int
    """The side to which the surroundings of a known face are scaled."""
    native: bool
    """Whether film is deinterlaced, and crops are cut at its own size."""

    def __call__(self, picture: Pixels, /) -> list[Detection]:
        """The faces in a picture, best first."""


class YuNet:
    """The network of Wu, Peng and Yu (2023), which also finds profiles and half-hidden faces."""

    layout, smallest, area, window, native = "rgb24", 20, 640 * 360, 96, True

    def __init__(self, model: Path) -> None:
        self._model, self._own = np.fromfile(model, np.uint8), threading.local()

    def __call__(self, picture: Pixels) -> list[Detection]:
        found = []
        for x, y, width, height, *_, score in self._rows(picture).tolist():
            side = math.sqrt(width * height)  # From brow to chin, as dlib's aligner expects.
            box = Box(x + (width - side) / 2, y + 0.58 * height - side / 2, side, side)
            found.append(Detection(box, score >= _SURE_SCORE))
        return found

    def quality(self, crop: Pixels) -> float:
        """How well an aligned crop shows its face; 0 if it is turned away, hidden or askew."""
        side, margin = 64, 16
        framed = np.pad(resized(crop, (side, side)), [(margin, margin), (margin, margin), (0, 0)])
        for row in self._rows(framed)[:1]:
            misfit = np.sqrt(np.mean(((row[4:14].reshape(5, 2) - margin) / side - _FRONTAL) ** 2))
            if row[14] >= _CLEAR_SCORE and misfit < _MOST_MISFIT:
                return float(row[14] - misfit)
        return 0.0

    def _rows(self, picture: Pixels) -> np.ndarray:
        """For each face its box, five landmarks and score."""
        size, networks = picture.shape[1::-1], vars(self._own).setdefault("networks", {})
        if size not in networks:  # Resizing a network costs as much as running it.
            networks[size] = cv2.FaceDetectorYN.create(
                "onnx", self._model, self._model[:0], size, _LEAST_SCORE
            )
        _, rows = networks[size].detect(cv2.cvtColor(picture, cv2.COLOR_RGB2BGR))
        return np.zeros((0, 15)) if rows is None else rows[rows[:, 2:4].min(axis=1) > 1]


class ViolaJones:
    """OpenCV's Haar cascade. It is sure of a face in whose upper part a second one finds an eye."""

    layout, smallest, area, window, native = "gray", 80, 1024 * 576, 170, False

    def __init__(self) -> None:
        self._own = threading.local()

    def __call__(self, grey: Pixels) -> list[Detection]:
        if not hasattr(self._own, "faces"):
            self._own.eyes, self._own.faces = _cascade("eye"), _cascade("frontalface_alt2")
        least = round(0.9 * self.smallest)
        found, votes = self._own.faces.detectMultiScale2(grey, 1.15, 3, minSize=(least, least))
        ranked = sorted((-int(n), *map(int, box)) for box, n in zip(found, votes, strict=True))
        boxes = [Box(*box) for _, *box in ranked]
        return [Detection(box, self._has_eye(box.cut(grey, 120)[:72])) for box in boxes]

    def _has_eye(self, upper_face: Pixels) -> bool:
        return len(self._own.eyes.detectMultiScale(upper_face, maxSize=(48, 48))) > 0


def _cascade(name: str) -> cv2.CascadeClassifier:
    folder = Path(cv2.data.haarcascades)  # type: ignore[attr-defined]
    return cv2.CascadeClassifier(str(folder / f"haarcascade_{name}.xml"))
