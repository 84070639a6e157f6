"""A links file: the columns a, b, relation and, optionally, confidence and who."""

import warnings
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from pathlib import Path

import numpy as np
import pandas as pd

from pairclust.constraints import frames
from pairclust.constraints.errors import InconsistentConstraints, Link
from pairclust.constraints.links import Constraints, with_rows
from pairclust.core.types import BoolArray, FloatArray
from pairclust.files.item_tables import ItemIndex
from pairclust.files.number_cells import is_word
from pairclust.files.source import Row, Source, trimmed
from pairclust.files.tables import no_header, protected, table_below, write_table

COLUMNS = ("a", "b", "relation")
_ALL_COLUMNS = (*COLUMNS, "confidence", "who")


def read_links(path: str | Path, ids: Sequence[str]) -> Constraints:
    """The file's pairs, on the items that have these ids. An empty file gives no pairs."""
    return constraints_of(link_table(path), ids, path)


def write_links(path: Path, links: Iterable[tuple[int, int, str]], ids: Sequence[str]) -> None:
    names = [protected(name) for name in ids]
    write_table(path, COLUMNS, ((names[a], names[b], kind) for a, b, kind in links))


def link_table(path: str | Path) -> pd.DataFrame:
    """The file as text, with its columns and relations renamed to the usual ones."""
    source = Source(path)
    separator, line, header, found = _find_columns(source)
    frames.warn_of_unused(header, found, source)
    usual = dict(zip(found, _ALL_COLUMNS, strict=True))
    names = [usual.get(i, name.lower()) for i, name in enumerate(header)]
    table = table_below(source, separator, line, names, _ALL_COLUMNS)
    same = frames.relations(
        header[found.relation], table["relation"], lambda row: f"{source}, line {table.index[row]}"
    )
    table["relation"] = np.where(same, "must", "cannot").astype(object)
    return table


def uncertain_rows(table: pd.DataFrame, path: str | Path) -> BoolArray:
    """The rows that are votes at any error rate: of a confidence below 1, or with a person."""
    confidence = _confidences(table, path)
    return (confidence < 1) | (np.isnan(confidence) & pd.notna(np.array(_people(table))))


def constraints_of(table: pd.DataFrame, ids: Sequence[str], path: str | Path) -> Constraints:
    pairs = np.array([link[:2] for link in listed_links(table, ids, path)], np.int64).reshape(-1, 2)
    same, confidence = (table["relation"] == "must").to_numpy(), _confidences(table, path)
    try:
        return with_rows(Constraints(len(ids)), pairs, same, confidence, _people(table))
    except InconsistentConstraints as error:
        raise in_own_ids(error, ids, path) from None


def listed_links(table: pd.DataFrame, ids: Sequence[str], path: str | Path) -> list[Link]:
    index = ItemIndex(ids)
    return [
        (index.row(a, path, line), index.row(b, path, line), kind)
        for line, a, b, kind in table[list(COLUMNS)].itertuples()
    ]


def in_own_ids(
    error: InconsistentConstraints, ids: Sequence[str], source: str | Path, advice: bool = False
) -> InconsistentConstraints:
    """The same error, with its chain spelt in the user's ids. The advice is to use --error-rate."""
    names = [name if name.isprintable() else repr(name) for name in ids]
    return InconsistentConstraints(f"{source}: {error.describe(names, advice=advice)}")


def _confidences(table: pd.DataFrame, path: str | Path) -> FloatArray:
    cells = table.get("confidence", [""] * len(table))
    return frames.confidences(cells, lambda row: f"{path}, line {table.index[row]}")


def _people(table: pd.DataFrame) -> list[str | None]:
    return frames.people(table.get("who", [""] * len(table)))


def _find_columns(source: Source) -> tuple[str, int, list[str], frames.LinkColumns]:
    """The separator, the line above the pairs, the columns' names, and their roles."""
    heads = {separator: source.head(separator) for separator in source.separators}
    rows = [(i, separator) for separator, head in heads.items() for i in range(len(head))]
    if not rows:
        return ",", 0, list(COLUMNS), frames.LinkColumns(0, 1, 2)
    for i, separator in sorted(rows, key=lambda row: row[0]):
        (line, cells), *below = heads[separator][i:]
        cells = trimmed(cells)
        above, before = heads[separator][i - 1] if i else (0, [])
        if _is_pair(cells, below, len(trimmed(before)) > 2):
            if i:
                warnings.warn(f"{source} has no known header above line {line}", stacklevel=3)
            width = max(len(trimmed(row)) for _, row in [(0, cells), *below])
            names = [*COLUMNS, "confidence"][:width]
            return separator, above, names, frames.LinkColumns(0, 1, 2, 3 if names[3:] else None)
        columns = list(zip_longest(cells, *(row for _, row in below), fillvalue=""))
        if found := frames.link_columns(cells, [column[1:] for column in columns]):
            if not frames.names_relation(cells[found.relation]):
                warnings.warn(f"{source}, line {line} is taken as the header", stacklevel=3)
            return separator, line, cells, found
    raise no_header(source, COLUMNS)


def _is_pair(cells: list[str], below: list[Row], has_header: bool) -> bool:
    """In ``a,b,same`` the last word may be a relation, or a question that the rows answer."""
    if len(cells) not in (3, 4) or not cells[0]:
        return False
    if not frames.is_relation(cells[2]) or any(map(is_word, cells[3:])):
        return False
    answers = [row[2] for _, row in below if row[2:]]
    if has_header and not is_word(cells[2]):  # Under an unknown name, ones may be weights.
        return {cells[2], *answers} == {"1", "-1"}
    return not (frames.asks_yes_or_no(cells[2]) and any(map(frames.is_yes_or_no, answers[:1])))
