"""How a view's text is laid out: its separator, and which of the first lines is the header."""

import re
import warnings
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pairclust.core.names import find_name
from pairclust.core.types import FloatArray
from pairclust.files.id_columns import ENOUGH_ROWS, is_id_name
from pairclust.files.number_cells import (
    MAYBE_THOUSANDS,
    has_decimal_comma,
    is_number,
    is_value,
    is_word,
    number,
)
from pairclust.files.source import Source, trimmed


class Layout(NamedTuple):
    separator: str
    decimal: str
    names: list[str]
    """Empty where the header has none. Without a header, the columns are numbered from 1."""
    lines_above: int
    """The lines before the items."""
    titles: int


def find_layout(source: Source, named: Sequence[str], has_header: bool | None) -> Layout:
    """``named`` are the columns that the user's options mention: they show where the header is."""
    heads = [_Head(source, separator) for separator in source.separators]
    head = max(heads, key=_Head.plausibility)
    if head.separator == "," and heads[0].is_split_by(head):
        head = heads[0]
        head.warn(head.first, "is taken as one column with decimal commas; if it is two, name both")
    header = head.header(named, has_header)
    start = head.first_item() if header is None else header + 1
    names = [str(j + 1) for j in range(head.width)] if header is None else head.names(header)
    body = [cell for cells in head.rows[start:] for cell in cells]

    values = list(filter(is_value, body))
    may_be_split = head.separator == "," and all(cell.lstrip("-").isdecimal() for cell in values)
    advice = "; if the commas are decimal marks, save the file with decimal points" * may_be_split
    if header is None and start:
        head.warn(start - 1, f"is taken as a title{advice}")
    elif header is None and may_be_split and head.width == 2 and values == body:
        head.warn(0, f"is taken as two numbers{advice}")
    elif header is not None and head.separator == "," and len(names) > len(head.rows[header]):
        head.warn(header, f"lacks a name, so the first column is taken as row names{advice}")
    dotted = [cell for cell in values if "." in cell]
    if head.separator == ";" and dotted and all(map(MAYBE_THOUSANDS.fullmatch, dotted)):
        warnings.warn(
            f"{source}: the point in {dotted[0]} is taken as a decimal mark; if it marks "
            "thousands, save the numbers without it",
            stacklevel=2,
        )
    return Layout(
        head.separator,
        "," if head.separator != "," and any(map(has_decimal_comma, body)) else ".",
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
        usual = max(counts, key=lambda width: (counts[width], width), default=1)
        full = [cells for cells in rows if len(cells) >= usual]
        self.indent = next((j for j in range(usual) if any(cells[j] for cells in full)), 0)
        self.rows, self.width = [cells[self.indent :] for cells in rows], usual - self.indent
        columns = list(zip(*full[len(full) // 2 :], strict=False))[self.indent : usual]
        self._numeric = [
            j for j, c in enumerate(columns) if 0 < sum(map(is_value, c)) >= sum(map(is_word, c))
        ]
        valued = (
            i for i, cells in enumerate(self.rows) if self._is_full(i) and self._values(cells)
        )
        self.first = next(valued, len(rows))
        """The first full row that holds values: an item, or a header of numbers."""

    def plausibility(self) -> tuple[int, ...]:
        if not self.rows or np.median(self._lengths) < 1.5:
            return ()
        above = self.rows[self.first - 1] if 0 < self.first < len(self.rows) else []
        split = sum(len(cells) == self.width for cells in self.rows)
        return bool(self._numeric), len(above) == self.width, len(self._numeric), split

    def is_split_by(self, commas: "_Head") -> bool:
        """Whether this is one column of numbers such as 8,33, which the commas would halve."""
        lines = [cells[0] for cells in self.rows[self.first :]]
        if commas is self or self.width != 1 or not lines or not all(map(is_number, lines)):
            return False
        if self.first:
            return commas._lengths[self.first - 1] == 1
        return any(re.search(r",0\d|^-0,", line) for line in lines)

    def header(self, named: Sequence[str], has_header: bool | None) -> int | None:
        if has_header is False or not self.rows:
            return None
        worded = [i for i in range(self.first) if self._is_header_of_words(i)]
        wanted = [name for name in ("id", *named) if not is_number(name)]
        top = next((i for i in range(len(self.rows)) if self._is_full(i)), 0)
        for i in sorted({*range(top + 1), *worded}):
            is_wide = len(self.rows[i]) >= self.width - 1
            if is_wide and any(find_name(name, self.rows[i]) for name in wanted):
                return i
        if worded:
            full = [i for i in worded if len(self.rows[i]) >= self.width]
            header = (full or worded)[-1 if self._numeric else 0]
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
            is_full = len(cells) == self.width and self._is_full(i)
            if is_full or (any(cells[:1]) and not is_word(cells[0])):
                return i
        return self.first

    def warn(self, i: int, problem: str) -> None:
        warnings.warn(f"{self._source}, line {self.lines[i]} {problem}", stacklevel=2)

    def _is_header_of_words(self, i: int) -> bool:
        names = self.names(i)
        fits = len(names) == self.width or (len(names) > self.width and self.separator != " ")
        return fits and any(is_word(names[j]) for j in self._numeric or range(self.width))

    def _numbers_are_names(self, i: int) -> bool:
        """Whether a row of numbers is a header: column numbers, years or wavelengths."""
        names, body = self.names(i), [self._values(cells) for cells in self.rows[i + 1 :]]
        values, words = self._values(names), [j for j in self._numeric if is_word(names[j])]
        row, *below = (np.array([number(cell) for cell in cells]) for cells in (values, *body))
        below = [other for other in below if len(other) == len(row)]
        names_ids = is_id_name(names[0]) and not is_id_name("".join(self.rows[-1][:1]))
        if names_ids or len(words) > len(values):
            return True
        has_corner = not names[0] or (bool(words) and words == self._numeric[: len(words)])
        if has_corner and (_is_series(row) or 0 not in self._numeric):
            return True

        marks = [bool(re.search("[.,]", cell)) for cells in body for cell in cells]
        decimals = np.mean(marks or [False]) * all(map(str.isdecimal, values))
        is_long = len(below) >= ENOUGH_ROWS
        is_far = is_long and (abs(row - np.median(below, axis=0)) > 5 * np.ptp(below, axis=0)).all()
        is_series = _is_series(row) and sum(map(_is_series, below)) <= len(below) / 4
        is_rising = bool((np.diff(row) > 0).all())
        if has_corner:
            is_header = is_rising and self._has_row_names(i)
        elif names == [str(j) for j in range(self.width)]:  # As pandas numbers them.
            is_header = self.width > 2 or decimals == 1
        else:
            is_odd = decimals >= 0.8 or (len(row) > 3 and not any(map(_is_series, below)))
            stands_out = is_far or (is_series and is_odd)
            is_header = is_long and len(row) > 1 and is_rising and stands_out
        has_digit = [bool(re.search(r"\d", "".join(cells[:1]))) for cells in self.rows[i:]]
        has_odd_id = not has_digit[0] and all(has_digit[1:])
        if is_header:
            self.warn(i, "counts the columns and is taken as their names; if not, pass --no-header")
        elif (
            is_far
            or (is_series and (is_long or len(row) > 1))
            or (is_long and (decimals == 1 or has_odd_id))
        ):
            self.warn(i, "is taken as an item; if it is a header, pass --header")
        return bool(is_header)

    def _lacks_corner(self, i: int) -> bool:
        """R leaves out the header of its row names."""
        if self._lengths[i] != self.width - 1 or not self._has_row_names(i):
            return False
        # One word above two columns of numbers is more likely a title.
        return self._numeric != [0, 1] or self.width > 2 or self.rows[i + 1][:1] in (["0"], ["1"])

    def _has_row_names(self, above: int) -> bool:
        column = [cells[0] for cells in self.rows[above + 1 :] if cells]
        is_whole = all(map(str.isdecimal, column)) and len(set(column)) == len(column)
        return bool(column) and all(column) and (0 not in self._numeric or is_whole)

    def _is_comment(self, i: int) -> bool:
        first = "".join(self.rows[i][:1])
        return first.startswith("# ") or (first, self.separator) == ("#", " ")

    def _is_full(self, i: int) -> bool:
        return len(self.rows[i]) >= self.width and not self._is_comment(i)

    def _values(self, cells: list[str]) -> list[str]:
        return [cells[j] for j in self._numeric if j < len(cells) and is_value(cells[j])]


def _is_series(row: FloatArray) -> bool:
    """Whether the numbers count up from 0 or 1, are years, or rise in even steps."""
    steps = np.diff(row)
    if not len(row) or not (steps > 0).all():
        return False
    are_years = row[0] >= 1900 and row[-1] <= 2100 and not (row % 1).any()
    is_even = len(steps) > 1 and np.allclose(steps, steps[0], rtol=0.1, atol=0)
    return bool(are_years or is_even or (row[0] in (0, 1) and (steps == 1).all()))
