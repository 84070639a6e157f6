"""A links file that grows by one answer at a time, in the layout that it already has."""

import csv
import os
from collections.abc import Sequence
from io import StringIO
from pathlib import Path

from pairclust.constraints.links import Constraints
from pairclust.files.links import COLUMNS, constraints_of, link_table
from pairclust.files.tables import first_rows, protected, write_table


class AnswerFile:
    def __init__(self, path: Path, ids: Sequence[str]) -> None:
        if not path.exists() or not first_rows(path, ","):
            write_table(path, COLUMNS, [])
        table = link_table(path)
        self.links: Constraints = constraints_of(table, ids, path)
        """The pairs that the file held when it was opened."""
        self._path, self._ids = path, ids
        self._columns, self._separator = list(table.columns), table.attrs["separator"]
        self._added: list[bytes] = []

    def add(self, a: int, b: int, same: bool) -> None:
        """The answer is on the disk when this returns."""
        values = protected(self._ids[a]), protected(self._ids[b]), "must" if same else "cannot"
        cells, text = dict(zip(COLUMNS, values, strict=True)), StringIO()
        writer = csv.writer(text, delimiter=self._separator, lineterminator="\n")
        writer.writerow(cells.get(column, "") for column in self._columns)
        with self._path.open("r+b") as file:
            file.seek(-1, os.SEEK_END)
            line = (b"" if file.read() in b"\r\n" else b"\n") + text.getvalue().encode()
            file.write(line)
            file.flush()
            os.fsync(file.fileno())
        self._added.append(line)

    def take_back(self) -> None:
        """Remove the last answer that ``add`` wrote."""
        content, line = self._path.read_bytes(), self._added.pop()
        if not content.endswith(line):
            raise ValueError(f"{self._path} was changed by another program; undo the answer there")
        os.truncate(self._path, len(content) - len(line))
