"""A view: an optional column of ids, then numbers. CSV, TSV or NPY."""

import warnings
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pairclust.core.progress import progress
from pairclust.core.types import FloatArray
from pairclust.files.number_cells import MISSING, NumberReader, is_number
from pairclust.files.tables import Row, first_rows, padded, read_rows, unprotected

# A comma may be a decimal mark, so the other separators go before it.
_SEPARATORS = ("\t", ";", "|", ",", " ")


class View(NamedTuple):
    path: Path
    ids: list[str] | None
    rows: FloatArray


class _Layout(NamedTuple):
    first_line: int
    names: list[str]
    id_column: int | None


def read_view(path: Path) -> View:
    view = _array_view(path) if path.suffix.lower() == ".npy" else _text_view(path)
    if view.rows.size == 0:
        raise ValueError(f"{path} holds no numbers")
    return view


def _array_view(path: Path) -> View:
    try:
        with path.open("rb") as file:
            array = np.lib.format.read_array(file)
    except (ValueError, EOFError) as error:
        raise ValueError(f"{path} is not a NumPy array of numbers: {error}") from None
    if array.dtype.kind not in "biuf" or array.ndim not in (1, 2):
        raise ValueError(
            f"{path} must hold numbers, one row an item, not {array.dtype} of shape {array.shape}"
        )
    rows = np.asarray(array if array.ndim == 2 else array[:, None], dtype=np.float64)
    for row, column in np.argwhere(~np.isfinite(rows))[:1]:
        raise ValueError(f"{path}, row {row}, column {column}: {rows[row, column]} is not finite")
    return View(path, None, rows)


def _text_view(path: Path) -> View:
    heads = {separator: first_rows(path, separator) for separator in _SEPARATORS}
    separator = max(heads, key=lambda separator: _fit(heads[separator]))
    first_line, names, id_column = _layout(heads[separator], path)
    reader = NumberReader(path, [n for i, n in enumerate(names) if i != id_column], separator)
    rows, line_of = [], dict[str, int]()
    for line, given in progress(read_rows(path, separator), f"reading {path.name}"):
        if line < first_line:
            continue
        cells = padded(given, len(names), path, line)
        if id_column is not None:
            name = unprotected(cells.pop(id_column))
            if not name or line_of.setdefault(name, line) != line:
                problem = f"{name!r} is on line {line_of[name]} too" if name else "is empty"
                raise ValueError(f"{path}, line {line}: the id {problem}; each row needs its own")
        rows.append(reader.read(line, cells))
    reader.finish()
    view = View(path, None if id_column is None else list(line_of), np.array(rows))
    if view.ids and len(rows) > 2 and _ends_in_totals(view.ids, view.rows):
        raise ValueError(
            f"{path}, line {line_of[view.ids[-1]]}: a row of totals is no item; delete it"
        )
    return view


def _ends_in_totals(ids: list[str], rows: FloatArray) -> bool:
    is_named = ids[-1].casefold().removeprefix("grand ") in ("total", "totals", "sum")
    return is_named and np.allclose(rows[-1], rows[:-1].sum(axis=0), rtol=0.01)


def _fit(head: list[Row]) -> tuple[int, int]:
    split = [cells for _, cells in head if len(cells) > 1]
    return sum(is_number(cells[-1]) for cells in split), len(split)


def _layout(head: list[Row], path: Path) -> _Layout:
    """Titles, then perhaps a header, then the items."""
    start = _first_item(head, path)
    body = [cells for _, cells in head[start:]]
    if not body:
        raise ValueError(f"{path} holds no numbers")
    width = _usual_width(body)
    above = head[start - 1][1] if start else []
    first_column_is_text = not any(_is_value(cells[0]) for cells in body)
    if len(above) == width - 1 > 1 and first_column_is_text:
        above = ["", *above]  # R leaves out the header of its row names.
    if len(above) < width and not _names_id(above):
        if above:
            warnings.warn(f"{path}, line {head[start - 1][0]} is taken as a title", stacklevel=2)
        above = []
    names = [
        above[i] if above[i:] and above[i] else str(i + 1) for i in range(max(width, len(above)))
    ]
    if _names_id(above):
        return _Layout(head[start][0], names, [name.lower() for name in names].index("id"))
    has_ids = width > 1 and (first_column_is_text or above[:1] == [""])
    return _Layout(head[start][0], names, 0 if has_ids else None)


def _first_item(head: list[Row], path: Path) -> int:
    width = _usual_width([cells for _, cells in head])
    for index, (_, cells) in enumerate(head):
        if _names_id(cells):
            return index + 1
        if len(cells) >= width > 2:
            break  # Further down, "id" would be an item's name.
    for index, (line, cells) in enumerate(head):
        numbered = [str(column) for column in range(width)]
        if cells == ["", *numbered[:-1]]:
            return index + 1
        if cells == numbered and (width > 2 or _all_have_decimals(head[index + 1 :])):
            warnings.warn(
                f"{path}, line {line} counts the columns and is taken as their names; if it is an "
                "item, put a header above it",
                stacklevel=2,
            )
            return index + 1
        if any(map(_is_value, cells if len(cells) >= width else cells[:1])):
            return index
        if len(cells) >= width and head[index + 1 :] and any(map(_is_value, head[index + 1][1])):
            return index + 1
    return len(head)


def _usual_width(rows: list[list[str]]) -> int:
    counts = Counter(map(len, rows))
    return max(counts, key=lambda width: (counts[width], width), default=0)


def _all_have_decimals(rows: list[Row]) -> bool:
    return bool(rows) and all("." in cell for _, cells in rows for cell in cells)


def _names_id(cells: list[str]) -> bool:
    return any(cell.lower() == "id" for cell in cells)


def _is_value(cell: str) -> bool:
    return is_number(cell) or cell.lower() in MISSING
