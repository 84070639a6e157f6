"""Loading any face data set by name."""

import warnings
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import numpy as np

from pairclust.papers.cao2015.data.catalogue import DATA_SETS
from pairclust.papers.cao2015.data.face_set import FaceSet
from pairclust.papers.cao2015.data.locations import Spec, locate


def load_faces(name: str, raw_dir: str | Path, seed: int, spec: Spec = None) -> FaceSet:
    """The faces of a catalogued data set, or of the user's own that ``spec`` describes.

    ``seed`` matters only where tracks are simulated.
    """
    files = locate(name, raw_dir, spec)
    faces: FaceSet = import_module(f"pairclust.{files.module}").load(files, seed)
    if record := DATA_SETS.get(name):
        if record.intensity_shape and not faces.views:
            faces = replace(faces, intensity_shape=record.intensity_shape)
        faces = replace(faces, cast=record.cast)
        _compare_with_paper(name, faces)
    return faces


def _compare_with_paper(name: str, faces: FaceSet) -> None:
    cast = faces.labels >= 0
    counts = {
        "people": len(faces.people),
        "tracks": len(np.unique(faces.tracks[cast])),
        "faces": np.count_nonzero(cast),
    }
    differences = [
        f"{counts[what]:,} {what}, not {published:,}"
        for what, published in DATA_SETS[name].counts.items()
        if counts[what] != published
    ]
    if differences:
        warnings.warn(f"{name} differs from the paper's: {'; '.join(differences)}", stacklevel=3)
