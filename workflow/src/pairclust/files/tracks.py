"""A tracks file: the columns id, track and, optionally, frame."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pairclust.constraints.links import Constraints
from pairclust.files.item_ids import ItemIndex
from pairclust.files.tables import read_table
from pairclust.files.track_columns import lacks_track, tracks_and_frames


def read_tracks(path: Path, ids: Sequence[str]) -> Constraints:
    """The links that the tracks give. An item that is not listed, or has no track, gets none."""
    table = read_table(path, ("id", "track"), ("frame",))
    table = table[~lacks_track(table)]
    if table.empty:
        return Constraints(len(ids))
    index, line_of = ItemIndex(ids), dict[int, int]()
    for line, name in table["id"].items():
        first = line_of.setdefault(index.row(name, path, line), line)
        if first != line:
            raise ValueError(f"{path}, line {line}: the id {name!r} is on line {first} too")

    def for_every_item(values: np.ndarray) -> np.ndarray:
        spread = -1 - np.arange(len(ids))
        spread[list(line_of)] = np.unique(values, return_inverse=True)[1]
        return spread

    tracks, frames = tracks_and_frames(table, path)
    return Constraints.from_tracks(
        for_every_item(tracks), None if frames is None else for_every_item(frames)
    )
