"""A user's file, read once, since a pipe cannot be read twice."""

import csv
import gzip
import io
import re
import sys
import warnings
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pairclust.files.writing import STANDARD_STREAM

Row = tuple[int, list[str]]
"""A line number and its stripped cells."""

HEAD_ROWS = 60
# A comma may be a decimal mark, so the other separators go before it.
_SEPARATORS = ("\t", ";", "|", ",", " ")
_SIGNATURES = {b"\x1f\x8b": "gzip", b"\x93NUMPY": "npy", b"PAR1\x15": "parquet", b"PK\3\4": "xlsx"}
_ENGINES = {"xlsx": "openpyxl", "parquet": "pyarrow"}
_SPARE_COLUMNS = 4
"""Read beyond the header, where cells must be empty."""


class Source:
    def __init__(self, path: str | Path) -> None:
        piped = Path(path) == STANDARD_STREAM
        self.name = "standard input" if piped else str(path)
        self.data = sys.stdin.buffer.read() if piped else Path(path).read_bytes()
        self.format = next((f for s, f in _SIGNATURES.items() if self.data.startswith(s)), "text")
        if self.format == "xlsx" and b".npy" in self.data[:300]:  # Both are ZIP archives.
            self.format = "npz"
        elif self.format == "xlsx" and b"xl/workbook" not in self.data:
            raise ValueError(f"{self} is a ZIP archive but no whole .xlsx file; pass a CSV file")
        self.separators = (",",) if self.format in _ENGINES else _SEPARATORS

    def __str__(self) -> str:
        return self.name

    @cached_property
    def text(self) -> bytes:
        """The table as delimited text, whatever it was saved as."""
        if self.format in _ENGINES:
            named = self.format == "parquet"
            return self.frame().to_csv(index=False, header=named, lineterminator="\r\n").encode()
        try:
            text = gzip.decompress(self.data) if self.format == "gzip" else self.data
            text.decode()
        except UnicodeDecodeError:
            raise ValueError(f"{self} is not UTF-8 text; save it as 'CSV UTF-8'") from None
        except (OSError, EOFError, zlib.error) as error:
            raise ValueError(f"{self} is a damaged gzip file: {error}") from None
        return text.removeprefix(BOM_UTF8)

    def frame(self) -> pd.DataFrame:
        """A Parquet file's columns, its saved index first, or the cells of a workbook's sheet."""
        require_engine(self.format, self)
        try:
            if self.format == "parquet":
                frame = pd.read_parquet(io.BytesIO(self.data))
                if frame.index.name is None and frame.index.equals(pd.RangeIndex(len(frame))):
                    return frame
                names = [name or "" for name in frame.index.names]
                return frame.reset_index(names=names, allow_duplicates=True)
            with pd.ExcelFile(io.BytesIO(self.data), engine="openpyxl") as book:
                sheets = book.sheet_names
                frame = pd.read_excel(book, header=None, dtype=object, na_filter=False)
        except Exception as error:  # Each engine has errors of its own for a damaged file.
            raise ValueError(f"{self} cannot be read as .{self.format}: {error}") from None
        if sheets[1:]:
            warnings.warn(f"{self}: only the first sheet, {sheets[0]!r}, is read", stacklevel=2)
        return frame

    def rows(self, separator: str) -> Iterator[Row]:
        """The rows that hold anything, however many cells each has."""
        lines = io.TextIOWrapper(io.BytesIO(self.text), encoding="utf-8", newline="")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        rows = ((reader.line_num, [cell.strip() for cell in row]) for row in reader)
        return (row for row in rows if any(row[1]))

    def head(self, separator: str) -> list[Row]:
        """The first rows, in which to look for the header, as far as this separator splits them."""
        rows: list[Row] = []
        with suppress(csv.Error):
            rows.extend(islice(self.rows(separator), HEAD_ROWS))
        return rows

    def table(self, separator: str, above: int, width: int, **options: Any) -> pd.DataFrame:
        """The rows that hold anything after line ``above``, by line. An empty cell is NaN."""
        table = self.columns(separator, above, width, range(width + _SPARE_COLUMNS), **options)
        filled = table.notna()
        for column in table.select_dtypes(exclude=["number", "bool"]):
            filled[column] &= table[column].astype(str).str.strip() != ""
        for line in filled.index[filled.iloc[:, width:].any(axis=1)]:
            raise ValueError(
                f"{self}, line {line}: {np.flatnonzero(filled.loc[line])[-1] + 1} cells in a table "
                f"of {width} columns; a cell that holds the separator needs quotes"
            )
        return table.iloc[:, :width][filled.any(axis=1)]

    def columns(
        self, separator: str, above: int, width: int, wanted: Sequence[int], **options: Any
    ) -> pd.DataFrame:
        # The lines are cut off here because skiprows loses a row after old Mac line ends.
        cut = re.match(rb"(?:[^\r\n]*(?:\r\n|\r|\n|\Z)){%d}" % above, self.text)
        header = separator.join(map(str, range(width + _SPARE_COLUMNS))).encode() + b"\r\n"
        try:
            table = pd.read_csv(
                io.BytesIO(header + memoryview(self.text)[cut.end() if cut else 0 :]),
                sep=r"\s+" if separator == " " else separator,
                usecols=wanted,
                index_col=False,
                skipinitialspace=True,
                skip_blank_lines=False,
                keep_default_na=False,
                na_values=[""],
                low_memory=False,
                **options,
            )
        except pd.errors.ParserError as error:
            if row := re.search(r"EOF inside string starting at row (\d+)", str(error)):
                problem = f"line {int(row[1]) + above}: a quote is opened and never closed"
                raise ValueError(f"{self}, {problem}") from None
            raise ValueError(f"{self}: {error}") from None
        return table.rename(columns=int).set_axis(table.index + above + 1)


def require_engine(kind: str, path: object) -> None:
    if kind in _ENGINES and find_spec(_ENGINES[kind]) is None:
        raise ValueError(
            f"{path}: .{kind} files need {_ENGINES[kind]}; install pairclust with its extra "
            "'tables', or use CSV"
        )


def trimmed(cells: list[str]) -> list[str]:
    """Without the empty cells at the end."""
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]
