"""Delimited text as people and spreadsheets save it."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from pairclust.core.types import FloatArray, IntArray
from pairclust.files.number_cells import NumberReader, is_number
from pairclust.files.writing import replacing

Row = tuple[int, list[str]]
"""A line number and its stripped cells."""

SEPARATORS = (",", ";", "\t", "|", " ")
HEAD_ROWS = 60
_FORMULA = re.compile(r"'*[=+\-@]")
_PROTECTED = re.compile(r"'+[=+\-@]")


def read_rows(path: str | Path, separator: str) -> Iterator[Row]:
    """The rows that hold anything, without their trailing empty cells."""
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        reader = csv.reader(file, delimiter=separator, skipinitialspace=True)
        try:
            for row in reader:
                cells = [cell.strip() for cell in row]
                while cells and not cells[-1]:
                    cells.pop()
                if cells:
                    yield reader.line_num, cells
        except UnicodeDecodeError:
            raise ValueError(f"{path} is not UTF-8 text; save it as 'CSV UTF-8'") from None
        except csv.Error as error:
            raise ValueError(f"{path}, line {reader.line_num}: {error}") from None


def first_rows(path: str | Path, separator: str) -> list[Row]:
    with closing(read_rows(path, separator)) as rows:  # type: ignore[type-var]
        return list(islice(rows, HEAD_ROWS))


def find_header(path: str | Path, required: Sequence[str]) -> tuple[str, Row] | None:
    """The separator, and the first row that names every required column, in lower case."""
    for separator in SEPARATORS:
        for line, cells in first_rows(path, separator):
            names = [cell.lower() for cell in cells]
            if set(required) <= set(names):
                return separator, (line, names)
    return None


def read_table(
    path: str | Path, required: Sequence[str], optional: Sequence[str] = ()
) -> pd.DataFrame:
    """Every column as stripped text, under lower-case names, indexed by line number.

    Titles above the header and empty rows are passed over. An optional column is in the result
    only if it is in the file.
    """
    header = find_header(path, required)
    if header is None:
        rows = first_rows(path, ",")
        found = f"its first line is {','.join(rows[0][1])[:80]!r}" if rows else "it is empty"
        raise ValueError(f"{path} needs a header with the columns {', '.join(required)}; {found}")
    separator, (header_line, names) = header
    for name in (*required, *optional):
        if names.count(name) > 1:
            raise ValueError(f"{path}, line {header_line}: two columns are called {name!r}")
    body = (row for row in read_rows(path, separator) if row[0] > header_line)
    return table_of(body, names, separator, path)


def table_of(
    rows: Iterable[Row], names: Sequence[str], separator: str, path: str | Path
) -> pd.DataFrame:
    """Rows under these column names, as ``read_table`` returns them."""
    cells_at = {
        line: [unprotected(cell) for cell in padded(cells, len(names), path, line)]
        for line, cells in rows
    }
    lines = pd.Index(list(cells_at), dtype=np.int64, name="line")
    table = pd.DataFrame(list(cells_at.values()), index=lines, columns=list(names), dtype=object)
    table.attrs["separator"] = separator
    return table


def padded(cells: list[str], width: int, path: str | Path, line: int) -> list[str]:
    if len(cells) > width:
        raise ValueError(
            f"{path}, line {line}: {len(cells)} cells in a table of {width} columns; "
            "a cell that holds the separator needs quotes"
        )
    return cells + [""] * (width - len(cells))


def numbers(table: pd.DataFrame, columns: Sequence[str], path: str | Path) -> FloatArray:
    """Those columns as finite numbers, one row a line. Decimal commas are understood."""
    names = list(columns)
    reader = NumberReader(path, names, table.attrs.get("separator", ","))
    cells = table[names].to_numpy().tolist()
    rows = [reader.read(line, row) for line, row in zip(table.index, cells, strict=True)]
    reader.finish()
    return np.array(rows, dtype=np.float64).reshape(len(table), len(names))


def whole_numbers(table: pd.DataFrame, column: str, path: str | Path) -> IntArray:
    values = []
    for line, cell in table[column].items():
        whole = re.fullmatch(r"([+-]?\d{1,18})([.,]0{0,2})?", cell)
        if whole is None:
            raise ValueError(f"{path}, line {line}: {column} must be a whole number, not {cell!r}")
        values.append(int(whole[1]))
    return np.array(values, dtype=np.int64)


def protected(text: str) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    return f"'{text}" if _FORMULA.match(text) and not is_number(text) else text


def unprotected(cell: str) -> str:
    return cell[1:] if _PROTECTED.match(cell) else cell


def write_table(path: Path, names: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write the whole file or nothing: tabs if it is named .tsv, else commas."""
    separator = "\t" if path.suffix.lower() == ".tsv" else ","
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=separator, lineterminator="\n")
        writer.writerow(names)
        writer.writerows(rows)
