"""Loading any face data set by name."""

import warnings
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import numpy as np

from pairclust.papers.cao2015.data.face_set import FaceSet
from pairclust.papers.cao2015.data.locations import Spec, locate

_PAPERS_COUNTS = {
    "notting-hill": {"people": 5, "tracks": 76, "faces": 4660},
    "tbbt": {"people": 9, "tracks": 385, "faces": 17168},
    "youtube-6": {"people": 8, "tracks": 48},
}
_NOTTING_HILL_SHAPE = (50, 40)


def load_faces(name: str, raw_dir: str | Path, seed: int, spec: Spec = None) -> FaceSet:
    """The faces of a catalogued data set, or of the user's own that ``spec`` describes.

    ``seed`` matters only where tracks are simulated.
    """
    files = locate(name, raw_dir, spec)
    faces: FaceSet = import_module(f"pairclust.{files.loader}").load(files, seed)
    if name in ("notting-hill", "notting-hill-1494", "orl-film") and not faces.views:
        faces = replace(faces, intensity_shape=_NOTTING_HILL_SHAPE)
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
        for what, published in _PAPERS_COUNTS.get(name, {}).items()
        if counts[what] != published
    ]
    if differences:
        warnings.warn(f"{name} differs from the paper's: {'; '.join(differences)}", stacklevel=3)
