"""Videos with their genres, and the digits that stand in for them."""

import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits
from sklearn.preprocessing import scale

from pairclust.core.names import name_key
from pairclust.core.types import FloatArray, IntArray
from pairclust.files.number_cells import numbers
from pairclust.files.tables import read_rows, read_table
from pairclust.papers.voiron2015.genre_choice import BUNDLED, CODES, PUBLIC, TRUTH, feature_file

_GENRE_COLUMNS = ("genre", "category")


class GenreSet(NamedTuple):
    features: FloatArray
    """One row an item. A table's columns are standardised; the digits keep their grey levels."""
    labels: IntArray
    """Indices into ``genres``."""
    genres: tuple[str, ...]


def load_genres(name: str, raw_dir: str | Path = "data/raw") -> GenreSet:
    """``digits``, ``blip10000-42``, or a folder of ``raw_dir`` laid out as ``blip10000``."""
    if name == BUNDLED:
        features, labels = load_digits(return_X_y=True)
        return GenreSet(features, labels, tuple("0123456789"))
    path = feature_file(name, raw_dir)
    table = read_table(path, ["video"], _GENRE_COLUMNS)
    column = next((column for column in _GENRE_COLUMNS if column in table), None)
    if name == PUBLIC:  # Its shot count stands before the genre, and is not among the 42.
        table = table.drop(columns="shot_number", errors="ignore")
    if table.columns.has_duplicates:
        twice = table.columns[table.columns.duplicated()][0]
        raise ValueError(f"{path}: two columns are called {twice!r}")
    columns = [other for other in table if other not in ("video", *_GENRE_COLUMNS)]
    if not columns or table.empty:
        raise ValueError(f"{path} needs one row a video, with at least one column of numbers")
    genres = table[column] if column else _official_genres(table["video"], path)
    if (genres == "").any():
        raise ValueError(f"{path}, line {(genres == '').idxmax()}: the {column} is empty")
    names, labels = np.unique(genres.map(name_key).to_numpy(dtype=str), return_inverse=True)
    features = scale(numbers(table.loc[genres.index], columns, path))
    return GenreSet(features, labels, tuple(names.tolist()))


def _official_genres(videos: pd.Series, path: Path) -> pd.Series:
    """The genre of each video that the MediaEval 2012 ground truth lists."""
    truth, codes = path.with_name(TRUTH), path.with_name(CODES)
    if not (truth.exists() and codes.exists()):
        raise ValueError(f"{path} has no genre column, so it needs {TRUTH} and {CODES} beside it")
    names = {code: name for _, (code, name) in _fields(codes, "code name")}
    genre_of: dict[str, str] = {}
    for line, (code, _, video, relevant) in _fields(truth, "code 0 video 1"):
        if code not in names:
            raise ValueError(f"{truth}, line {line}: the code {code} is not in {CODES}")
        if relevant != "0" and genre_of.setdefault(video, names[code]) != names[code]:
            raise ValueError(f"{truth}, line {line}: {video} has a second genre")
    genres = videos.map(genre_of).dropna()
    if genres.empty:
        raise ValueError(f"{truth} lists no video of {path}, whose first is {videos.iloc[0]!r}")
    if left_out := len(videos) - len(genres):
        warnings.warn(f"videos left out, as {TRUTH} gives no genre: {left_out:,}", stacklevel=3)
    return genres


def _fields(path: Path, layout: str) -> list[tuple[int, list[str]]]:
    rows = [(line, " ".join(cells).split()) for line, cells in read_rows(path, " ")]
    for line, fields in rows:
        if len(fields) != len(layout.split()):
            raise ValueError(f"{path}, line {line}: expected '{layout}', with spaces between")
    return rows
