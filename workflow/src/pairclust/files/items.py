"""The items of several files, in one order, and as the matrices that a method takes."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd
from scipy import sparse

from pairclust.constraints.pairs import membership
from pairclust.core.names import find_name, listed, name_key, suggestion
from pairclust.core.types import IntArray
from pairclust.embedding import embed_texts
from pairclust.files.columns import Choices, Sheet, column_roles
from pairclust.files.number_cells import without_decimals
from pairclust.files.views import Block, View, opened, table_view

_MOST_DENSE_INDICATORS = 20_000_000


@dataclass
class Items:
    ids: list[str]
    """In the order of the first file that has any; else the row numbers."""
    files: list[View]
    choices: Choices

    @cached_property
    def blocks(self) -> list[list[Block]]:
        """Each file's values, in the order of the ids."""
        return [[b._replace(values=b.values[f.order]) for b in f.blocks] for f in self.files]

    @cached_property
    def named_views(self) -> list[tuple[str, Any]]:
        """A file's numbers and categories make one view, and each embedding another."""
        views: list[tuple[str, Any]] = []
        for file, blocks in zip(self.files, self.blocks, strict=True):
            for block in blocks:
                rows = _encoded(block, self.choices.model)
                if block.kind == "categories" != blocks[0].kind and not sparse.issparse(rows):
                    views[-1] = file.path, np.hstack([views[-1][1], rows])
                else:
                    views.append((file.path if block is blocks[0] else listed(block.names), rows))
        return views

    @property
    def views(self) -> list[Any]:
        return [rows for _, rows in self.named_views]

    @property
    def id_columns(self) -> list[str]:
        return [name for file in self.files for name in file.columns("id")]

    @cached_property
    def pictures(self) -> list[Path]:
        """Each item's picture, if a folder was read."""
        for file in self.files:
            if file.blocks[0].kind == "pictures":
                return [Path(file.path, name) for name in np.array(file.ids, object)[file.order]]
        return []

    @cached_property
    def shown(self) -> dict[str, list[str]]:
        """The cells of the text columns, and of those that the user wants to see."""
        texts = [name for file in self.files for name in file.columns("text")]
        return self._columns([*texts, *self.choices.show])

    def cells(self, item: int) -> dict[str, str]:
        """The item's row, by column, for a person to read."""
        return {name: cells[item] for name, cells in self._readable.items()}

    @cached_property
    def _readable(self) -> dict[str, list[str]]:
        roles = {role for file in self.files for role in file.roles.values()}
        roles -= {"id", "ignored", "lists", "empty"}
        return self.shown | self._columns([n for file in self.files for n in file.columns(*roles)])

    def _columns(self, names: list[str]) -> dict[str, list[str]]:
        return {
            file.sheet.label(j): file.cells[j].to_numpy()[file.order].tolist()
            for file in self.files
            if file.sheet
            for j in file.sheet.find(*names)
        }


def read_views(paths: Sequence[Path], choices: Choices = Choices()) -> Items:  # noqa: B008
    parsed = [opened(path, choices) for path in paths]
    columns = [each.label(j) for each in parsed if isinstance(each, Sheet) for j in each.values]
    for name in (name for name in choices.named if not find_name(name, columns)):
        known = f"the columns are {listed(columns)}" if columns else "none is a table"
        raise ValueError(f"no view has a column {name!r}{suggestion(name, columns)}; {known}")
    files = [table_view(s, column_roles(s, choices)) if isinstance(s, Sheet) else s for s in parsed]
    return matched(files, choices)


def category_codes(cells: Any) -> tuple[IntArray, list[str]]:
    """Each cell's number among the categories, and their names. Empty cells are one category."""
    codes, spellings = pd.factorize(cells)
    keys = [name_key(without_decimals(spelling)) for spelling in spellings]
    _, firsts, merged = np.unique(keys, return_index=True, return_inverse=True)
    return merged[codes], [spellings[first] or "(empty)" for first in firsts]


def _encoded(block: Block, model: str | None) -> Any:
    values = block.values
    if block.kind == "text":
        return embed_texts(["\n".join(filter(None, row)) for row in values], model)
    if block.kind == "categories":
        columns = [membership(codes, len(names)) for codes, names in map(category_codes, values.T)]
        rows = sparse.hstack(columns, "csr")
        return rows if np.prod(rows.shape) > _MOST_DENSE_INDICATORS else rows.toarray()
    if sparse.issparse(values):
        values = values.copy()
        np.nan_to_num(values.data, copy=False)
        return values
    if (gaps := np.isnan(values)).any():
        return np.where(gaps, pd.DataFrame(values).median().fillna(0), values)
    return np.ascontiguousarray(values)


def matched(files: list[View], choices: Choices) -> Items:
    named = [file for file in files if file.ids is not None]
    leader = (named or files)[0]
    row_numbers = list(map(str, range(len(leader))))
    items = Items(leader.ids or row_numbers, files, choices)
    for file in files:
        own = file.ids or row_numbers
        if file.ids is None and len(file) != len(leader):
            raise ValueError(
                f"every view needs one row an item, but {leader.path} has {len(leader):,} and "
                f"{file.path} has {len(file):,}"
            )
        if file.ids is None and set(own) != set(items.ids):
            for other in (other for other in named if other.ids != leader.ids):
                raise ValueError(
                    f"{file.path} has no ids, and {leader.path} and {other.path} list theirs "
                    "differently; give it an id column"
                )
            problem = f"{file.path} has no ids, so its rows are taken in the order of {leader.path}"
            warnings.warn(problem, stacklevel=2)
            own = items.ids
        if own != items.ids:
            file.order = _order(own, file, items.ids, leader)
    return items


def _order(own: list[str], file: View, ids: list[str], leader: View) -> list[int]:
    if set(own) != set(ids):
        own, ids = ([normalize("NFC", name) for name in names] for names in (own, ids))
    for names, absent, present in ({*ids} - {*own}, file, leader), ({*own} - {*ids}, leader, file):
        if names:
            some = listed(sorted(map(repr, names)), 1)
            raise ValueError(f"{absent.path} lacks the id {some} of {present.path}")
    return pd.Index(own).get_indexer(ids).tolist()
