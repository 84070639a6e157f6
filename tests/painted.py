"""Films whose faces are coloured squares, for tests of all that follows the face models.

A look (x, y) is painted as a colour, and the stand-in network reads it back: two looks are as far
apart as their embeddings, so those under 0.6 apart are one person.
"""

from contextlib import nullcontext

import av
import cv2
import numpy as np
import pandas as pd

from pairclust.cast import embedding_preset
from pairclust.video.detection import Box, Detection
from pairclust.video.models import ModelFiles

SHOT_SECONDS = 0.5
# Ann is in tracks 0, 2, 4, 6 and 7, where 4 and 6 are in another light; Bob in 1, 3 and 8;
# Cy in 5 and 9. Tracks 0 and 1 share a shot.
SHOTS = [
    [(0, 0), (1.4, 0)],
    [(0.04, 0)],
    [(1.4, 0.08)],
    [(0.4, 0)],
    [(0, 1)],
    [(0.44, 0.04)],
    [(0, 0.1)],
    [(1.3, 0)],
    [(0.08, 1)],
]
ANN, BOB, CY = [0, 2, 4, 6, 7], [1, 3, 8], [5, 9]


def write_painted(path, shots=SHOTS):
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", 12, options={"qp": "0", "preset": "ultrafast"})
        stream.width, stream.height = 160, 96
        for number, shot in enumerate(shots):
            picture = np.full((96, 160, 3), [(100, 0, 0), (0, 0, 100)][number % 2], np.uint8)
            for left, (x, y) in zip((20, 100), shot, strict=False):
                picture[28:68, left : left + 40] = (100 + 100 * x, 100 + 100 * y, 180)
            for _ in range(round(12 * SHOT_SECONDS)):
                container.mux(stream.encode(av.VideoFrame.from_ndarray(picture)))
        container.mux(stream.encode())
    return path


def _detect(grey):
    boxes = cv2.connectedComponentsWithStats((grey > 70).astype(np.uint8))[2][1:, :4]
    return [Detection(Box(*box), True) for box in boxes.tolist()]


def _embed(faces, _):
    return np.array([[*face.mean(axis=(0, 1))[:2] / 100, *[0] * 126] for face in faces])


def use_painted_models(monkeypatch):
    stand_ins = {
        "HogDetector": lambda: _detect,
        "LandmarkAligner": lambda _: lambda picture, box: box.grown(0.5).cut(picture, 8),
        "embed": _embed,
        "opened_models": lambda _: nullcontext(ModelFiles(None, None)),
    }
    for name, stand_in in stand_ins.items():
        monkeypatch.setattr(embedding_preset, name, stand_in)


def groups(folder="out"):
    """The tracks of each person in faces.csv."""
    tracks = pd.read_csv(f"{folder}/faces.csv").groupby("person")["track"].unique()
    return sorted(own.tolist() for own in tracks)
