"""Parallel work whose result does not depend on the number of threads.

BLAS and OpenMP split their sums by thread count, which moves the last bits and, through them,
labels. So they are held to one thread, and the work is cut into fixed pieces for a pool instead.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import TypeVar

from joblib import cpu_count
from threadpoolctl import ThreadpoolController

from pairclust.core.progress import progress

Item = TypeVar("Item")
Result = TypeVar("Result")


@cache
def _controller() -> ThreadpoolController:
    import_module("sklearn.cluster")  # The controller sees only the libraries loaded so far.
    return ThreadpoolController()


@contextmanager
def serial_libraries() -> Iterator[None]:
    """Hold BLAS and OpenMP to one thread inside the block."""
    with _controller().limit(limits=1):
        yield


def thread_count(n_jobs: int | None = None) -> int:
    """``n_jobs`` if positive, else ``OMP_NUM_THREADS`` (Snakemake sets it), else every core."""
    if n_jobs is not None and n_jobs > 0:
        return n_jobs
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, int(limit)) if limit.isdigit() else cpu_count()


def parallel_map(
    function: Callable[[Item], Result],
    items: Sequence[Item],
    *,
    n_jobs: int | None = None,
    description: str | None = None,
) -> list[Result]:
    """Map over threads, in order. ``function`` should release the GIL (Numba: ``nogil=True``)."""
    workers = min(thread_count(n_jobs), len(items))
    with serial_libraries():
        if workers <= 1:
            return list(progress(map(function, items), description, len(items)))
        pool = ThreadPoolExecutor(workers, initializer=lambda: _controller().limit(limits=1))
        try:
            return list(progress(pool.map(function, items), description, len(items)))
        finally:
            pool.shutdown(cancel_futures=True)


def row_blocks(n_rows: int, size: int) -> list[slice]:
    """Consecutive slices of at most ``size`` rows."""
    return [slice(start, min(start + size, n_rows)) for start in range(0, n_rows, size)]
