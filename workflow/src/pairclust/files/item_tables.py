"""Tables that say something about some of the items: their tracks, labels or clusters."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from pairclust.files.id_columns import is_id_name
from pairclust.files.item_ids import ItemIndex
from pairclust.files.source import Source, trimmed
from pairclust.files.tables import no_header, renamed, table_below, unprotected, warn_of_unused


def read_item_table(
    path: Path, index: ItemIndex, id_columns: Sequence[str], spellings: dict[str, list[str]]
) -> pd.DataFrame:
    """The column id, the first key of ``spellings`` and, if they are there, its other keys.

    ``id_columns`` are what the views call their ids. Where there is one key, two columns may have
    any header or none, if the first holds ids.
    """
    source, wanted = Source(path), ["id", *spellings]
    heads = {separator: source.head(separator) for separator in source.separators}
    for separator, head in heads.items():
        for line, cells in head:
            names = renamed(trimmed(cells), {"id": ["id", *id_columns], **spellings})
            if "id" not in names and wanted[1] in names:
                free = [j for j, name in enumerate(names) if name not in wanted]
                id_like = [j for j in free if is_id_name(cells[j])]
                choices = id_like or [j for j in free if names[j]] or free
                if len(choices) == 1 and index.find(unprotected(cells[choices[0]])) is None:
                    names[choices[0]] = "id"
                elif not id_like and not names[0]:  # A saved index.
                    names[0] = "id"
            if {"id", wanted[1]} <= set(names):
                table = table_below(source, separator, line, names, wanted)
                warn_of_unused(table, wanted, source)
                return table
    for separator, head in heads.items() if len(spellings) == 1 else ():
        for i, (line, cells) in enumerate(head):
            is_item = index.find(unprotected(cells[0])) is not None
            if is_item and len(cells) > 1 and not any(cells[2:]):
                above, (corner, *_) = head[i - 1] if i else (0, [""])
                if corner and not is_id_name(corner) and corner not in id_columns:
                    warnings.warn(f"{source}, line {above} is taken as the header", stacklevel=2)
                elif not i and cells == ["0", "1"]:
                    warnings.warn(f"{source}, line {line} is taken as an item", stacklevel=2)
                return table_below(source, separator, above, wanted, wanted)
    if not any(heads.values()) and len(spellings) == 1:
        return table_below(source, ",", 0, wanted, wanted)
    raise no_header(source, wanted[:2])


def item_rows(table: pd.DataFrame, index: ItemIndex, path: Path) -> list[int]:
    """The item that each line names. No item may be named twice."""
    line_of: dict[int, int] = {}
    for line, name in table["id"].items():
        first = line_of.setdefault(index.row(name, path, line), line)
        if first != line:
            raise ValueError(f"{path}, line {line}: the id {name!r} is on line {first} too")
    return list(line_of)
