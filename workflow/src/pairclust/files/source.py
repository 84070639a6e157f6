"""A user's file, read once, since a pipe cannot be read twice."""

import csv
import gzip
import io
import mimetypes
import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes
from scipy import sparse

from pairclust.files.writing import STANDARD_STREAM, csv_lines

Row = tuple[int, list[str]]
"""A line number and its stripped cells."""

HEAD_ROWS = 60
# A comma may be a decimal mark, so the other separators go before it.
_SEPARATORS = ("\t", ";", "|", ",", " ")
_SIGNATURES = {
    "gzip": rb"\x1f\x8b",
    "npy": rb"\x93NUMPY",
    "npz": rb"PK\x03\x04.{26,300}\.npy",
    "xlsx": rb"PK\x03\x04.*xl/workbook\.xml",
    "xls": rb"\xd0\xcf\x11\xe0",
    "parquet": rb"PAR1\x15",
    "text": rb"",
}
_ENGINES = {"xlsx": "openpyxl", "xls": "python_calamine", "parquet": "pyarrow"}
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
"""The first that fits is taken. Others cannot be told from the last in a few names."""
_SPARE_COLUMNS = 4
"""Read beyond the header, where cells must be empty."""


class Source:
    def __init__(self, path: str | Path) -> None:
        piped = Path(path) == STANDARD_STREAM
        self.name = "standard input" if piped else str(path)
        self.data = sys.stdin.buffer.read() if piped else Path(path).read_bytes()
        self.format = next(
            f for f, start in _SIGNATURES.items() if re.match(start, self.data, re.S)
        )
        self.separators = (",",) if self.format in _ENGINES else _SEPARATORS
        self.encoding = _ENCODINGS[0]
        self._limit = max(100 * len(self.data), 50_000_000)

    def __str__(self) -> str:
        return self.name

    @cached_property
    def text(self) -> bytes:
        """The table as delimited text in UTF-8, whatever it was saved as."""
        if self.format == "parquet":
            return self.unpacked().to_csv(index=False, lineterminator="\r\n").encode()
        data = self.data if self.format == "text" else self.unpacked()
        fits = from_bytes(data, cp_isolation=_ENCODINGS, threshold=np.inf)
        fit = min(fits, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
        if fit is None or "\0" in str(fit):
            kind = mimetypes.guess_type(self.name)[0] or "binary data"
            fix = "name its folder" if kind.startswith("image") else "save it as CSV or .xlsx"
            raise ValueError(f"{self} ({kind}) is damaged or no table; {fix}")
        self.encoding = fit.encoding
        return str(fit).encode()

    def unpacked(self) -> Any:
        """A Parquet file's data frame, an array, or the text of a workbook or a gzip file."""
        require_engine(self.format, self)
        file = io.BytesIO(self.data)
        try:
            if self.format == "parquet":
                frame = pd.read_parquet(file)
                if frame.index.name is None and frame.index.equals(pd.RangeIndex(len(frame))):
                    return frame
                names = [name or "" for name in frame.index.names]
                return frame.reset_index(names=names, allow_duplicates=True)
            if self.format == "gzip":
                self._check_size(len(text := gzip.GzipFile(fileobj=file).read(self._limit + 1)))
                return text
            if self.format in _ENGINES:
                cells = (
                    [str(c).strip() * (c is not None) for c in row] for row in self._sheet(file)
                )
                return "".join(csv_lines(map(trimmed, cells))).rstrip("\n").encode()
            return _array(file)
        except Exception as error:  # Each library has errors of its own for a damaged file.
            raise ValueError(f"{self} cannot be read as {self.format}: {error}") from None

    def _sheet(self, file: io.BytesIO) -> Any:
        """Row by row: a data frame would span the sheet as far as any stray cell."""
        if self.format == "xlsx":
            self._check_size(sum(member.file_size for member in ZipFile(file).infolist()))
        book = pd.ExcelFile(file, engine=_ENGINES[self.format].removeprefix("python_"))
        first, *others = book.sheet_names
        if others:
            warnings.warn(f"{self}: only the first sheet, {first!r}, is read", stacklevel=2)
        if self.format == "xls":
            return pd.read_excel(book, header=None, dtype=object, na_filter=False).to_numpy()
        book.book[first].reset_dimensions()
        return book.book[first].values

    def _check_size(self, size: int) -> None:
        if size > self._limit:
            raise ValueError("it unpacks to over 50 MB and 100 times its size; pass plain CSV")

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


def _array(file: io.BytesIO) -> Any:
    arrays = np.load(file)
    if isinstance(arrays, np.ndarray) or len(arrays) == 1:
        return arrays if isinstance(arrays, np.ndarray) else arrays[arrays.files[0]]
    if "format" not in arrays:
        raise ValueError(f"it holds several ({', '.join(arrays)}); save the features alone")
    return sparse.csr_array(sparse.load_npz(io.BytesIO(file.getvalue())))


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
