"""Cells as numbers, with a decimal point or a decimal comma."""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pairclust.core.types import FloatArray

MISSING = {"", "nan", "na", "n/a", "#n/a", "<na>", "null", "none", "?"}
MISSING |= {"#div/0!", "#value!", "#ref!", "#num!", "#name?"}  # A spreadsheet's failed formulas.
TRUTHS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
_NUMBER = re.compile(r"[+\-\N{MINUS SIGN}]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_NO_WORDS = {*MISSING, *TRUTHS, "inf", "-inf"}


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def is_value(cell: str) -> bool:
    return is_number(cell) or cell.lower() in TRUTHS


def is_word(cell: str) -> bool:
    """Neither a value nor a mark for a missing one."""
    return not is_number(cell) and cell.lower() not in _NO_WORDS


def has_decimal_comma(cell: str) -> bool:
    return "," in cell and is_number(cell) and not MAYBE_THOUSANDS.fullmatch(cell)


def number(cell: str) -> float:
    """NaN for what is no number."""
    try:
        plain = cell.replace(",", ".").replace("\N{MINUS SIGN}", "-")
        return math.nan if "_" in cell else float(plain)
    except ValueError:
        return math.nan


def without_decimals(cell: str) -> str:
    """pandas may write 2 as 2.0, and NumPy as 2.00e+00. A spreadsheet's 2E+15 has lost digits."""
    is_float = re.fullmatch(r"-?\d{1,15}[.,]0+|-?\d([.,]\d+)?e\+(0\d|1[0-4])", cell)
    return f"{number(cell):.15g}" if is_float else cell


def numbers(
    table: pd.DataFrame,
    columns: Sequence[Any],
    path: object,
    *,
    labels: Sequence[str] = (),
    gaps: bool = False,
) -> FloatArray:
    """Those columns of text as finite numbers; with ``gaps``, a missing value is NaN."""
    cells = table[list(columns)].to_numpy(dtype=object)
    values = np.array([number(cell) for cell in cells.flat]).reshape(cells.shape)
    for row, column in np.argwhere(~np.isfinite(values)):
        cell = cells[row, column]
        if not (gaps and cell.lower() in MISSING):
            place = f"{path}, line {table.index[row]}, column {(labels or columns)[column]}"
            raise ValueError(f"{place}: {not_a_number(cell)}")
    commas = [cell for cell in cells.flat if "," in cell]
    if commas:
        place, fix = _place(commas[0], cells, table), "one decimal mark and no thousands separator"
        for other in (cell for cell in cells.flat if "." in cell):
            raise ValueError(
                f"{path} has {place} but {_place(other, cells, table)}; save the numbers with {fix}"
            )
        # Spreadsheets write semicolons exactly where the comma is the decimal mark.
        known = table.attrs.get("separator") == ";" or table.attrs.get("decimal") == ","
        if not known and not any(map(has_decimal_comma, commas)):
            raise ValueError(
                f"{path}: the comma in {place} could mark decimals or thousands; save the numbers "
                f"with {fix}"
            )
    return values


def not_a_number(cell: str) -> str:
    problem = f"{cell[:40]!r} is not a finite number" if cell else "the cell is empty"
    if is_number(re.sub(r"[.,\s']", "", cell)):
        problem += "; save the numbers without thousands separators"
    return problem


def _place(cell: str, cells: np.ndarray, table: pd.DataFrame) -> str:
    return f"{cell!r} on line {table.index[np.argwhere(cells == cell)[0, 0]]}"
