"""Cells as numbers, with a decimal point or a decimal comma."""

import math
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pairclust.core.types import FloatArray

MISSING = {"nan", "na", "n/a", "#n/a", "null", "none", "inf", "-inf", "?"}
_NUMBER = re.compile(r"[+\-\N{MINUS SIGN}]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_PLAIN = str.maketrans({",": ".", "\N{MINUS SIGN}": "-"})


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


class NumberReader:
    """Reads one file's rows, and refuses a file whose commas could mean two things."""

    def __init__(self, path: str | Path, columns: Sequence[str], separator: str) -> None:
        self._path, self._columns = path, columns
        self._first: dict[str, tuple[int, str]] = {}
        # Spreadsheets write semicolons exactly where the comma is the decimal mark.
        self._comma_is_decimal = separator == ";"

    def read(self, line: int, cells: Sequence[str]) -> FloatArray:
        text = "".join(cells)
        for mark in ".,":
            if mark not in self._first and mark in text:
                self._first[mark] = line, next(cell for cell in cells if mark in cell)
        if "," in text and not self._comma_is_decimal:
            self._comma_is_decimal = any(
                "," in cell and not _MAYBE_THOUSANDS.fullmatch(cell) for cell in cells
            )
        plain = cells if text.isascii() and "," not in text else [_plain(cell) for cell in cells]
        try:
            values = np.array(plain, dtype=np.float64)
        except ValueError:
            raise self._bad_cell(line, cells) from None
        if "_" in text or not np.isfinite(values).all():
            raise self._bad_cell(line, cells)
        return values

    def finish(self) -> None:
        """Call this after the last row."""
        if "," not in self._first:
            return
        line, cell = self._first[","]
        fix = "save the numbers with one decimal mark and no thousands separator"
        if "." in self._first:
            other_line, other = self._first["."]
            raise ValueError(
                f"{self._path} has {cell!r} on line {line} but {other!r} on line {other_line}; "
                + fix
            )
        if not self._comma_is_decimal:
            raise ValueError(
                f"{self._path}, line {line}: the comma in {cell!r} could mark decimals or "
                f"thousands; {fix}"
            )

    def _bad_cell(self, line: int, cells: Sequence[str]) -> ValueError:
        column, cell = next(
            (column, cell)
            for column, cell in zip(self._columns, cells, strict=True)
            if not is_number(cell) or not math.isfinite(float(_plain(cell)))
        )
        problem = f"{cell[:40]!r} is not a finite number" if cell else "the cell is empty"
        if is_number(re.sub(r"[.,\s']", "", cell)):
            problem += "; save the numbers without thousands separators"
        return ValueError(f"{self._path}, line {line}, column {column}: {problem}")


def _plain(cell: str) -> str:
    return cell.translate(_PLAIN)
