"""How a view's text is laid out: its separator, and which of the first lines is the header."""

import re
import warnings
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pairclust.core.names import find_name
from pairclust.core.types import FloatArray
from pairclust.files.id_columns import is_id_name
from pairclust.files.number_cells import TRUTHS, has_decimal_comma, is_number, is_word, number
from pairclust.files.source import Source, trimmed

_ENOUGH_ROWS = 10
"""With fewer items, it means little that the first line differs from them."""
_SPLIT_NUMBERS = "if the commas are decimal marks, save the file with decimal points"


class Layout(NamedTuple):
    separator: str
    decimal: str
    names: list[str]
    """Empty where the header has none. Without a header, the columns are numbered from 1."""
    lines_above: int
    """The lines before the items."""
    titles: int


def find_layout(source: Source, named: Sequence[str]) -> Layout:
    """``named`` are the columns that the user's options mention: they show where the header is."""
    heads = [_Head(source, separator) for separator in source.separators]
    head = max(heads, key=_Head.plausibility)
    if head.is_split_at_decimals(heads[0]):
        head = heads[0]
        warnings.warn(
            f"{source} is taken as one column with decimal commas; if it is two columns, put a "
            "header with two names above them",
            stacklevel=2,
        )
    if not head.rows:
        next(source.rows(head.separator), None)  # Raises what kept it from being split.
        raise ValueError(f"{source} holds no numbers")
    advice = f"; {_SPLIT_NUMBERS}" * head.may_split_numbers()
    if (header := head.header(named)) is not None:
        start, names = header + 1, head.names(header) or head.rows[header]
        if head.separator == "," and len(names) > len(head.rows[header]):
            head.warn(header, f"lacks a name, so the first column is taken as row names{advice}")
    else:
        start, names = head.first_item(), [str(j + 1) for j in range(head.width)]
        if start:
            head.warn(start - 1, f"is taken as a title{advice}")
        elif (
            advice and head.width == 2 and _look_like_fractions([cells[-1] for cells in head.rows])
        ):
            head.warn(0, f"is taken as two numbers{advice}")
    commas = any(has_decimal_comma(cell) for cells in head.rows[start:] for cell in cells)
    return Layout(
        head.separator,
        "," if commas and head.separator != "," else ".",
        [""] * head.indent + names + [""] * (head.width - len(names)),
        head.lines[start - 1] if start else 0,
        start if header is None else header,
    )


class _Head:
    """The first rows as one separator splits them, without the empty columns around them."""

    def __init__(self, source: Source, separator: str) -> None:
        self._source, self.separator = source, separator
        head = source.head(separator)
        self.lines, self._lengths = [line for line, _ in head], [len(cells) for _, cells in head]
        rows = [trimmed(cells) for _, cells in head]
        counts = Counter(map(len, rows))
        usual = max(counts, key=lambda width: (counts[width], width), default=0)
        full = [cells for cells in rows if len(cells) >= usual]
        self.indent = next((j for j in range(usual) if any(cells[j] for cells in full)), 0)
        self.rows, self.width = [cells[self.indent :] for cells in rows], usual - self.indent
        columns = list(zip(*full[len(full) // 2 :], strict=False))[self.indent : usual]
        self._numeric = [j for j, cells in enumerate(columns) if _are_values(cells)]
        valued = (
            i for i, cells in enumerate(self.rows) if self._is_full(i) and self._values(cells)
        )
        self._first = next(valued, len(rows))
        """The first full row that holds values: an item, or a header of numbers."""

    def plausibility(self) -> tuple[int, ...]:
        if not self.rows or np.median(self._lengths) < 1.5:
            return ()
        above = self.rows[self._first - 1] if 0 < self._first < len(self.rows) else []
        split = sum(len(cells) == self.width for cells in self.rows)
        return bool(self._numeric), len(above) == self.width, len(self._numeric), split

    def is_split_at_decimals(self, unsplit: "_Head") -> bool:
        """Whether the two columns are the halves of numbers such as 8,33."""
        lines = [cells[0] for cells in unsplit.rows[unsplit._first :]]
        if unsplit is self or unsplit.width != 1 or not lines or not all(map(is_number, lines)):
            return False
        if unsplit._first:
            return self._lengths[unsplit._first - 1] == 1
        return any(re.search(r",0\d|^-0,", line) for line in lines)

    def may_split_numbers(self) -> bool:
        body = self.rows[self._first :]
        is_whole = all(
            cell.lstrip("-").isdecimal() for cells in body for cell in self._values(cells)
        )
        return self.separator == "," and len(self._numeric) > 1 and is_whole

    def header(self, named: Sequence[str]) -> int | None:
        wanted = [name for name in ("id", *named) if not is_number(name)]
        for i, cells in enumerate(self.rows):
            is_top = len(cells) >= self.width - 1 and not any(map(self._is_full, range(i)))
            if (is_top or self.names(i)) and any(find_name(name, cells) for name in wanted):
                return i
        headers = [i for i in range(self._first) if self.names(i)]
        if not headers:
            return self._first if self.rows[self._first :] and self._numbers_are_names() else None
        full = [i for i in headers if len(self.rows[i]) >= self.width]
        header = (full or headers)[-1 if self._numeric else 0]
        if header - 1 in full and self.width > 1:
            self.warn(header, "is taken as the header, and the line above as a title")
        return header

    def names(self, i: int) -> list[str]:
        """The columns' names, if this row has words where the items have numbers."""
        cells = self.rows[i]
        if self._is_comment(i):  # As NumPy writes a header.
            cells = cells[1:] if cells[0] == "#" else [cells[0][2:], *cells[1:]]
        elif self._lengths[i] == self.width - 1 and self._has_row_names(i + 1):
            cells = ["", *cells]  # R leaves out the header of its row names.
        fits = len(cells) == self.width or (len(cells) > self.width and self.separator != " ")
        worded = fits and any(is_word(cells[j]) for j in self._numeric or range(self.width))
        return cells if worded else []

    def first_item(self) -> int:
        """In a table without a header."""
        for i, cells in enumerate(self.rows[: self._first]):
            is_full = len(cells) == self.width and self._is_full(i)
            if is_full or (any(cells[:1]) and not is_word(cells[0])):
                return i
        return self._first

    def warn(self, i: int, problem: str) -> None:
        warnings.warn(f"{self._source}, line {self.lines[i]} {problem}", stacklevel=2)

    def _numbers_are_names(self) -> bool:
        """Whether the first row of numbers is a header: years, wavelengths or column numbers."""
        cells, body = self.rows[self._first], self.rows[self._first + 1 :]
        values, words = self._values(cells), [cells[j] for j in self._numeric if is_word(cells[j])]
        row = np.array([number(cell) for cell in values])
        is_whole = all(cell.isdecimal() for cell in values)
        rises = len(row) > 1 and bool((np.diff(row) > 0).all()) and (is_whole or _is_even(row))
        if len(words) > len(values) or (is_id_name(cells[0]) and not re.search(r"\d", cells[0])):
            return True
        if (not cells[0] or cells[0] in words) and self._has_row_names(self._first + 1):
            return rises or values == ["0"] or 0 not in self._numeric

        below = [np.array([number(cell) for cell in self._values(other)]) for other in body]
        marks = [bool(re.search("[.,]", cell)) for other in body for cell in self._values(other)]
        decimals = sum(marks) / max(len(marks), 1)
        counts = is_whole and row[0] in (0, 1) and bool((np.diff(row) == 1).all())
        is_far = _is_far(row, below)
        if counts and row[0] == 0 and cells == values and (len(row) > 2 or decimals == 1):
            is_header = True
        elif len(body) < _ENOUGH_ROWS:
            is_header = False
        elif is_far and rises:
            is_header = True
        elif is_whole and _are_years(row):
            is_header = not any(map(_are_years, below))
        elif len(row) > 3 and _is_even(row):
            is_header = not any(map(_is_even, below))
        else:
            is_header = rises and is_whole and decimals >= (0.8 if counts else 1)
        if is_header:
            fix = "if it is an item, put a header above it"
            self.warn(self._first, f"counts the columns and is taken as their names; {fix}")
        elif is_far or (rises and (counts or _are_years(row))):
            fix = "if it is a header, give the columns names that are not numbers"
            self.warn(self._first, f"is taken as an item; {fix}")
        return is_header

    def _has_row_names(self, start: int) -> bool:
        column = [cells[0] for cells in self.rows[start:] if cells]
        is_whole = all(cell.isdecimal() for cell in column) and len(set(column)) == len(column)
        return bool(column) and all(column) and (0 not in self._numeric or is_whole)

    def _is_comment(self, i: int) -> bool:
        first = "".join(self.rows[i][:1])
        return first.startswith("# ") or (first, self.separator) == ("#", " ")

    def _is_full(self, i: int) -> bool:
        return len(self.rows[i]) >= self.width and not self._is_comment(i)

    def _values(self, cells: list[str]) -> list[str]:
        return [cells[j] for j in self._numeric if j < len(cells) and _is_value(cells[j])]


def _is_value(cell: str) -> bool:
    return is_number(cell) or cell.lower() in TRUTHS


def _are_values(cells: Sequence[str]) -> bool:
    return 0 < sum(map(_is_value, cells)) >= sum(map(is_word, cells))


def _look_like_fractions(cells: Sequence[str]) -> bool:
    """Digits after a decimal mark are mostly equally many."""
    digits, count = Counter(map(len, cells)).most_common(1)[0]
    return len(cells) >= _ENOUGH_ROWS and digits > 1 and count >= 0.7 * len(cells)


def _is_even(row: FloatArray) -> bool:
    steps = np.diff(row)
    return len(steps) > 1 and steps[0] != 0 and np.allclose(steps, steps[0], rtol=0.2, atol=0)


def _is_far(row: FloatArray, below: list[FloatArray]) -> bool:
    """Whether every number lies well outside the range of its column."""
    body = np.array([other for other in below if len(other) == len(row)])
    if len(body) < _ENOUGH_ROWS:
        return False
    return bool((np.abs(row - np.median(body, axis=0)) > 5 * np.ptp(body, axis=0)).all())


def _are_years(row: FloatArray) -> bool:
    return len(row) > 1 and row[0] >= 1900 and row[-1] <= 2100 and bool((np.diff(row) > 0).all())
