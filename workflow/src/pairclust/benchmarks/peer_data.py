"""The single-view data sets of the comparison, prepared as is usual for each."""

import numpy as np
from sklearn.datasets import load_wine
from sklearn.preprocessing import normalize, scale

from pairclust.core.types import FloatArray, IntArray
from pairclust.papers.cao2015.data.loading import load_faces
from pairclust.papers.cao2015.data.orl import load_orl
from pairclust.papers.voiron2015.genres import load_genres


def load_features(name: str, raw_dir: str) -> tuple[FloatArray, IntArray]:
    """Rows and classes."""
    if name == "wine":
        X, truth = load_wine(return_X_y=True)
        return scale(X), truth
    if name == "orl":
        images, truth = load_orl()
        return images.reshape(len(images), -1).astype(np.float32), truth
    if name == "yale-b-8":
        faces = load_faces(name, raw_dir, seed=0)
        return normalize(faces.images.reshape(len(faces.images), -1)), faces.labels
    return load_genres(name, raw_dir)[:2]
