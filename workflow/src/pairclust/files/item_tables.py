"""Tables that name items by the user's ids, to give their tracks, labels or clusters."""

import warnings
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from unicodedata import normalize

import pandas as pd

from pairclust.files.columns import is_id_name
from pairclust.files.number_cells import without_decimals
from pairclust.files.source import Source, trimmed
from pairclust.files.tables import no_header, renamed, table_below, unprotected, warn_of_unused

_INDEXES = ["", "index", "unnamed: 0"]


class ItemIndex:
    def __init__(self, ids: Sequence[str]) -> None:
        self._rows = {str(name): row for row, name in enumerate(ids)}

    def find(self, name: str) -> int | None:
        if name in self._rows:
            return self._rows[name]
        return self._composed.get(normalize("NFC", without_decimals(name)))

    def row(self, name: str, path: str | Path, line: int) -> int:
        """The row of the item that a line of a file names."""
        if (row := self.find(name)) is not None:
            return row
        problem = f"unknown id {name!r}{self._hint(name)}" if name else "an id is missing"
        raise ValueError(f"{path}, line {line}: {problem}")

    @cached_property
    def _composed(self) -> dict[str, int]:
        """macOS file names spell accents in two characters, and keyboards in one."""
        return {normalize("NFC", name): row for name, row in self._rows.items()}

    def _hint(self, name: str) -> str:
        for known in self._rows:
            if _loosely(known) == _loosely(name):
                return f"; ids are compared as text, and there is one spelt {known!r}"
        names = list(self._rows)
        return f"; the {len(names):,} ids run from {names[0]!r} to {names[-1]!r}" if names else ""


def _loosely(name: str) -> str:
    """An id without what a spreadsheet or a typist is apt to change."""
    return name.casefold().removesuffix(".0").lstrip("0")


def read_item_table(
    path: Path, index: ItemIndex, id_columns: Sequence[str], spellings: dict[str, list[str]]
) -> pd.DataFrame:
    """The column id, the first key of ``spellings`` and, if they are there, its other keys.

    ``id_columns`` are what the views call their ids. Of the ids and a single key, one may have any
    name. In a table of two columns both may, or have none.
    """
    source, wanted = Source(path), ["id", *spellings]
    heads = {separator: source.head(separator) for separator in source.separators}

    def is_item(cell: str) -> bool:
        return index.find(unprotected(cell)) is not None

    for separator, head in heads.items():
        for line, cells in head:
            names = renamed(trimmed(cells), {"id": ["id", *id_columns], **spellings})
            free = [j for j, name in enumerate(names) if name not in (*wanted, *_INDEXES)]
            if "id" not in names and wanted[1] in names:
                free = [j for j in free if is_id_name(cells[j])] or free
                if len(free) == 1 and not is_item(cells[free[0]]):
                    names[free[0]] = "id"
                elif names[0] in _INDEXES and not any(is_id_name(cells[j]) for j in free):
                    names[0] = "id"
            elif wanted[1] not in names and len(spellings) == len(free) == 1 and line == head[0][0]:
                names[free[0]] = wanted[1]
            if {"id", wanted[1]} <= set(names):
                table = table_below(source, separator, line, names, wanted)
                warn_of_unused(table.drop(columns=_INDEXES, errors="ignore"), wanted, source)
                return table
    for separator, head in heads.items() if len(spellings) == 1 else ():
        rows = [(line, cells) for line, cells in head if len(cells) > 1]
        if any(is_item(cells[0]) for _, cells in rows) and len(trimmed(rows[0][1])) < 3:
            line, (corner, name, *_) = rows[0]
            if is_item(corner) and (corner, name) == ("0", "1"):
                warnings.warn(f"{source}, line {line} is taken as an item", stacklevel=2)
            elif not (is_item(corner) or is_id_name(corner) or corner in ("", *id_columns)):
                warnings.warn(f"{source}, line {line} is taken as the header", stacklevel=2)
            if is_item(corner):  # No header; perhaps a title, or R's name for the second column.
                line = max((above for above, _ in head if above < line), default=0)
            return table_below(source, separator, line, wanted)
    if not any(heads.values()) and len(spellings) == 1:
        return table_below(source, ",", 0, wanted)
    raise no_header(source, wanted[:2])


def item_rows(table: pd.DataFrame, index: ItemIndex, path: Path) -> list[int]:
    """The item that each line names. No item may be named twice."""
    line_of: dict[int, int] = {}
    for line, name in table["id"].items():
        first = line_of.setdefault(index.row(name, path, line), line)
        if first != line:
            raise ValueError(f"{path}, line {line}: the id {name!r} is on line {first} too")
    return list(line_of)
