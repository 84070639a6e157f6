"""How a view's text is laid out: its separator, and which of the first lines is the header."""

import warnings
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pairclust.core.names import find_name
from pairclust.files.columns import ENOUGH_ROWS, Sheet, is_id_name
from pairclust.files.number_cells import decimal_mark, is_number, is_value, is_word, number
from pairclust.files.source import Source, trimmed

# Before pandas 3.1 the default parser may be off in the last digit.
_IS_OLD = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
_EXACT: dict[str, Any] = {"float_precision": "round_trip"} if _IS_OLD else {}


def text_sheet(source: Source, named: Sequence[str], has_header: bool | None) -> Sheet:
    """``named`` are the columns that the user's options mention: they show where the header is."""
    heads = [_Head(source, separator) for separator in source.separators]
    head, lines = max(heads, key=_Head.plausibility), heads[0].rows
    is_one_column = lines and all(is_number("\t".join(line)) for line in lines[1:])
    if head.separator == "," and is_one_column and len(head.rows[0]) < head.width:
        head = heads[0]
        head.warn(0, "is taken as one column with decimal commas; if it is two, name both")
    header = None if has_header is False else head.header(named, has_header)
    start = head.first_item() if header is None else header + 1
    names = [str(j + 1) for j in range(head.width)] if header is None else head.names(header)
    values = [cell for cells in head.rows[start:] for cell in cells if is_number(cell)]
    mark, has_points = decimal_mark(values, head.separator), "." in "".join(values)

    may_be_split = head.separator == "," and not has_points and not mark
    advice = "; if the commas are decimal marks, save the file with decimal points" * may_be_split
    if header is None and start:
        head.warn(start - 1, f"is taken as a title{advice}")
    elif header is None and may_be_split and len(head.numeric) == head.width == 2:
        head.warn(0, f"is taken as two numbers{advice}")
    elif header is not None and head.separator == "," and len(names) > len(head.rows[header]):
        head.warn(header, f"lacks a name, so the first column is taken as row names{advice}")
    if head.separator == ";" and has_points and not mark:
        head.warn(start, "on: points are taken as decimal marks; if they mark thousands, drop them")

    names = [""] * head.indent + names + [""] * (head.width - len(names))
    place = head.separator, head.lines[start - 1] if start else 0, len(names)
    decimal = "," if mark == "," != head.separator else "."
    table = source.table(*place, decimal=decimal, **_EXACT)
    table = table.loc[:, table.notna().any() | np.array(names, bool)]
    empty = np.ptp(table.index) + 1 - len(table) if len(table) else 0
    skipped = {"title line": start if header is None else header, "empty row": empty}
    return Sheet(source, names, table, partial(source.columns, *place, dtype=object), mark, skipped)


class _Head:
    """The first rows as one separator splits them, without the empty columns around them."""

    def __init__(self, source: Source, separator: str) -> None:
        self._source, self.separator = source, separator
        head = source.head(separator)
        self.lines, self._lengths = [line for line, _ in head], [len(cells) for _, cells in head]
        rows = [trimmed(cells) for _, cells in head]
        counts = Counter(map(len, rows))
        usual = max(counts, key=lambda width: (counts[width], width), default=1)
        full = [cells for cells in rows if len(cells) >= usual]
        self.indent = next((j for j in range(usual) if any(cells[j] for cells in full)), 0)
        self.rows, self.width = [cells[self.indent :] for cells in rows], usual - self.indent
        columns = list(zip(*full[len(full) // 2 :], strict=False))[self.indent : usual]
        self.numeric = [
            j for j, c in enumerate(columns) if 0 < sum(map(is_value, c)) >= sum(map(is_word, c))
        ]
        valued = (i for i, row in enumerate(self.rows) if self._is_full(i) and self._values(row))
        self.first = next(valued, len(rows))
        """The first full row that holds values: an item, or a header of numbers."""

    def plausibility(self) -> tuple[int, ...]:
        """A separator gives most lines one length, as the spaces and commas of prose do not."""
        length, count = max(Counter(self._lengths).items(), key=lambda e: e[::-1], default=(1, 0))
        is_even = count >= len(self.rows) * (0.5 if self.numeric else 0.7)
        may_be_prose = self.separator == " " or self._lengths[:1] == [1]
        if length < 2 or (may_be_prose and not is_even):
            return ()
        above = self.rows[self.first - 1] if 0 < self.first < len(self.rows) else []
        return count, bool(self.numeric), len(above) >= self.width, len(self.numeric)

    def header(self, named: Sequence[str], has_header: bool | None) -> int | None:
        worded = [i for i in range(self.first) if self._is_header_of_words(i)]
        wanted = [name for name in ("id", *named) if not is_number(name)]
        top = next((i for i in range(len(self.rows)) if self._is_full(i)), -1)
        for i in sorted({*range(top + 1), *worded}):
            is_wide = len(self.rows[i]) >= self.width - 1
            if is_wide and any(find_name(name, self.rows[i]) for name in wanted):
                return i
        if worded:
            full = [i for i in worded if len(self.rows[i]) >= self.width] or worded
            header = full[-1 if self.numeric else 0]
            if header - 1 in full and self.width > 1:
                self.warn(header, "is taken as the header, and the line above as a title")
            return header
        i = self.first - (self.first > 0 and self._lacks_corner(self.first - 1))
        return i if i < len(self.rows) and (has_header or self._numbers_are_names(i)) else None

    def names(self, i: int) -> list[str]:
        cells = self.rows[i]
        if self._is_comment(i):  # As NumPy writes a header.
            return cells[1:] if cells[0] == "#" else [cells[0][2:], *cells[1:]]
        return ["", *cells] if self._lacks_corner(i) else cells

    def first_item(self) -> int:
        """In a table without a header."""
        for i, cells in enumerate(self.rows[: self.first]):
            if self._is_full(i) or (any(cells[:1]) and not is_word(cells[0])):
                return i
        return self.first

    def warn(self, i: int, problem: str) -> None:
        warnings.warn(f"{self._source}, line {self.lines[i]} {problem}", stacklevel=2)

    def _is_header_of_words(self, i: int) -> bool:
        names = self.names(i)
        fits = len(names) == self.width or (len(names) > self.width and self.separator != " ")
        columns = self.numeric if self.numeric and any(names[:1]) else range(self.width)
        return fits and any(is_word(names[j]) for j in columns)

    def _numbers_are_names(self, i: int) -> bool:
        """Whether a row of numbers is a header: column numbers, years or wavelengths."""
        names, body = self.names(i), self.rows[i + 1 :]
        is_corner = is_id_name(names[0]) and not is_id_name("".join(self.rows[-1][:1]))
        row, *below = map(self._values, [names, *body])
        steps, is_long = np.diff(row), len(body) >= ENOUGH_ROWS
        is_rising = bool((steps > 0).all())
        if is_corner or (not names[0] and self._has_row_names(i) and is_rising):
            return True
        if sum(is_word(names[j]) for j in self.numeric) > len(row):
            return True
        rest = np.array([other for other in below if len(other) == len(row)] or [row])
        is_far = is_long and (abs(row - np.median(rest, axis=0)) > 5 * np.ptp(rest, axis=0)).all()
        is_whole = not np.mod(row, 1).any() and np.mean(rest % 1 > 0) > 0.5
        is_series = _is_series(row) and np.mean(list(map(_is_series, rest))) <= 0.25
        is_odd = is_far or (is_series and (is_whole or len(row) > 3))
        is_from_pandas = self.width > 2 and names == list(map(str, range(self.width)))
        if is_from_pandas or (is_long and len(row) > 1 and is_rising and is_odd):
            self.warn(i, "counts the columns and is taken as their names; if not, pass --no-header")
            return True
        digits = [any(map(str.isdecimal, "".join(cells[:1]))) for cells in (names, *body)]
        if is_far or is_series or (is_long and (is_whole or digits[0] < all(digits[1:]))):
            self.warn(i, "is taken as an item; if it is a header, pass --header")
        return False

    def _lacks_corner(self, i: int) -> bool:
        """R leaves out the header of its row names."""
        if self._lengths[i] != self.width - 1 or not self._has_row_names(i):
            return False
        # One word above two columns of numbers is more likely a title.
        return self.numeric != [0, 1] or self.width > 2 or self.rows[i + 1][:1] in (["0"], ["1"])

    def _has_row_names(self, above: int) -> bool:
        column = [cells[0] for cells in self.rows[above + 1 :] if cells]
        is_whole = all(map(str.isdecimal, column)) and len(set(column)) == len(column)
        return bool(column) and all(column) and (0 not in self.numeric or is_whole)

    def _is_comment(self, i: int) -> bool:
        first = "".join(self.rows[i][:1])
        return first.startswith("# ") or (first, self.separator) == ("#", " ")

    def _is_full(self, i: int) -> bool:
        return len(self.rows[i]) >= self.width and not self._is_comment(i)

    def _values(self, cells: list[str]) -> list[float]:
        values = (cells[j] for j in self.numeric if j < len(cells) and is_value(cells[j]))
        return [number(cell, decimal_mark([cell], ",") or ".") for cell in values]


def _is_series(row: Sequence[float]) -> bool:
    """Whether the numbers count up from 0 or 1, are years, or rise in even steps."""
    steps = np.diff(row)
    if not len(steps) or not (steps > 0).all():
        return False
    are_years = all(value in range(1900, 2100) for value in row)
    is_even = len(steps) > 1 and np.allclose(steps, steps[0], rtol=0.1, atol=0)
    return bool(are_years or is_even or (row[0] in (0, 1) and (steps == 1).all()))
