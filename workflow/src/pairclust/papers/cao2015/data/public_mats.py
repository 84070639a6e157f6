"""notting-hill-1494 and yale-b-8, whose .mat files hold square grey faces as columns."""

from math import isqrt

import numpy as np
import pandas as pd
from scipy.io import loadmat

from pairclust.core.types import IntArray, Pixels
from pairclust.papers.cao2015.data.face_set import FaceSet
from pairclust.papers.cao2015.data.locations import FaceFiles

_YALE_PEOPLE = 8
_YALE_CUT = (6, 10)


def load(files: FaceFiles, seed: int) -> FaceSet:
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
