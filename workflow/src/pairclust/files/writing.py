"""Writing that leaves either the whole file or the old one."""

import csv
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

STANDARD_STREAM = Path("-")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path, whose contents become those of ``path`` if the block succeeds.

    A symbolic link is written through. A pipe, a device or ``-`` gets the contents at the end.
    """
    if is_standard_output(path) or (path.exists() and not path.is_file() and not path.is_dir()):
        with TemporaryDirectory() as folder:
            yield Path(folder, path.name)
            _pour(Path(folder, path.name), path)
        return
    target = Path(os.path.realpath(path))
    with suppress(FileNotFoundError):
        target.stat()  # Refuses a loop of links.
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".partial-{os.getpid()}-{path.name}")
    try:
        yield scratch
        with scratch.open("r+b") as file:
            os.fsync(file.fileno())
        if target.is_file():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    except OSError as error:
        if error.errno and error.filename in (None, str(scratch)):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        scratch.unlink(missing_ok=True)


def is_standard_output(path: Path) -> bool:
    try:
        return path == STANDARD_STREAM or os.path.samestat(path.stat(), os.fstat(1))
    except OSError:
        return False


def csv_line(cells: Iterable[object], separator: str = ",") -> str:
    return next(csv_lines([cells], separator))


def csv_lines(rows: Iterable[Iterable[object]], separator: str = ",") -> Iterator[str]:
    # The writer quotes only the line ends that it uses itself, so it is told to use both.
    writer = csv.writer(SimpleNamespace(write=str), delimiter=separator, lineterminator="\r\n")
    return (writer.writerow(row)[:-2] + "\n" for row in rows)


def _pour(scratch: Path, stream: Path) -> None:
    sys.stdout.flush()
    to_output = is_standard_output(stream)
    with (
        scratch.open("rb") as source,
        open(1 if to_output else stream, "wb", closefd=not to_output) as sink,
    ):
        shutil.copyfileobj(source, sink)
