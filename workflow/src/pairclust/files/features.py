"""A view's columns as numbers: truth values, categories and filled gaps included."""

import warnings
from collections.abc import Sequence
from shlex import quote

import numpy as np
import pandas as pd

from pairclust.core.names import name_key
from pairclust.core.types import FloatArray
from pairclust.files.number_cells import MISSING, TRUTHS, is_word, not_a_number, numbers
from pairclust.files.sheet import Sheet

MOST_CATEGORIES = 500
_FILL = "pass --fill-missing, or --ignore the column"


def numeric_features(sheet: Sheet, columns: Sequence[int]) -> FloatArray:
    """Finite numbers, and NaN where a value is missing."""
    if text := [j for j in columns if sheet.is_text(j, 0.1)]:
        raise _holds_text(sheet, text)
    values = sheet.values[list(columns)]
    if unparsed := [j for j in columns if not sheet.is_numeric(j)]:
        cells, other_mark = sheet.cells(unparsed), {",": "."}.get(values.attrs.get("decimal"), ",")
        if any(other_mark in cell for cell in cells.to_numpy().flat):
            cells = sheet.cells(columns)  # The two decimal marks must be weighed over all cells.
        for j in cells:
            words = cells[j].str.lower()
            if words.isin({*TRUTHS, *MISSING}).all():
                cells[j] = words.map(lambda word: f"{TRUTHS[word]:.0f}" if word in TRUTHS else word)
        labels = [sheet.label(j) for j in cells]
        parsed = numbers(cells, list(cells), sheet.source, labels=labels, gaps=True)
        rest = values.drop(columns=cells.columns)
        values = pd.concat([rest, pd.DataFrame(parsed, cells.index, cells.columns)], axis=1)
    rows = np.array(values[list(columns)].to_numpy(np.float64, na_value=np.nan), order="C")
    for row, place in np.argwhere(np.isinf(rows))[:1]:
        raise _bad_cell(sheet, row, columns[place], "")
    return rows


def fill_gaps(sheet: Sheet, columns: Sequence[int], rows: FloatArray, allowed: bool) -> int:
    """Put each column's median in its gaps, and count them."""
    gaps = np.isnan(rows)
    for place in np.flatnonzero(gaps.all(axis=0))[:1]:
        name = sheet.label(columns[place])
        raise ValueError(
            f"{sheet.source}: column {name} has no values; pass --ignore {quote(name)}"
        )
    if not allowed:
        for row, place in np.argwhere(gaps)[:1]:
            note = "; if the line is a note, delete it" * bool(gaps[row].all())
            raise _bad_cell(sheet, row, columns[place], f"; {_FILL}{note}")
    if len(columns) > 1 and len(lines := sheet.values.index[gaps.all(axis=1)]):
        more = f" and {len(lines) - 1:,} more" if len(lines) > 1 else ""
        warnings.warn(
            f"{sheet.source}: every number is missing on line {lines[0]}{more}", stacklevel=2
        )
    for place in np.flatnonzero(gaps.any(axis=0)):
        rows[gaps[:, place], place] = np.nanmedian(rows[:, place])
    return int(gaps.sum())


def indicators(sheet: Sheet, column: int, gaps: bool) -> tuple[FloatArray, list[str]]:
    """A column of 0 and 1 for each category, and their names. Empty cells make one category."""
    cells, name = sheet.cells([column])[column], sheet.label(column)
    for row in np.flatnonzero((cells == "") & (not gaps))[:1]:
        raise _bad_cell(sheet, row, column, f"; {_FILL}")
    codes, keys = pd.factorize(cells.map(name_key))
    if len(keys) > MOST_CATEGORIES:
        raise ValueError(
            f"{sheet.source}: column {name} has {len(keys):,} categories, and at most "
            f"{MOST_CATEGORIES} are taken; pass --ignore {quote(name)}"
        )
    spellings = cells.iloc[np.unique(codes, return_index=True)[1]]
    return np.eye(len(keys))[codes], [f"{name}={cell or '(empty)'}" for cell in spellings]


def _holds_text(sheet: Sheet, columns: Sequence[int]) -> ValueError:
    cells = sheet.cells(columns[:1])[columns[0]]
    row = int(np.argmax(cells.map(is_word)))
    names = quote(",".join(sheet.label(j) for j in columns))
    fix = f"; for columns of text, pass --ignore {names} or --categorical {names}"
    return _bad_cell(
        sheet, row, columns[0], fix + (", or name the ids with --id" * cells.is_unique)
    )


def _bad_cell(sheet: Sheet, row: int, column: int, fix: str) -> ValueError:
    cell, line = sheet.cells([column]).iloc[row, 0], sheet.values.index[row]
    return ValueError(
        f"{sheet.source}, line {line}, column {sheet.label(column)}: {not_a_number(cell)}{fix}"
    )
