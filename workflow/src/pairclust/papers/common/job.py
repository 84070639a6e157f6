"""What a workflow script does around its work."""

import gc
import pickle
import sys
import time
import traceback
import warnings
from collections.abc import Iterable, Mapping
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, TypeAlias

# Snakemake's object, with the rule's input, output, params and wildcards.
Job: TypeAlias = Any


def run(script: Mapping[str, Any]) -> None:
    """Call the function that is named like the job's rule, among a script's ``globals()``.

    What it prints goes to the job's log. Warnings and bad input reach the terminal too, briefly.
    """
    job = script["snakemake"]
    gc.freeze()  # Else the collector goes through all that was imported, and again at the exit.
    started = time.perf_counter()
    with (
        Path(job.log[0]).open("w", encoding="utf-8", buffering=1) as log,
        redirect_stdout(log),
        warnings.catch_warnings(record=True) as caught,
    ):
        try:
            script[job.rule](job)
        except Exception as error:
            traceback.print_exc(file=log)
            if isinstance(error, ValueError | OSError):
                raise SystemExit(f"error: {error}") from None
            raise
        finally:
            for message in dict.fromkeys(str(warning.message) for warning in caught):
                for stream in (log, sys.stderr):
                    print(f"warning: {message}", file=stream)
            seconds = time.perf_counter() - started
            print(f"{job.rule}: {seconds:.1f} s, {time.process_time():.1f} s CPU")


def stored(paths: Iterable[str]) -> dict[Any, Any]:
    """The entries of the dictionaries that earlier jobs pickled into these files."""
    return {key: value for path in paths for key, value in load(path).items()}


def load(path: str) -> Any:
    return pickle.loads(Path(path).read_bytes())


def store(value: Any, path: str) -> None:
    Path(path).write_bytes(pickle.dumps(value))
