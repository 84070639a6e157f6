"""Labels files: a class or a cluster for some of the items."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from pairclust.core.names import name_key
from pairclust.files.item_tables import ItemIndex, item_rows, read_item_table
from pairclust.files.number_cells import MISSING, without_decimals
from pairclust.files.tables import protected, write_table

Labels = list[str | None]
"""One entry an item; None where it has no label."""

_CLASSES = ["label", "class", "category", "target", "cluster", "group"]
_MAYBE_CLASSES = ("none", "unknown", "-1")
_NO_LABEL = {*MISSING, *_MAYBE_CLASSES, "unlabelled", "unlabeled"}


def read_labels(path: Path, ids: Sequence[str], id_columns: Sequence[str] = ()) -> Labels:
    """Spellings of one name, such as Cat and cat, are one label."""
    index = ItemIndex(ids)
    table = read_item_table(path, index, id_columns, {"label": _CLASSES})
    cells = table["label"].map(without_decimals)
    keys = cells.map(name_key)
    has_signs = set(keys) - MISSING == {"1", "-1"}
    given = ~keys.isin(_NO_LABEL - {"-1"} if has_signs else _NO_LABEL)
    for cell in cells[keys.isin(_MAYBE_CLASSES)].unique():
        reading = "a class; leave the cell empty for no label" if has_signs else "no label"
        fix = "" if has_signs else "; if it is a class, give it another name"
        warnings.warn(f"{path}: {cell!r} is taken as {reading}{fix}", stacklevel=2)
    names = cells.groupby(keys).transform("first")
    for line in table.index[given & (names != cells)][:1]:
        warnings.warn(
            f"{path}, line {line}: {cells[line]!r} is taken as {names[line]!r}", stacklevel=2
        )
    return _spread(table.assign(label=names)[given], index, len(ids), path)


def read_clusters(path: Path, ids: Sequence[str], id_columns: Sequence[str] = ()) -> Labels:
    """An earlier result, which may lack some of today's items and hold others."""
    index = ItemIndex(ids)
    table = read_item_table(path, index, id_columns, {"cluster": ["cluster", "label"]})
    known = table[[index.find(name) is not None for name in table["id"]] or slice(0)]
    if known.empty:
        raise ValueError(f"{path} names none of the items, such as {ids[0]!r}")
    known = known.assign(label=known["cluster"].map(without_decimals))
    return _spread(known[~known["label"].str.lower().isin({*MISSING, "-1"})], index, len(ids), path)


def write_labels(path: Path, ids: Sequence[str], clusters: Sequence[object]) -> None:
    """``clusters`` has each item's cluster, as a number or a name."""
    rows = zip(ids, clusters, strict=True)
    write_table(path, ("id", "cluster"), ((protected(a), as_cell(b)) for a, b in rows))


def as_cell(name: object) -> object:
    return protected(name) if isinstance(name, str) else name


def _spread(table: pd.DataFrame, index: ItemIndex, n_items: int, path: Path) -> Labels:
    table = table[["id", "label"]].drop_duplicates()
    label_of = dict(zip(item_rows(table, index, path), table["label"], strict=True))
    return [label_of.get(row) for row in range(n_items)]
