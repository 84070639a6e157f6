"""A face set as an .npz file, without pickles."""

from pathlib import Path
from typing import Any

import numpy as np

from pairclust.faces.views import VIEWS
from pairclust.files.writing import replacing
from pairclust.papers.cao2015.data.face_set import FaceSet


def save_faces(face_set: FaceSet, path: str | Path) -> None:
    fields: dict[str, Any] = vars(face_set) | face_set.views
    arrays = {key: value for key, value in fields.items() if key != "views" and value is not None}
    with replacing(Path(path)) as scratch, scratch.open("wb") as file:
        np.savez(file, **arrays)


def read_faces(path: str | Path) -> FaceSet:
    with np.load(path) as stored:
        return FaceSet(
            images=stored["images"],
            labels=stored["labels"],
            people=tuple(stored["people"].tolist()),
            tracks=stored["tracks"],
            frames=stored.get("frames"),
            intensity_shape=tuple(stored["intensity_shape"].tolist()),
            recut=tuple(stored["recut"].tolist()) if "recut" in stored else None,
            views={view: stored[view] for view in VIEWS if view in stored},
        )
