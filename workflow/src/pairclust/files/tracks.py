"""Tracks: the columns track, frame and video of a table, and the contradictions they can hold."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from pairclust.constraints.links import Constraints
from pairclust.core.names import name_key
from pairclust.core.types import IntArray
from pairclust.files.item_tables import ItemIndex, item_rows, read_item_table
from pairclust.files.number_cells import MISSING, is_number, number
from pairclust.files.tables import whole_numbers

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

    def warn_of_first(rows: pd.Series, problem: str) -> None:
        for line, cells in table[rows].head(1).iterrows():
            warnings.warn(f"{path}, line {line}: {problem.format_map(cells)}", stacklevel=3)

    no_track = "if it means no track, leave the cell empty"
    is_numbered = table["track"].map(is_number).astype(bool)
    is_named = ~is_numbered & is_numbered.any()
    warn_of_first(is_named, "{track!r} is taken as the name of a track; " + no_track)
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
    warn_of_first(
        keys.duplicated("track") & ~keys.duplicated(),
        "track {track} is in two videos, and is taken as two; if they are one, must-link them",
    )
    if frames is None:
        return Constraints.from_tracks(for_every_item(tracks))
    frames = np.where(frames == -1, frames.min() - 1 - np.arange(len(frames)), frames)  # Unknown.
    problem = "track {track} is in frame {frame} twice; several videos need a video column, and "
    warn_of_first(keys.assign(frame=frames).duplicated(), problem + no_track)
    return Constraints.from_tracks(for_every_item(tracks), for_every_item(frames))


def tracks_and_frames(table: pd.DataFrame, path: Path) -> tuple[IntArray, IntArray | None]:
    """Tracks keep their numbers, or are numbered if they have names. Frames may be left out."""
    if table.empty:
        raise ValueError(f"{path} has no rows under its header")
    require_cells(table, "track", path)
    for line, cell in table["track"][lacks_track(table)].items():
        raise ValueError(f"{path}, line {line}: the track is missing ({cell!r})")
    try:
        tracks = whole_numbers(table, "track", path)
    except ValueError:
        tracks = np.unique(table["track"].map(name_key), return_inverse=True)[1]
    return tracks, whole_numbers(table, "frame", path) if is_filled(table, "frame") else None


def lacks_track(table: pd.DataFrame) -> pd.Series:
    """Taken as a name, R's NA or a tracker's -1 would must-link all items that have no track."""
    cells = table["track"].astype(object)
    return cells.str.lower().isin({*MISSING, "inf", "-inf"}) | (cells.map(number) == -1)


def is_filled(table: pd.DataFrame, column: str) -> bool:
    return column in table and bool((table[column] != "").any())


def require_cells(table: pd.DataFrame, column: str, path: Path) -> None:
    for line in table.index[table[column] == ""]:
        raise ValueError(f"{path}, line {line}: the {column} is empty")


def check_tracks(
    table: pd.DataFrame, path: Path, tracks: IntArray, frames: IntArray | None, labels: IntArray
) -> None:
    """Refuse tracks that no labelling of people could explain. Arrays follow the table's rows."""
    lines, names = table.index, table["track"].to_numpy()
    first = _first_with_same(tracks)
    for row in np.flatnonzero(labels != labels[first]):
        raise ValueError(
            f"{path}, line {lines[row]}: track {names[row]} has two labels, one here and another "
            f"on line {lines[first[row]]}; a track shows one person"
        )
    if frames is None:
        return
    rows = np.arange(len(table))
    first = _first_with_same(tracks, frames)
    for row in rows[first != rows]:
        raise ValueError(
            f"{path}, line {lines[row]}: track {names[row]} is in frame {frames[row]} twice, "
            f"here and on line {lines[first[row]]}"
        )
    first = _first_with_same(labels, frames)
    for row in rows[(first != rows) & (labels >= 0)]:
        raise ValueError(
            f"{path}, line {lines[row]}: tracks {names[row]} and {names[first[row]]} (line "
            f"{lines[first[row]]}) have one label but share frame {frames[row]}; correct the "
            "label or, if they come from different videos, number the frames apart"
        )


def _first_with_same(*columns: IntArray) -> IntArray:
    """For each row, the first row that agrees with it in all these columns."""
    keys = np.column_stack(columns)
    _, firsts, inverse = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    return firsts[inverse.ravel()]
