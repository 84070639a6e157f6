"""dlib's alignment by five landmarks, and its 128 numbers for a face."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from pairclust.core.threads import thread_count
from pairclust.core.types import FloatArray, Pixels
from pairclust.video.detection import Box

SAME_PERSON = 0.6
"""The distance under which dlib's model takes two faces for one person, as its maker publishes."""
DIMENSIONS = 128

_USUAL_LENGTH = 1.42
_MOST_PROCESSES = 4
"""Each holds a network of its own, and memory must not grow with the machine."""


class LandmarkAligner:
    def __init__(self, model: Path) -> None:
        import dlib

        self._dlib, self._landmarks = dlib, dlib.shape_predictor(str(model))

    def __call__(self, picture: Pixels, box: Box) -> Pixels:
        """The face upright in 150 x 150 RGB pixels, as the network expects it."""
        x, y, width, height = map(round, box)
        corners = self._dlib.rectangle(x, y, x + width - 1, y + height - 1)
        return self._dlib.get_face_chip(picture, self._landmarks(picture, corners))


def embed(faces: Sequence[Pixels], model: Path) -> FloatArray:
    """A row for each aligned face. The network holds the interpreter's lock, hence processes."""
    processes = min(thread_count(), _MOST_PROCESSES) if len(faces) > 1 else 1
    pool = Parallel(processes, batch_size=1, max_nbytes=None)
    return np.reshape(pool(delayed(_vector)(face, model) for face in faces), (-1, DIMENSIONS))


def at_usual_length(vectors: FloatArray) -> FloatArray:
    """An embedding's length varies with the picture's quality; its direction says who it is."""
    return _USUAL_LENGTH * vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _vector(face: Pixels, model: Path) -> FloatArray:
    return np.array(_network(model).compute_face_descriptor(face), dtype=np.float32)


@lru_cache(maxsize=1)
def _network(model: Path) -> Any:
    import dlib

    return dlib.face_recognition_model_v1(str(model))
