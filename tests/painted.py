"""Films whose faces are coloured squares, for tests of all that follows the face models.

A look (x, y) is painted as a colour, and the stand-in network reads it back: two looks are as far
apart as their embeddings, so those under 0.6 apart are one person. A third number, 1, marks a
profile, which embeds far away. A list of looks is one face that changes in the course of its shot.
"""

from contextlib import nullcontext

import av
import cv2
import numpy as np
import pandas as pd

from pairclust.cast import embedding_preset
from pairclust.video.detection import Box, Detection, YuNet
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
            looks = [face if isinstance(face, list) else [face] for face in shot]
            for frame in range(round(12 * SHOT_SECONDS) * max(map(len, looks))):
                for left, own in zip((20, 100), looks, strict=False):
                    x, y, *profile = own[frame // round(12 * SHOT_SECONDS) % len(own)]
                    colour = 100 + 100 * x, 100 + 100 * y, 230 if profile else 183
                    picture[24:72, left : left + 48] = colour
                container.mux(stream.encode(av.VideoFrame.from_ndarray(picture)))
        container.mux(stream.encode())
    return path


class _Detector(YuNet):
    def __init__(self, _):
        pass

    def __call__(self, picture):
        parts = cv2.connectedComponentsWithStats((picture[..., 1] > 70).astype(np.uint8))
        return [Detection(Box(*box), True) for box in parts[2][1:, :4].tolist()]

    def quality(self, crop):
        return float(crop[..., 2].mean() < 210)


def _embed(faces, _):
    colours = (face.mean(axis=(0, 1)) for face in faces)
    return np.array([[r / 100, g / 100, b > 210, *[0] * 125] for r, g, b in colours])


def use_painted_models(monkeypatch):
    stand_ins = {
        "YuNet": _Detector,
        "LandmarkAligner": lambda _: lambda picture, box: box.grown(0.5).cut(picture, 8),
        "embed": _embed,
        "at_usual_length": lambda vectors: vectors,
        "opened_models": lambda *_: nullcontext(ModelFiles(None, None)),
    }
    for name, stand_in in stand_ins.items():
        monkeypatch.setattr(embedding_preset, name, stand_in)


def names():
    """The tracks of each name in the results."""
    people = pd.read_csv("out/screen-time.csv").dropna()
    tracks = pd.read_csv("out/faces.csv").groupby("person")["track"].unique()
    return {person.name: tracks[person.person].tolist() for person in people.itertuples()}


def groups(folder="out"):
    """The tracks of each person in faces.csv."""
    tracks = (
        pd.read_csv(f"{folder}/faces.csv").query("person > 0").groupby("person")["track"].unique()
    )
    return sorted(own.tolist() for own in tracks)
