"""A view: one row of numbers an item, and perhaps their ids."""

import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from shlex import quote
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from pairclust.core.names import find_name, suggestion
from pairclust.core.types import FloatArray
from pairclust.files.arrays import read_array
from pairclust.files.features import fill_gaps, indicators, numeric_features
from pairclust.files.id_columns import ENOUGH_ROWS, NO_ID, find_ids, warn_of_doubtful
from pairclust.files.layout import find_layout
from pairclust.files.sheet import Sheet, parquet_sheet, text_sheet
from pairclust.files.source import Source

_AMOUNT = re.compile(
    r"[-(]?[$€£¥] ?-?[\d.,]+\)?|-?[\d.,]+ ?[%$€£]|-?\d[\d.,]*[.,]\d+ ?[^\W\d]{0,4}"
)
_NAMES_LISTED = 10


class Choices(NamedTuple):
    """What the user says about the columns. Each applies to the views that have the column."""

    id: str | None = None
    ignore: Sequence[str] = ()
    categorical: Sequence[str] = ()
    show: Sequence[str] = ()
    fill_missing: bool = False
    header: bool | None = None

    @property
    def named(self) -> list[str]:
        id_column = [] if self.id in (None, NO_ID) else [str(self.id)]
        return [*id_column, *self.ignore, *self.categorical, *self.show]


class View(NamedTuple):
    path: str
    ids: list[str] | None
    rows: Any
    """An array, or a sparse matrix in CSR form."""
    features: Sequence[str] = ()
    """Their names, if they have any."""
    columns: Sequence[str] = ()
    """All that the file has."""
    id_column: str | None = None
    shown: tuple[tuple[str, list[str]], ...] = ()
    notes: Sequence[str] = ()

    def summary(self) -> str:
        rows, features = self.rows.shape
        ids = f"ids from column {self.id_column}" if self.id_column else "no id column"
        size = f"{rows:,} row{'s' * (rows > 1)}, {features:,} feature{'s' * (features > 1)}"
        return f"Read {self.path}: {'; '.join([f'{size}, {ids}', *self.notes])}."


def read_view(path: Path, choices: Choices = Choices()) -> View:  # noqa: B008
    return read_each([path], choices)[0]


def read_each(paths: Sequence[Path], choices: Choices) -> list[View]:
    parsed = [_parsed(Source(path), choices) for path in paths]
    columns = [each.label(j) for each in parsed if isinstance(each, Sheet) for j in each.values]
    for name in (name for name in choices.named if not find_name(name, columns)):
        listed = ", ".join(columns[:_NAMES_LISTED]) + ", ..." * (len(columns) > _NAMES_LISTED)
        known = f"the columns are {listed}" if columns else "an array has no named columns"
        raise ValueError(f"no view has a column {name!r}{suggestion(name, columns)}; {known}")
    return [_table_view(each, choices) if isinstance(each, Sheet) else each for each in parsed]


def _parsed(source: Source, choices: Choices) -> Sheet | View:
    if source.format in ("npy", "npz") or source.name.lower().endswith((".npy", ".npz")):
        rows, filled = read_array(source, choices.fill_missing)
        notes = ["sparse"] * sparse.issparse(rows) + _filled_note(filled)
        return View(source.name, None, rows, notes=notes)
    if source.format == "parquet":
        return parquet_sheet(source)
    return text_sheet(source, *find_layout(source, choices.named, choices.header))


def _table_view(sheet: Sheet, choices: Choices) -> View:
    def found(names: Sequence[str]) -> list[int]:
        return list(dict.fromkeys(column for name in names for column in sheet.find(name)))

    if sheet.values.empty:
        raise ValueError(f"{sheet.source} holds no numbers")
    id_column, left_out = next(iter(found([choices.id or ""])), None), found(choices.ignore)
    categorical = [j for j in found(choices.categorical) if j not in left_out]
    free = sheet.values.columns.drop([*left_out, *categorical]).tolist()
    if id_column is not None or choices.id != NO_ID:
        id_column, unused = find_ids(sheet, free, id_column)
        left_out += unused
    left_out += [j for j in found(choices.show) if j in free and sheet.is_text(j)]
    left_out = sorted(set(left_out) - {id_column})
    numeric = [j for j in free if j != id_column and j not in left_out]
    if not numeric and not categorical:
        raise ValueError(f"{sheet.source} holds no numbers")

    ids = None if id_column is None else _ids(sheet, id_column)
    rows, features = numeric_features(sheet, numeric), [sheet.label(j) for j in numeric]
    filled = fill_gaps(sheet, numeric, rows, choices.fill_missing)
    if len(rows) > 2 and numeric and _ends_in_totals(ids, rows):
        line = sheet.values.index[-1]
        raise ValueError(f"{sheet.source}, line {line}: a row of totals is no item; delete it")
    if choices.id != NO_ID:
        warn_of_doubtful(sheet, numeric, rows)
    for column in categorical:
        block, names = indicators(sheet, column, choices.fill_missing)
        rows, features = np.hstack([rows, block]), features + names

    names = [f"column {sheet.label(j)}" for j in left_out]
    if names[_NAMES_LISTED:]:
        names[_NAMES_LISTED:] = [f"{len(names) - _NAMES_LISTED:,} more columns"]
    notes = [f"left out {', '.join(names)}"] if (names := names + sheet.passed_over) else []
    shown = [(sheet.label(j), sheet.cells([j])[j].tolist()) for j in found(choices.show)]
    return View(
        str(sheet.source),
        ids,
        rows,
        features,
        [sheet.label(j) for j in sheet.values],
        None if id_column is None else sheet.label(id_column),
        tuple(shown),
        notes + _filled_note(filled),
    )


def _ids(sheet: Sheet, column: int) -> list[str]:
    cells, name = sheet.cells([column])[column], quote(sheet.label(column))
    fix = f"if it holds no ids, pass --ignore {name}, --categorical {name} or --id COLUMN"
    fix += f"; --id {NO_ID} keeps it as a feature" * sheet.is_numeric(column)
    for line, cell in cells[cells.duplicated() | (cells == "")].items():
        problem = f"{cell!r} is on line {(cells == cell).idxmax()} too" if cell else "is empty"
        raise ValueError(
            f"{sheet.source}, line {line}: the id {problem}; each row of column {name} needs its "
            f"own, or, {fix}"
        )
    if name.lower() != "id" and sheet.is_text(column) and all(map(_AMOUNT.fullmatch, cells[:20])):
        warnings.warn(
            f"{sheet.source}: column {name} is taken as the ids, since {cells.iloc[0]!r} is text; "
            "if it is a feature, save it as plain numbers",
            stacklevel=2,
        )
    return cells.tolist()


def _ends_in_totals(ids: list[str] | None, rows: FloatArray) -> bool:
    last, rest = rows[-1], rows[:-1]
    name = ids[-1].casefold().removeprefix("grand ") if ids else ""
    is_odd = not ids and len(rest) >= ENOUGH_ROWS and (last > 3 * rest.max(axis=0)).all()
    if (is_odd or name in ("total", "totals", "sum", "all")) and np.allclose(
        last, rest.sum(0), 0.01
    ):
        return True
    return name in ("mean", "average", "all") and np.allclose(last, rest.mean(0), 0.01)


def _filled_note(count: int) -> list[str]:
    return [f"filled {count:,} missing value{'s' * (count > 1)}"] if count else []
