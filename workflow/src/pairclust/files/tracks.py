"""A tracks file: the columns id, track and, optionally, frame and video."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from pairclust.constraints.links import Constraints
from pairclust.core.names import name_key
from pairclust.core.types import IntArray
from pairclust.files.item_ids import ItemIndex
from pairclust.files.item_tables import item_rows, read_item_table
from pairclust.files.number_cells import is_number
from pairclust.files.track_columns import is_filled, lacks_track, require_cells, tracks_and_frames

_SPELLINGS = {
    "track": ["track", "tracklet", "tracker", "trajectory"],
    "frame": ["frame"],
    "video": [
        *("video", "film", "movie", "clip", "episode", "sequence", "seq", "camera"),
        *("video name", "video file", "video path"),
    ],
}


def read_tracks(path: Path, ids: Sequence[str], id_columns: Sequence[str] = ()) -> Constraints:
    """The links that the tracks give. An item that is not listed, or has no track, gets none."""
    index = ItemIndex(ids)
    table = read_item_table(path, index, id_columns, _SPELLINGS)
    table = table[~lacks_track(table)]
    if table.empty:
        return Constraints(len(ids))
    rows, (tracks, frames) = item_rows(table, index, path), tracks_and_frames(table, path)
    is_numbered = table["track"].map(is_number).astype(bool)
    for line in table.index[~is_numbered & is_numbered.any()][:1]:
        warnings.warn(
            f"{path}, line {line}: {table.at[line, 'track']!r} is taken as the name of a track; if "
            "it means no track, leave the cell empty",
            stacklevel=2,
        )
    videos = np.zeros(len(table), dtype=np.int64)
    if is_filled(table, "video"):
        require_cells(table, "video", path)
        videos = pd.factorize(table["video"].map(name_key))[0]

    def for_every_item(values: IntArray) -> IntArray:
        """Numbered apart for each video. An item that is not listed gets a number of its own."""
        spread = -1 - np.arange(len(ids))
        spread[rows] = np.unique(np.c_[videos, values], axis=0, return_inverse=True)[1].ravel()
        return spread

    keys = pd.DataFrame({"track": tracks, "video": videos}, table.index)
    for line in keys.index[keys.duplicated("track") & ~keys.duplicated()][:1]:
        warnings.warn(
            f"{path}, line {line}: track {table.at[line, 'track']} is in two videos, and is taken "
            "as two tracks; if they are one, must-link them in a links file",
            stacklevel=2,
        )
    if frames is None:
        return Constraints.from_tracks(for_every_item(tracks))
    frames = np.where(frames == -1, frames.min() - 1 - np.arange(len(frames)), frames)  # Unknown.
    for line in keys.index[keys.assign(frame=frames).duplicated()][:1]:
        warnings.warn(
            f"{path}, line {line}: track {table.at[line, 'track']} is in frame "
            f"{table.at[line, 'frame']} twice; if the file has several videos, add a video column, "
            "and if this means no track, leave the cell empty",
            stacklevel=2,
        )
    return Constraints.from_tracks(for_every_item(tracks), for_every_item(frames))
