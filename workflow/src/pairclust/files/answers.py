"""A links file that grows by one answer at a time, in the layout that it already has."""

import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from pairclust.files.links import COLUMNS, link_table, listed_links
from pairclust.files.tables import protected, write_table
from pairclust.files.writing import STANDARD_STREAM, csv_line

_BLANK = b" \t\r\n,\xef\xbb\xbf"


@contextmanager
def answer_file(path: Path, ids: Sequence[str]) -> Iterator["AnswerFile"]:
    """Open the file, or make it, for this process alone."""
    if path == STANDARD_STREAM or (path.exists() and not path.is_file()):
        raise ValueError(f"the answers need a file that can be read back, which {path} is not")
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(target.with_name(f".{target.name}.lock")).acquire(blocking=False)
    except Timeout:
        raise ValueError(f"another pairclust ask is adding to {path}; quit that first") from None
    with lock:
        yield AnswerFile(path, ids)


class AnswerFile:
    def __init__(self, path: Path, ids: Sequence[str]) -> None:
        if not path.exists() or not path.read_bytes().strip(_BLANK):
            write_table(path, COLUMNS, [])
        self.table = table = link_table(path)
        """The pairs that the file held when it was opened."""
        if (form := table.attrs["format"]) != "text":
            raise ValueError(f"answers cannot be added to {path} ({form}); save it as 'CSV UTF-8'")
        self._path, self._ids = path, ids
        self._columns, self._separator = list(table.columns), table.attrs["separator"]
        self._added: list[bytes] = []

    def __len__(self) -> int:
        """The number of answers added since the file was opened."""
        return len(self._added)

    def add(self, a: int, b: int, same: bool) -> None:
        """The whole answer is on the disk if this returns, and none of it if this raises."""
        kind = "must" if same else "cannot"
        names = protected(self._ids[a]), protected(self._ids[b])
        cells = dict(zip(COLUMNS, (*names, kind), strict=True))
        line = csv_line((cells.get(name, "") for name in self._columns), self._separator).encode()
        with self._path.open("r+b", buffering=0) as file:
            end = file.seek(-1, os.SEEK_END) + 1
            line = left = line if file.read() in b"\r\n" else b"\n" + line
            try:
                while left:
                    left = left[file.write(left) :]
                os.fsync(file.fileno())
                if not self._added:
                    self._check_last(a, b, kind)
            except BaseException as error:
                file.truncate(end)
                if isinstance(error, OSError):
                    error.filename = str(self._path)
                raise
        self._added.append(line)

    def take_back(self) -> None:
        """Remove the last answer that ``add`` wrote."""
        content, line = self._path.read_bytes(), self._added.pop()
        if not content.endswith(line):
            raise ValueError(f"{self._path} was changed by another program; undo the answer there")
        os.truncate(self._path, len(content) - len(line))

    def _check_last(self, a: int, b: int, kind: str) -> None:
        """The reader takes more layouts than can be written, so the first answer is read back."""
        expected = [*listed_links(self.table, self._ids, self._path), (a, b, kind)]
        with suppress(ValueError), warnings.catch_warnings(action="ignore"):
            if listed_links(link_table(self._path), self._ids, self._path) == expected:
                return
        raise ValueError(
            f"an answer added to {self._path} would not be read back, so the file is unchanged; "
            "save it as 'CSV UTF-8' with the header a,b,relation"
        )
