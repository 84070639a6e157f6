"""Small tables with named columns, in and out."""

import gzip
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from pairclust.core.names import find_name
from pairclust.core.types import IntArray
from pairclust.files.number_cells import is_number
from pairclust.files.source import Row, Source, require_engine, trimmed
from pairclust.files.writing import csv_lines, replacing

_NUMBERING = ("id", "no", "nr", "num", "number", "idx", "index")
_FORMULA = re.compile(r"'*[=+\-@]")
_PROTECTED = re.compile(r"'+[=+\-@]")


def read_rows(path: str | Path, separator: str) -> Iterator[Row]:
    """The rows that hold anything, without their trailing empty cells."""
    return ((line, trimmed(cells)) for line, cells in Source(path).rows(separator))


def read_table(
    path: str | Path, required: Sequence[str], optional: Sequence[str] = ()
) -> pd.DataFrame:
    """Every column as stripped text, under lower-case names, indexed by line number.

    Titles above the header and empty rows are passed over. An optional column is in the result
    only if it is in the file. A column such as ``frame_id`` stands in for a missing ``frame``.
    """
    source = Source(path)
    for separator in source.separators:
        for line, cells in source.head(separator):
            names = renamed(trimmed(cells), {name: [name] for name in (*required, *optional)})
            if set(required) <= set(names):
                return table_below(source, separator, line, names, (*required, *optional))
    raise no_header(source, required)


def renamed(header: Sequence[str], spellings: dict[str, list[str]]) -> list[str]:
    """The header in lower case, with each key in place of the first of its spellings found."""
    names = [cell.lower() for cell in header]
    for wanted, words in spellings.items():
        free = [name for name in names if name and (name == wanted or name not in spellings)]
        numbered = (f"{word} {end}" for word in words for end in _NUMBERING)
        found = (find_name(word, free) for word in chain(words, numbered))
        if name := next(filter(None, found), None):
            names = [wanted if other == name else other for other in names]
    return names


def no_header(source: Source, required: Sequence[str]) -> ValueError:
    first = next(iter(source.head(",")), None)
    found = f"its first line is {','.join(first[1])[:80]!r}" if first else "it is empty"
    return ValueError(f"{source} needs a header with the columns {', '.join(required)}; {found}")


def table_below(
    source: Source, separator: str, header_line: int, names: Sequence[str], used: Sequence[str] = ()
) -> pd.DataFrame:
    for name in (name for name in used if names.count(name) > 1):
        raise ValueError(f"{source}, line {header_line}: two columns are called {name!r}")
    body = [trimmed(cells) for line, cells in source.head(separator) if line > header_line]
    firsts = {cells[0] for cells in body if len(cells) == len(names) + 1 and cells[0].isdecimal()}
    if header_line and separator in " \t" and 0 < len(firsts) == len(body):  # R's write.table
        warnings.warn(
            f"{source}, line {header_line} lacks a name, so the first column is taken as row names",
            stacklevel=2,
        )
        names = ["", *names]
    table = as_text(source.table(separator, header_line, len(names), dtype=object))
    table = table.set_axis(list(names), axis=1).rename_axis("line")
    form = source.format if source.encoding == "utf_8" else source.encoding
    table.attrs = {"separator": separator, "format": form}
    return table


def as_text(table: pd.DataFrame) -> pd.DataFrame:
    """Each cell stripped, and empty where it is missing."""
    cells = table.astype(object).where(table.notna(), "").to_numpy()
    cleaned = np.frompyfunc(lambda cell: unprotected(str(cell).strip()), 1, 1)(cells)
    return pd.DataFrame(cleaned, table.index, table.columns, dtype=object)


def warn_of_unused(table: pd.DataFrame, used: Sequence[str], path: object) -> None:
    if unused := [repr(name) for name in table if name and name not in used]:
        warnings.warn(
            f"{path}: no use is made of {', '.join(unused)}; pairclust reads {', '.join(used)}",
            stacklevel=2,
        )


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


def check_writable(path: Path) -> None:
    require_engine(path.suffix.lower()[1:], path)


def write_table(path: Path, names: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write the whole file or nothing, as its name says: .tsv, .gz, .xlsx, .parquet, else CSV."""
    check_writable(path)
    name = path.name.lower()
    with replacing(path) as scratch, scratch.open("wb") as file:
        if name.endswith(".parquet"):
            plain = ([unprotected(c) if isinstance(c, str) else c for c in row] for row in rows)
            pd.DataFrame(plain, columns=list(names)).to_parquet(file, index=False)
        elif name.endswith(".xlsx"):
            table = pd.DataFrame(rows, columns=list(names))
            for cell in (c for c in table.to_numpy().flat if re.search("[\0-\b\v-\x1f]", str(c))):
                raise ValueError(f"{path}: a workbook cannot hold {cell!r}; write a CSV file")
            with pd.ExcelWriter(file, engine="openpyxl") as book:
                table.to_excel(book, index=False)
                for cell in chain(*book.book.active.rows):
                    if isinstance(cell.value, str):
                        cell.data_type = "s"  # Else #N/A would be an error value.
        else:
            separator = "\t" if name.endswith((".tsv", ".tsv.gz")) else ","
            with gzip.GzipFile("", "wb", 6, file, 0) if name.endswith(".gz") else file as sink:
                sink.writelines(map(str.encode, csv_lines(chain([names], rows), separator)))
