"""Time and memory of a function in a process of its own, and the page that reports them."""

import pickle
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import psutil

from pairclust.papers.common.markup import markdown_table

_SAMPLING_SECONDS = 0.05
HARDWARE = (
    f"Measured by `snakemake benchmark` on {psutil.cpu_count()} {platform.machine()} cores and "
    f"{psutil.virtual_memory().total / 2**30:.0f} GiB, under {platform.system()} and "
    f"Python {platform.python_version()}."
)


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


def benchmark_page(
    title: str,
    method: str,
    table: pd.DataFrame,
    targets: Sequence[tuple[str, bool]] = (),
    size: float = 1,
) -> str:
    """Markdown: how it was measured, on what, the table, and whether each target is met."""
    parts = [f"# {title}", method, HARDWARE, shown_table(table).rstrip()]
    if size < 1:
        parts.append(f"This run was at {size:g} of the full size, so it tests no target.")
    elif targets:
        parts.append(targets_table(targets).rstrip())
    return "\n\n".join(parts) + "\n"


def targets_table(targets: Sequence[tuple[str, bool]]) -> str:
    rows = [(text, "met" if met else "missed") for text, met in targets]
    return markdown_table(pd.DataFrame(rows, columns=["target", "outcome"]))


def shown_table(table: pd.DataFrame, decimals: int | None = None) -> str:
    """Numbers have three significant digits, or so many decimals."""
    named = table.rename(columns={"peak_mb": "peak MB"})
    return markdown_table(named.map(_shown, decimals=decimals))


def _shown(cell: Any, decimals: int | None) -> Any:
    if isinstance(cell, int):
        return f"{cell:,}"
    if not isinstance(cell, float) or pd.isna(cell):
        return cell
    if decimals is not None:
        return f"{cell:z.{decimals}f}"
    return f"{cell:,.0f}" if abs(cell) >= 100 else f"{cell:.3g}"


def _answer(exchange: Path) -> None:
    function, arguments = pickle.loads(exchange.read_bytes())
    started = time.perf_counter()
    value = function(*arguments)
    exchange.write_bytes(pickle.dumps((value, time.perf_counter() - started)))


if __name__ == "__main__":
    _answer(Path(sys.argv[1]))
