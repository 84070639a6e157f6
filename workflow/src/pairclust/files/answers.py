"""The files to which ``ask`` saves each reply: a links file, and a labels file."""

import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from pairclust.files.labels import Labels, read_labels
from pairclust.files.links import COLUMNS, link_table, listed_links
from pairclust.files.tables import protected, write_table
from pairclust.files.writing import STANDARD_STREAM, csv_line, replacing

_BLANK = b" \t\r\n,\xef\xbb\xbf"


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep the file, which need not exist yet, for this process alone."""
    if path == STANDARD_STREAM or (path.exists() and not path.is_file()):
        raise ValueError(f"the answers need a file that can be read back, which {path} is not")
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(target.with_name(f".{target.name}.lock")).acquire(blocking=False)
    except Timeout:
        raise ValueError(f"another pairclust ask is adding to {path}; quit that first") from None
    with lock:
        yield


class AnswerFile:
    """A links file that grows by one line an answer, in the layout that it already has."""

    def __init__(self, path: Path, ids: Sequence[str], who: str | None = None) -> None:
        if not _content(path):
            write_table(path, [*COLUMNS, "who"] if who else COLUMNS, [])
        self._table = table = link_table(path)
        if (form := table.attrs["format"]) != "text":
            raise ValueError(f"answers cannot be added to {path} ({form}); save it as 'CSV UTF-8'")
        if who and "who" not in table:
            raise ValueError(
                f"{path} has no column who; add it, or name a new file in one more --links"
            )
        self.path, self._ids, self._who = path, ids, who or ""
        self._added: list[bytes] = []

    def __len__(self) -> int:
        """The number of answers added since the file was opened."""
        return len(self._added)

    def add(self, a: int, b: int, same: bool) -> None:
        """The whole answer is on the disk if this returns, and none of it if this raises."""
        kind = "must" if same else "cannot"
        cells = {"a": self._ids[a], "b": self._ids[b], "relation": kind, "who": self._who}
        row = (protected(cells.get(name, "")) for name in self._table.columns)
        line = csv_line(row, self._table.attrs["separator"]).encode()
        with self.path.open("r+b", buffering=0) as file:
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
                    error.filename = str(self.path)
                raise
        self._added.append(line)

    def take_back(self) -> None:
        """Remove the last answer that ``add`` wrote."""
        content = self.path.read_bytes()
        if not content.endswith(self._added[-1]):
            raise ValueError(f"{self.path} was changed by another program; undo the answer there")
        os.truncate(self.path, len(content) - len(self._added.pop()))

    def _check_last(self, a: int, b: int, kind: str) -> None:
        """The reader takes more layouts than can be written, so the first answer is read back."""
        expected = [*listed_links(self._table, self._ids, self.path), (a, b, kind)]
        with suppress(ValueError), warnings.catch_warnings(action="ignore"):
            if listed_links(link_table(self.path), self._ids, self.path) == expected:
                return
        raise ValueError(
            f"an answer added to {self.path} would not be read back, so the file is unchanged; "
            "save it as 'CSV UTF-8' with the header a,b,relation"
        )


class LabelFile:
    """A file of just ``id,label``, written whole after each change."""

    def __init__(self, path: Path, ids: Sequence[str]) -> None:
        if not _content(path):
            path.write_bytes(b"id,label\n")
        self.path, self._ids, self._seen = path, ids, _content(path)
        if self._seen.splitlines()[0].lower() != b"id,label":
            raise ValueError(
                f"the page rewrites {path}, so it must be a CSV file of just id,label; "
                "give --labels a copy with those two columns"
            )

    def save(self, labels: Labels) -> None:
        if _content(self.path) != self._seen:
            raise ValueError(f"{self.path} was changed by another program; start ask again")
        rows = [map(protected, (a, b)) for a, b in zip(self._ids, labels, strict=True) if b]
        with replacing(self.path) as scratch, warnings.catch_warnings(action="ignore"):
            scratch.write_bytes("".join(map(csv_line, [("id", "label"), *rows])).encode())
            for name, read in zip(labels, read_labels(scratch, self._ids), strict=True):
                if name != read:
                    reading = repr(read) if read else "no label"
                    raise ValueError(f"{name!r} would be read as {reading}; choose another name")
        self._seen = _content(self.path)


def _content(path: Path) -> bytes:
    return path.read_bytes().strip(_BLANK) if path.exists() else b""
