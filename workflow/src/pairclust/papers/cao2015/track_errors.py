"""False tracks against the least length that a track must have (Cao's section IV-E)."""

import numpy as np
import pandas as pd

from pairclust.core.types import IntArray
from pairclust.papers.cao2015.data.face_set import NOT_A_FACE, OTHER_PERSON, FaceSet

PAPERS_FALSE_SHARE = 100 * 21 / 267


def error_curve(faces: FaceSet) -> pd.DataFrame:
    """For each threshold, the tracks that are at least so long and the percentage that is false."""
    tracks = _tracks(faces)
    thresholds = np.arange(1, tracks["length"].max() + 1)
    kept = tracks["length"].to_numpy() >= thresholds[:, None]
    false = 100 * (kept @ tracks["false"].to_numpy(float)) / kept.sum(axis=1)
    return pd.DataFrame({"threshold": thresholds, "tracks": kept.sum(axis=1), "false": false})


def chosen_threshold(faces: FaceSet, most: int) -> int:
    """The highest threshold up to ``most`` that leaves the paper's share of false tracks, or 1."""
    curve = error_curve(faces)
    fitting = curve[(curve["threshold"] <= most) & (curve["false"] >= PAPERS_FALSE_SHARE)]
    return int(max(fitting["threshold"], default=1))


def long_tracks(faces: FaceSet, most: int) -> IntArray:
    tracks = _tracks(faces)
    return tracks.index[tracks["length"] >= chosen_threshold(faces, most)].to_numpy()


def _tracks(faces: FaceSet) -> pd.DataFrame:
    """Length is in frames spanned, or in faces if there are no frames."""
    table = pd.DataFrame({"track": faces.tracks, "label": faces.labels})
    table["frame"] = table.groupby("track").cumcount() if faces.frames is None else faces.frames
    tracks = table[table["label"] != OTHER_PERSON].groupby("track")
    length = tracks["frame"].max() - tracks["frame"].min() + 1
    return pd.DataFrame({"length": length, "false": tracks["label"].first() == NOT_A_FACE})
