"""A face manifest: a table of image, track, frame and label, beside the crops that it lists."""

from pathlib import Path

import numpy as np
import pandas as pd

from pairclust.core.types import IntArray
from pairclust.faces.crops import CROP_SHAPE, read_image
from pairclust.faces.descriptors import resized
from pairclust.files.tables import read_table
from pairclust.files.tracks import (
    check_tracks,
    is_filled,
    require_cells,
    tracks_and_frames,
)
from pairclust.papers.cao2015.data.face_set import OTHER_PERSON, FaceSet, numbered_labels
from pairclust.papers.cao2015.data.locations import FaceFiles


def load(files: FaceFiles, seed: int) -> FaceSet:
    """The manifest as a data set of the experiments, which score against its labels."""
    faces = read_manifest(files.data[0])
    if not faces.people:
        raise ValueError(
            f"{files.data[0]} names no person, and the scores of {files.name} need the truth: "
            "fill in a label column, on at least one row of each track"
        )
    return faces


def read_manifest(path: Path) -> FaceSet:
    """Without labels, there are no ``people`` and every face is ``OTHER_PERSON``."""
    table = read_table(path, ["image", "track"], ["frame", "label"])
    tracks, frames = tracks_and_frames(table, path)
    require_cells(table, "image", path)
    labels, people = _labels(table, tracks, path)
    check_tracks(table, path, tracks, frames, labels)
    images = np.empty((len(table), *CROP_SHAPE, 3), dtype=np.uint8)
    for face, (line, name) in enumerate(table["image"].items()):
        image = read_image(path.parent / name.replace("\\", "/"), f"{path}, line {line}")
        images[face] = resized(image, CROP_SHAPE)
    return FaceSet(images, labels, people, tracks, frames)


def _labels(table: pd.DataFrame, tracks: IntArray, path: Path) -> tuple[IntArray, tuple[str, ...]]:
    """An empty cell takes its track's label."""
    if not is_filled(table, "label"):
        return np.full(len(table), OTHER_PERSON), ()
    given = table["label"].mask(table["label"] == "")
    names = given.where(given.notna(), given.groupby(tracks).transform("first"))
    for line in table.index[names.isna()]:
        raise ValueError(
            f"{path}, line {line}: track {table.at[line, 'track']} has no label; "
            "write 'other' for a person outside the cast, or 'not-a-face'"
        )
    return numbered_labels(names)
