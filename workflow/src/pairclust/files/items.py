"""Several view files, brought into one order of items."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

from pairclust.files.views import Choices, View, read_each


class Items(NamedTuple):
    ids: list[str]
    """In the order of the first view that has any; else the row numbers."""
    views: list[Any]
    """Each view's rows, in that order."""
    shown: dict[str, list[str]]
    """The cells of the columns to show, in that order."""
    files: list[View]
    pictures: Sequence[Path] = ()
    """Each item's picture, if a folder was read."""

    def cells(self, item: int) -> dict[str, str]:
        """The item's row, by column, for a person to read."""
        return {name: cells[item] for name, cells in self.shown.items()}

    @property
    def id_columns(self) -> list[str]:
        return [file.id_column for file in self.files if file.id_column]


def read_views(paths: Sequence[Path], choices: Choices = Choices()) -> Items:  # noqa: B008
    views = read_each(paths, choices)
    named = [view for view in views if view.ids is not None]
    leader = (named or views)[0]
    row_numbers = [str(row) for row in range(leader.rows.shape[0])]
    ids = leader.ids or row_numbers
    items = Items(ids, [], {}, views)
    for view in views:
        if view.ids is None and view.rows.shape[0] != len(ids):
            raise ValueError(
                f"every view needs one row an item, but {leader.path} has {len(ids):,} and "
                f"{view.path} has {view.rows.shape[0]:,}"
            )
        order = None
        if view.ids is None and set(ids) != set(row_numbers):
            _check_one_order(view, named)
        elif (view.ids or row_numbers) != ids:
            order = _order(view.ids or row_numbers, view.path, ids, leader.path)
        items.views.append(view.rows if order is None else view.rows[order])
        for name, cells in view.shown:
            items.shown.setdefault(name, cells if order is None else [cells[row] for row in order])
    return items


def _check_one_order(unnamed: View, named: list[View]) -> None:
    first = named[0]
    for other in (view for view in named if view.ids != first.ids):
        raise ValueError(
            f"{unnamed.path} has no ids, and {first.path} and {other.path} list theirs "
            "differently; give it an id column"
        )
    warnings.warn(
        f"{unnamed.path} has no ids, so its rows are taken in the order of {first.path}",
        stacklevel=2,
    )


def _order(own: list[str], path: str, ids: list[str], leader: str) -> list[int]:
    if set(own) != set(ids):
        own, ids = ([normalize("NFC", name) for name in names] for names in (own, ids))
    row_of = {name: row for row, name in enumerate(own)}
    for names, present, absent in (
        ([name for name in ids if name not in row_of], leader, path),
        (sorted(row_of.keys() - set(ids)), path, leader),
    ):
        if names:
            more = f" and {len(names) - 1:,} more" if names[1:] else ""
            raise ValueError(f"{absent} lacks the id {names[0]!r}{more} of {present}")
    return [row_of[name] for name in ids]
