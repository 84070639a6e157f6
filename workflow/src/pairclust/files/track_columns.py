"""The track and frame columns of a user's table, and the contradictions that they can hold."""

from pathlib import Path

import numpy as np
import pandas as pd

from pairclust.core.names import name_key
from pairclust.core.types import IntArray
from pairclust.files.number_cells import MISSING, number
from pairclust.files.tables import whole_numbers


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
    return cells.str.lower().isin({*MISSING, "-", "inf", "-inf"}) | (cells.map(number) == -1)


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
