"""Long loops: their progress bars, and threads that do not change the result.

BLAS and OpenMP split their sums by thread count, which moves the last bits and, through them,
labels. So they are held to one thread, and the work is cut into fixed pieces for a pool instead.
"""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
_shown = ContextVar("progress_shown", default=False)
_QUIET_SECONDS = 2.0
Result = TypeVar("Result")


@contextmanager
def showing_progress() -> Iterator[None]:
    """Show a bar on standard error for each step inside the block that takes a while."""
    token = _shown.set(True)
    try:
        yield
    finally:
        _shown.reset(token)


def progress(
    items: Iterable[Item], description: str | None, total: int | None = None
) -> Iterable[Item]:
    if description is None or not _shown.get():
        return items
    from tqdm import tqdm

    return tqdm(items, description, total, leave=False, delay=_QUIET_SECONDS, mininterval=1.0)


@lru_cache(maxsize=1)
def _controller(n_modules: int) -> ThreadpoolController:
    """It sees only the libraries loaded so far, so it is made anew after an import."""
    return ThreadpoolController()


@contextmanager
def serial_libraries() -> Iterator[None]:
    """Hold BLAS and OpenMP to one thread inside the block, if they were imported before it."""
    with _controller(len(sys.modules)).limit(limits=1):
        yield


def thread_count(n_jobs: int | None = None) -> int:
    """``n_jobs`` if positive, else ``OMP_NUM_THREADS`` (Snakemake sets it), else every core."""
    if n_jobs is not None and n_jobs > 0:
        return n_jobs
    limit = os.environ.get("OMP_NUM_THREADS", "")
    if limit.isdigit():
        return max(1, int(limit))
    from joblib import cpu_count

    return cpu_count()


def parallel_map(
    function: Callable[[Item], Result],
    items: Sequence[Item],
    *,
    n_jobs: int | None = None,
    description: str | None = None,
) -> list[Result]:
    """Map over threads, in order. ``function`` should release the GIL (Numba: ``nogil=True``)."""
    workers = min(thread_count(n_jobs), len(items)) if len(items) > 1 else 1
    with serial_libraries():
        if workers <= 1:
            return list(progress(map(function, items), description, len(items)))
        libraries = _controller(len(sys.modules))
        pool = ThreadPoolExecutor(workers, initializer=lambda: libraries.limit(limits=1))
        try:
            return list(progress(pool.map(function, items), description, len(items)))
        finally:
            pool.shutdown(cancel_futures=True)


def row_blocks(n_rows: int, size: int) -> list[slice]:
    """Consecutive slices of at most ``size`` rows."""
    return [slice(start, min(start + size, n_rows)) for start in range(0, n_rows, size)]
