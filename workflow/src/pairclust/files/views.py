"""One table, array or folder of pictures, read as the values of its items."""

import re
import warnings
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from shlex import quote
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from pairclust.core.names import counted, listed, name_key
from pairclust.core.types import FloatArray
from pairclust.embedding import embed_pictures
from pairclust.files.columns import ENOUGH_ROWS, ENTRY, USED, Choices, Sheet
from pairclust.files.layout import text_sheet
from pairclust.files.number_cells import column_numbers, plain_amounts
from pairclust.files.source import Source
from pairclust.files.tables import as_text

MOST_CATEGORIES = 500
_PICTURES = re.compile(r"\.(jpe?g|jfif|png|webp|avif|gif|bmp|tiff?|p[bgp]m)", re.IGNORECASE)


class Block(NamedTuple):
    """Columns of one kind."""

    kind: str
    """One of ``USED``, or "pictures"."""
    names: list[str]
    values: Any
    """One row an item: numbers, perhaps sparse and with NaN in the gaps, or strings."""


@dataclass
class View:
    path: str
    blocks: list[Block]
    ids: list[str] | None = None
    notes: list[str] = field(default_factory=list)
    sheet: Sheet | None = None
    roles: dict[int, str] = field(default_factory=dict)
    order: Any = field(default_factory=lambda: slice(None))
    """Its row of each item, where other files have set another order."""

    def __len__(self) -> int:
        return self.blocks[0].values.shape[0]

    def columns(self, *roles: str) -> list[str]:
        return [
            self.sheet.label(j) for j, role in self.roles.items() if role in roles and self.sheet
        ]

    @cached_property
    def cells(self) -> pd.DataFrame:
        """The table as the file spells it."""
        return _cells(self.sheet, list(self.roles)) if self.sheet else pd.DataFrame()

    def summary(self) -> str:
        if self.blocks[0].kind == "pictures":
            return f"Read {self.path}: {'; '.join([counted(len(self), 'picture'), *self.notes])}."
        ids = "ids from column {}".format(*self.columns("id")) if self.ids else "numbered from 0"
        size = counted(sum(block.values.shape[1] for block in self.blocks), "feature")
        notes = [f"{counted(len(self), 'row')}, {size}, {ids}"]
        for role in dict.fromkeys([*USED, *self.roles.values()]):
            is_plain = role == "id" or (role == self.blocks[-1].kind == "numbers")
            if not is_plain and (names := listed(self.columns(role))):
                notes.append(f"{role}: {names}" if role in USED else f"left out {names} ({role})")
        numbers = self.blocks[0].values if self.blocks[0].kind == "numbers" else np.empty(0)
        if gaps := np.isnan(numbers.data if sparse.issparse(numbers) else numbers).sum():
            notes.append(f"filled {counted(gaps, 'missing value')}")
        return f"Read {self.path}: {'; '.join(notes + self.notes)}."


def opened(path: Path, choices: Choices) -> Sheet | View:
    """A table, whose columns have yet to be given roles, or a finished view."""
    if path.is_dir():
        return _folder_view(path, None if choices.text else choices.model)
    source = Source(path)
    if source.format in ("npy", "npz"):
        return _array_view(source)
    if source.format != "parquet":
        return text_sheet(source, choices.named, choices.header)
    frame = source.unpacked()
    values = frame.set_axis(range(frame.shape[1]), axis=1).set_axis(range(1, len(frame) + 1))
    for j in values.columns[values.dtypes == np.dtype(object)] if len(values) else ():
        if getattr(values[j].bfill().iloc[0], "dtype", np.dtype(object)).kind not in "iuf":
            values[j] = values[j].map(str, na_action="ignore")
    return Sheet(source, list(map(str, frame.columns)), values, values.__getitem__)


def table_view(sheet: Sheet, roles: dict[int, str]) -> View:
    def having(*wanted: str) -> list[int]:
        return [j for j, role in roles.items() if role in wanted]

    if sheet.values.empty or not having(*USED):
        unused = listed([sheet.label(j) for j, role in roles.items() if "text" in role])
        fix = f"; pass {unused} to --text or --categorical" * bool(unused)
        raise ValueError(f"{sheet.source} holds no numbers{fix}")
    unparsed = [j for j in having("numbers") if sheet.values[j].dtype.kind not in "biuf"]
    cells = _cells(sheet, having("id", "categories", "text") + unparsed)
    ids = next((_ids(cells[j].rename(sheet.label(j)), sheet.source) for j in having("id")), None)
    blocks = []
    if columns := having("numbers"):
        values = sheet.values[columns]
        for j in unparsed:
            column = plain_amounts(cells[j]).rename(sheet.label(j))
            values[j] = column_numbers(column, sheet.source, sheet.decimal_mark, gaps=True)
        rows = values.to_numpy(np.float64, na_value=np.nan)
        blocks.append(Block("numbers", list(map(sheet.label, columns)), rows))
        _check_rows(sheet, blocks[0], ids)
    for role in ("categories", "text"):
        if columns := having(role):
            blocks.append(Block(role, list(map(sheet.label, columns)), cells[columns].to_numpy()))
    for j in having("categories"):
        count, name = len(set(map(name_key, set(cells[j])))), quote(sheet.label(j))
        if count > MOST_CATEGORIES or ENOUGH_ROWS < count > 0.9 * len(cells):
            raise ValueError(
                f"{sheet.source}: column {name} has {count:,} values, but categories must repeat, "
                f"and be at most {MOST_CATEGORIES}; pass --text {name} or --ignore {name}"
            )
    blocks += [Block("lists", [sheet.label(j)], _lists(sheet, j)) for j in having("lists")]
    notes = [f"skipped {counted(n, what)}" for what, n in sheet.skipped.items() if n]
    notes += [f"encoding {sheet.source.encoding}"] * (sheet.source.encoding != "utf_8")
    return View(str(sheet.source), blocks, ids, notes, sheet, roles)


def _cells(sheet: Sheet, columns: list[int]) -> pd.DataFrame:
    table = sheet.read_text(columns) if columns else sheet.values
    return as_text(table.loc[sheet.values.index, columns])


def _ids(cells: pd.Series, source: Source) -> list[str]:
    for line, cell in cells[cells.duplicated() | (cells == "")].items():
        problem = f"{cell!r} is on line {(cells == cell).idxmax()} too" if cell else "is empty"
        raise ValueError(
            f"{source}, line {line}: the id {problem}; each row needs its own, or, if the column "
            f"holds no ids, pass --ignore {quote(str(cells.name))}"
        )
    return cells.tolist()


def _check_rows(sheet: Sheet, numbers: Block, ids: list[str] | None) -> None:
    rows, lines = numbers.values, sheet.values.index
    for row, column in np.argwhere(np.isinf(rows))[:1]:
        place = f"{sheet.source}, line {lines[row]}, column {numbers.names[column]}"
        raise ValueError(f"{place}: '{rows[row, column]}' is not a finite number")
    if rows.shape[1] > 1 and (blank := list(map(str, lines[np.isnan(rows).all(axis=1)]))):
        problem = (
            f"every number is missing on line {listed(blank, 3)}; if that is a note, delete it"
        )
        warnings.warn(f"{sheet.source}: {problem}", stacklevel=2)
    if len(rows) > 2:
        last, rest = rows[-1], pd.DataFrame(rows[:-1], copy=False)
        name = str(ids[-1] if ids else sheet.values.iloc[-1, 0]).casefold().removeprefix("grand ")
        is_far = len(rest) >= ENOUGH_ROWS and (last > 3 * rest.max()).all()
        if is_far or name in ("total", "totals", "sum", "all", "mean", "average"):
            for total in (rest.sum(), rest.mean()):
                if np.allclose(np.where(np.isnan(last), total, last), total, 0.01):
                    place = f"{sheet.source}, line {lines[-1]}"
                    raise ValueError(f"{place}: a row of totals is no item; delete it")


def _lists(sheet: Sheet, column: int) -> FloatArray:
    """Equally long lists of numbers, such as embeddings. An empty cell is a row of gaps."""
    rows, cells = {}, sheet.values[column]
    for line, cell in cells.dropna().items():
        parts = ENTRY.findall(cell) if isinstance(cell, str) else cell
        try:
            rows[line] = np.asarray_chkfinite(parts, np.float64)
            if rows[line].shape != (width := len(next(iter(rows.values()))),):
                raise ValueError(f"the lists differ in length: {len(parts)} here, {width} above")
        except ValueError as error:
            place = f"{sheet.source}, line {line}, column {sheet.label(column)}"
            raise ValueError(f"{place}: {error}") from None
    return pd.DataFrame(np.array(list(rows.values())), list(rows)).reindex(cells.index).to_numpy()


def _array_view(source: Source) -> View:
    array = source.unpacked()
    if array.dtype.kind not in "biuf" or array.ndim not in (1, 2) or 0 in array.shape:
        raise ValueError(
            f"{source} must hold numbers, one row an item, not {array.dtype} of shape {array.shape}"
        )
    rows = array.astype(np.float64, copy=False).reshape(array.shape[0], -1)
    if np.isinf(rows.data if sparse.issparse(rows) else rows).any():
        row, column = (places[0] for places in (abs(rows) == np.inf).nonzero())
        raise ValueError(f"{source}, row {row}, column {column}: {rows[row, column]} is not finite")
    return View(source.name, [Block("numbers", [], rows)], notes=["sparse"] * sparse.issparse(rows))


def _folder_view(folder: Path, model: str | None) -> View:
    found = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    found = [path for path in found if not any(part.startswith(".") for part in path.parts)]
    names = [path.as_posix() for path in found if _PICTURES.fullmatch(path.suffix)]
    rows = embed_pictures([folder / name for name in names], model) if names else np.empty((0, 1))
    whole = ~np.isnan(rows[:, 0])
    others = Counter(path.suffix.lower() for path in found if not _PICTURES.fullmatch(path.suffix))
    notes = [f"skipped {counted(n, f'{end} file'.strip())}" for end, n in others.most_common(5)]
    if not whole.any():
        raise ValueError("; ".join([f"{folder} holds no JPEG, PNG or other pictures", *notes]))
    ids = [name for name, is_whole in zip(names, whole, strict=True) if is_whole]
    return View(str(folder), [Block("pictures", [], rows[whole])], ids, notes)
