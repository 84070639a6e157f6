"""What a workflow script does around its work."""

import pickle
import sys
import time
import traceback
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any


@contextmanager
def logged(job: Any) -> Iterator[None]:
    """Send the job's output to its log. Warnings and bad input reach the terminal too, briefly."""
    started = time.perf_counter()
    with (
        Path(job.log[0]).open("w", encoding="utf-8", buffering=1) as log,
        redirect_stdout(log),
        warnings.catch_warnings(record=True) as caught,
    ):
        try:
            yield
        except Exception as error:
            traceback.print_exc(file=log)
            if isinstance(error, ValueError | OSError):
                raise SystemExit(f"error: {error}") from None
            raise
        finally:
            for message in dict.fromkeys(str(warning.message) for warning in caught):
                for stream in (log, sys.stderr):
                    print(f"warning: {message}", file=stream)
            print(f"{job.rule}: {time.perf_counter() - started:.1f} s")


def stored(paths: Iterable[str]) -> dict[Any, Any]:
    """The entries of the dictionaries that earlier jobs pickled into these files."""
    return {key: value for path in paths for key, value in load(path).items()}


def load(path: str) -> Any:
    return pickle.loads(Path(path).read_bytes())


def store(value: Any, path: str) -> None:
    Path(path).write_bytes(pickle.dumps(value))
