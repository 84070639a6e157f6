"""Several view files, brought into one order of items."""

import warnings
from collections.abc import Sequence
from pathlib import Path

from pairclust.core.types import FloatArray
from pairclust.files.views import View, read_view


def read_views(paths: Sequence[Path]) -> tuple[list[str], list[FloatArray]]:
    """The ids, in the order of the first view that has them, and each view's rows in that order."""
    views = [read_view(path) for path in paths]
    named = [view for view in views if view.ids is not None]
    leader = (named or views)[0]
    row_numbers = [str(row) for row in range(len(leader.rows))]
    ids = leader.ids or row_numbers
    arrays = []
    for view in views:
        if view.ids is None and len(view.rows) != len(ids):
            raise ValueError(
                f"every view needs one row an item, but {leader.path} has {len(ids):,} and "
                f"{view.path} has {len(view.rows):,}"
            )
        if view.ids is None and set(ids) != set(row_numbers):
            _check_one_order(view, named)
            arrays.append(view.rows)
        else:
            arrays.append(_in_order(view._replace(ids=view.ids or row_numbers), ids, leader.path))
    return ids, arrays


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


def _in_order(view: View, ids: list[str], leader: Path) -> FloatArray:
    if view.ids == ids:
        return view.rows
    row_of = {name: row for row, name in enumerate(view.ids or ())}
    for names, present, absent in (
        ([name for name in ids if name not in row_of], leader, view.path),
        (sorted(row_of.keys() - set(ids)), view.path, leader),
    ):
        if names:
            more = f" and {len(names) - 1:,} more" if names[1:] else ""
            raise ValueError(f"{absent} lacks the id {names[0]!r}{more} of {present}")
    return view.rows[[row_of[name] for name in ids]]
