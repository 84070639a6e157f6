"""The face sets that the fetch target downloads."""

from io import BytesIO
from math import isqrt
from typing import Any

import av
import numpy as np
import pandas as pd
from scipy.io import loadmat

from pairclust.core.types import IntArray, Pixels
from pairclust.faces.crops import CROP_SHAPE, cut_box, cut_round, read_image
from pairclust.papers.cao2015.data.face_set import FaceSet, numbered_labels
from pairclust.papers.cao2015.data.locations import FaceFiles

_LOOSENESS = 1.2  # Landmarks end at the brows, and Cao takes "a loose face crop".
_YALE_PEOPLE = 8
_YALE_CUT = (6, 10)
# Tears of Steel is stored 852 wide, and does not flag its aspect.
_DISPLAY: dict[str, Any] = {"width": 1152, "height": 480}


def load(files: FaceFiles, seed: int) -> FaceSet:
    readers = {"tears-of-steel": _tears_of_steel, "youtube-40": _youtube_frames}
    return readers.get(files.name, _square_faces)(files)


def _youtube_frames(files: FaceFiles) -> FaceSet:
    """``NAME_<video><digit>.jpg`` is a frame of that video. Its face is cut round 68 landmarks."""
    landmarks = {
        file.name.partition("_")[0]: pd.read_csv(file, index_col=0)
        for file in files.data
        if file.suffix == ".csv"
    }
    distinct = {file.read_bytes(): file for file in files.data if file.suffix == ".jpg"}
    frames, images = sorted(distinct.values(), key=lambda file: file.name), []
    for file in frames:
        points = landmarks[file.parent.name].loc[file.name].to_numpy().reshape(-1, 2)
        centre = (points.min(axis=0) + points.max(axis=0)) / 2
        size = np.full(2, _LOOSENESS * np.ptp(points, axis=0).max())
        images.append(cut_round(read_image(file, files.name), centre, size))
    labels, people = numbered_labels(file.stem.rpartition("_")[0] for file in frames)
    tracks = np.unique([file.stem[:-1] for file in frames], return_inverse=True)[1]
    return FaceSet(np.stack(images), labels, people, tracks)


def _square_faces(files: FaceFiles) -> FaceSet:
    """notting-hill-1494 and yale-b-8, whose .mat files hold square grey faces as columns."""
    stored = loadmat(files.data[0])
    side = isqrt(len(stored["X"]))
    images = np.ascontiguousarray(stored["X"].T.reshape(-1, side, side).mT, dtype=np.uint8)
    labels = stored["gnd"].ravel().astype(np.int64) - 1
    if files.table is None:
        return _yale(images[labels < _YALE_PEOPLE], labels[labels < _YALE_PEOPLE])
    tracks = np.full(len(labels), -1)
    for run in pd.read_csv(files.table).itertuples():
        tracks[run.start : run.stop] = run.track
    tracked = tracks >= 0
    return FaceSet(images[tracked], labels[tracked], _names(labels), tracks[tracked])


def _yale(images: Pixels, labels: IntArray) -> FaceSet:
    """Its fixed tracks are runs of 10 or 11 photographs, so that each photograph is in one."""
    tracks_per_person = _YALE_CUT[0]
    tracks = labels * tracks_per_person
    for person, count in enumerate(np.bincount(labels)):
        tracks[labels == person] += np.arange(count) * tracks_per_person // count
    shape = (images.shape[1], images.shape[2])
    return FaceSet(images, labels, _names(labels), tracks, intensity_shape=shape, recut=_YALE_CUT)


def _names(labels: IntArray) -> tuple[str, ...]:
    return tuple(f"person-{label + 1}" for label in range(labels.max() + 1))


def _tears_of_steel(files: FaceFiles) -> FaceSet:
    """The model-labelled faces, cut from the film's chunks."""
    table = pd.read_csv(files.table)
    boxes = table[["x", "y", "width", "height"]].to_numpy()
    waiting = table.groupby("frame").indices
    images = np.zeros((len(table), *CROP_SHAPE, 3), dtype=np.uint8)
    stream = BytesIO(b"".join(chunk.read_bytes() for chunk in files.data))
    with av.open(stream, "r", format="mpegts") as film:
        for number, frame in enumerate(film.decode(video=0)):
            if number in waiting:
                pixels = np.asarray(frame.to_ndarray(format="rgb24", **_DISPLAY), np.uint8)
                for face in waiting.pop(number):
                    x, y, width, height = boxes[face]
                    images[face] = cut_box(pixels, x, y, width, height, CROP_SHAPE)
    if waiting:
        raise ValueError(
            f"the chunks in {files.data[0].parent} end before frame {min(waiting)}; "
            "delete them and fetch them again"
        )
    labels, people = numbered_labels(table["label"])
    return FaceSet(images, labels, people, table["track"].to_numpy(), table["frame"].to_numpy())
