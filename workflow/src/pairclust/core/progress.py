"""Progress bars: silent in the library, switched on by the command line."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")

_shown = ContextVar("progress_shown", default=False)
_QUIET_SECONDS = 2.0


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
