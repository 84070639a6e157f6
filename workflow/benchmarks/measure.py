"""Time and memory of a function in a process of its own."""

import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

_SAMPLING_SECONDS = 0.05


class Measured(NamedTuple):
    value: Any
    seconds: float
    """Wall time of the call alone."""
    peak_mb: float
    """Resident memory of the process and its children, the interpreter included."""


def isolated(function: Callable[..., Any], *arguments: Any) -> Measured:
    """Call a module-level function in a fresh interpreter."""
    with tempfile.TemporaryDirectory() as folder:
        exchange = Path(folder, "exchange.pickle")
        exchange.write_bytes(pickle.dumps((function, arguments)))
        peak = 0
        with subprocess.Popen([sys.executable, "-m", __name__, exchange]) as child:
            watched = psutil.Process(child.pid)
            while child.poll() is None:
                with suppress(psutil.Error):
                    family = [watched, *watched.children(recursive=True)]
                    peak = max(peak, sum(member.memory_info().rss for member in family))
                time.sleep(_SAMPLING_SECONDS)
        if child.returncode:
            raise RuntimeError(f"{function.__name__} ended with the code {child.returncode}")
        value, seconds = pickle.loads(exchange.read_bytes())
    return Measured(value, seconds, peak / 1e6)


def _answer(exchange: Path) -> None:
    function, arguments = pickle.loads(exchange.read_bytes())
    started = time.perf_counter()
    value = function(*arguments)
    exchange.write_bytes(pickle.dumps((value, time.perf_counter() - started)))


if __name__ == "__main__":
    _answer(Path(sys.argv[1]))
