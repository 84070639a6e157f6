"""The single-view data sets of the comparison, prepared as is usual for each."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits, load_wine
from sklearn.preprocessing import normalize, scale

from pairclust.core.types import FloatArray, IntArray
from pairclust.datasets.face_files import FaceFiles
from pairclust.datasets.orl import load_orl
from pairclust.datasets.public_mats import load as load_mat


def load_features(name: str, files: Sequence[str]) -> tuple[FloatArray, IntArray]:
    """Rows and classes. ``files`` are the public files of a data set that is not bundled."""
    if name == "digits":
        return load_digits(return_X_y=True)
    if name == "wine":
        X, truth = load_wine(return_X_y=True)
        return scale(X), truth
    if name == "orl":
        images, truth = load_orl()
        return images.reshape(len(images), -1).astype(np.float32), truth
    if name == "yale-b-8":
        faces = load_mat(FaceFiles(name, "", list(map(Path, files))), seed=0)
        return normalize(faces.images.reshape(len(faces.images), -1)), faces.labels
    import pandas as pd

    t = pd.read_csv(files[0])
    return scale(t.iloc[:, 3:].to_numpy(float)), np.unique(t["category"], return_inverse=True)[1]
