"""A user's file, read once, since a pipe cannot be read twice."""

import csv
import gzip
import io
import sys
import warnings
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from importlib.util import find_spec
from itertools import chain, islice
from pathlib import Path

import pandas as pd

from pairclust.files.writing import STANDARD_STREAM

Row = tuple[int, list[str]]
"""A line number and its stripped cells."""

HEAD_ROWS = 60
# A comma may be a decimal mark, so the other separators go before it.
_SEPARATORS = ("\t", ";", "|", ",", " ")
_SIGNATURES = {b"\x1f\x8b": "gzip", b"\x93NUMPY": "npy", b"PAR1\x15": "parquet", b"PK\3\4": "xlsx"}
_ENGINES = {"xlsx": "openpyxl", "parquet": "pyarrow"}
_END = "\0end"
"""A line put after the last, which only an open quote joins to a row."""


class Source:
    def __init__(self, path: str | Path) -> None:
        piped = Path(path) == STANDARD_STREAM
        self.name = "standard input" if piped else str(path)
        self.data = sys.stdin.buffer.read() if piped else Path(path).read_bytes()
        self.format = next((f for s, f in _SIGNATURES.items() if self.data.startswith(s)), "text")
        if self.format == "xlsx" and b".npy" in self.data[:300]:  # Both are ZIP archives.
            self.format = "npz"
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
        """The rows that hold anything."""
        lines = io.TextIOWrapper(io.BytesIO(self.text), encoding="utf-8", newline="")
        reader = csv.reader(chain(lines, [_END]), delimiter=separator, skipinitialspace=True)
        last = 0
        with self.decoding():
            try:
                for row in reader:
                    if row and row[-1].endswith(_END) and row != [_END]:
                        raise csv.Error("a quote is opened and never closed")
                    cells, last = [cell.strip() for cell in row], reader.line_num
                    if any(cells) and row != [_END]:
                        yield last, cells
            except csv.Error as error:
                raise _Unsplittable(f"{self}, line {last + 1}: {error}") from None

    def head(self, separator: str) -> list[Row]:
        """The first rows, as far as this separator can split them."""
        rows: list[Row] = []
        with suppress(_Unsplittable):
            rows.extend(islice(self.rows(separator), HEAD_ROWS))
        return rows

    @contextmanager
    def decoding(self) -> Iterator[None]:
        try:
            yield
        except UnicodeDecodeError:
            raise ValueError(f"{self} is not UTF-8 text; save it as 'CSV UTF-8'") from None


class _Unsplittable(ValueError):
    pass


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
