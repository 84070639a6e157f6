"""A links file: the columns a, b and relation."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from pairclust.constraints.errors import InconsistentConstraints, Link
from pairclust.constraints.links import Constraints
from pairclust.core.types import Kind
from pairclust.files.item_ids import ItemIndex
from pairclust.files.tables import (
    SEPARATORS,
    find_header,
    first_rows,
    protected,
    read_rows,
    read_table,
    table_of,
    write_table,
)

COLUMNS = ("a", "b", "relation")
_KINDS: dict[str, Kind] = {
    "must": "must",
    "same": "must",
    "cannot": "cannot",
    "different": "cannot",
}


def read_links(path: str | Path, ids: Sequence[str]) -> Constraints:
    """The file's pairs, on the items that have these ids. An empty file gives no pairs."""
    return constraints_of(link_table(path), ids, path)


def write_links(path: Path, links: Iterable[tuple[int, int, str]], ids: Sequence[str]) -> None:
    names = [protected(name) for name in ids]
    write_table(path, COLUMNS, ((names[a], names[b], kind) for a, b, kind in links))


def link_table(path: str | Path) -> pd.DataFrame:
    """The file as text. Without a header, its columns are taken in the order a, b, relation."""
    if find_header(path, COLUMNS) is None:
        for separator in SEPARATORS:
            head = first_rows(path, separator)
            if not head or (len(head[0][1]) == len(COLUMNS) and _kind(head[0][1][2])):
                return table_of(read_rows(path, separator), COLUMNS, separator, path)
    return read_table(path, COLUMNS)


def constraints_of(table: pd.DataFrame, ids: Sequence[str], path: str | Path) -> Constraints:
    pairs: dict[Kind, list[tuple[int, int]]] = {"must": [], "cannot": []}
    for a, b, kind in listed_links(table, ids, path):
        pairs[kind].append((a, b))
    try:
        return Constraints(len(ids), pairs["must"], pairs["cannot"])
    except InconsistentConstraints as error:
        raise in_own_ids(error, ids, path) from None


def listed_links(table: pd.DataFrame, ids: Sequence[str], path: str | Path) -> list[Link]:
    index, links = ItemIndex(ids), []
    for line, a, b, relation in table[list(COLUMNS)].itertuples():
        kind = _kind(relation)
        if kind is None:
            raise ValueError(
                f"{path}, line {line}: the relation must be 'must' or 'cannot', not {relation!r}"
            )
        links.append((index.row(a, path, line), index.row(b, path, line), kind))
    return links


def in_own_ids(
    error: InconsistentConstraints, ids: Sequence[str], source: str | Path
) -> InconsistentConstraints:
    """The same error, with its chain spelt in the user's ids."""
    return InconsistentConstraints(f"{source}: {error.describe(ids)}")


def _kind(relation: str) -> Kind | None:
    return _KINDS.get(re.sub(r"[-_ ]?link$", "", relation.lower()))
