"""Cells as numbers, with a decimal point or a decimal comma."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pairclust.core.types import FloatArray

MISSING = {"", "nan", "na", "n/a", "#n/a", "<na>", "null", "none", "?", "-", "--", "."}
MISSING |= {"#div/0!", "#value!", "#ref!", "#num!", "#name?", "unknown"}
TRUTHS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
_NO_WORDS = {*MISSING, *TRUTHS, "inf", "-inf"}
_NEGATIVE = re.compile(r"^(?:\(([$€£]?[\d.,]+)\)|([\d.,]+)-)$")  # As accountants write it.
_UNIT = re.compile(r"(?:(?<=\d)\s|(?<=[.,]\d)|(?<=[.,]\d\d))([^\W\d][\w/]*|°\w?)$")
_NUMBERS = {
    mark: re.compile(
        rf"([+\-\N{{MINUS SIGN}}]?)(?:[$€£¥] ?)?(?=[{mark}]?\d)(?!.*,$)"
        rf"([1-9]\d{{0,2}}(?:[{other}' \xa0\u202f]\d{{3}})+|\d*)"
        rf"(?:[{mark}](\d*))?([eE][+-]?\d+)?(?:[ \xa0]?[%$€£])?"
    )
    for mark, other in (".,", ",.")
}
"""For each decimal mark: sign, whole part, decimals and exponent."""


def is_number(cell: str) -> bool:
    return any(spelling.fullmatch(cell) for spelling in _NUMBERS.values())


def is_value(cell: str) -> bool:
    return is_number(cell) or cell.lower() in TRUTHS


def is_word(cell: str) -> bool:
    """Neither a value nor a mark for a missing one."""
    return not is_number(cell) and cell.lower() not in _NO_WORDS


def number(cell: str, mark: str = ".") -> float:
    """NaN for what is no number with this decimal mark."""
    if not (parts := _NUMBERS[mark].fullmatch(cell)):
        return TRUTHS.get(cell.lower(), math.nan)
    sign, whole, decimals, exponent = parts.groups("")
    size = float(f"{''.join(filter(str.isdecimal, whole))}.{decimals}{exponent}")
    return size if sign in "+" else -size


def plain_amounts(cells: pd.Series) -> pd.Series:
    """With the sign in front, and without a unit that all the numbers share."""
    if len(units := set(cells.iloc[:1000].str.extract(_UNIT)[0].dropna())) == 1:
        cells = cells.str.removesuffix(*units).str.strip()
    return cells.str.replace(_NEGATIVE, r"-\1\2", regex=True)


def decimal_mark(cells: Iterable[str], separator: str) -> str:
    """The one that these cells show; empty if they show none, or both."""
    values = list(filter(is_number, cells))
    marks = [
        mark for mark, other in (".,", ",.") if not all(map(_NUMBERS[other].fullmatch, values))
    ]
    if not marks and separator == ";" and "," in "".join(values):
        return ","  # Spreadsheets write semicolons where the comma is the decimal mark.
    return marks[0] if len(marks) == 1 else ""


def without_decimals(cell: str) -> str:
    """pandas may write 2 as 2.0, and NumPy as 2.00e+00. A spreadsheet's 2E+15 has lost digits."""
    is_float = re.fullmatch(r"-?\d{1,15}[.,]0+|-?\d([.,]\d+)?e\+(0\d|1[0-4])", cell)
    return f"{float(cell.replace(',', '.')):.15g}" if is_float else cell


def numbers(table: pd.DataFrame, columns: Sequence[Any], path: object) -> FloatArray:
    """Those columns of text as finite numbers."""
    head = table[list(columns)].head().to_numpy().flat
    mark = decimal_mark(head, table.attrs.get("separator", ","))
    return np.column_stack([column_numbers(table[name], path, mark) for name in columns])


def column_numbers(cells: pd.Series, path: object, mark: str, gaps: bool = False) -> FloatArray:
    """``mark`` is the file's decimal mark, if known. With ``gaps``, a missing value is NaN."""
    codes, spellings = pd.factorize(cells)
    is_gap = spellings.str.lower().isin(MISSING) & gaps
    has_comma = spellings.str.contains(",")
    marks = ",." if mark == "," else ".," if has_comma.any() else "."
    readings = [np.array([number(cell, each) for cell in spellings]) for each in marks]
    faults = [~np.isfinite(values) & ~is_gap for values in readings]
    fitting = [values for values, bad in zip(readings, faults, strict=True) if not bad.any()]
    if len(fitting) == 1 or (fitting and mark):
        return fitting[0][codes]
    row = int(np.argmax((has_comma if fitting else min(faults, key=np.sum))[codes]))
    cell = cells.iloc[row]
    problem = f"{cell[:40]!r} is not a finite number" if cell else "the cell is empty"
    if fitting or math.isnan(number(cell)) != math.isnan(number(cell, ",")):
        problem = f"{cell!r} could mark decimals or thousands; save the column with decimal points"
    problem += "; correct it, or pass the column to --ignore or --categorical" * gaps
    raise ValueError(f"{path}, line {cells.index[row]}, column {cells.name}: {problem}")
