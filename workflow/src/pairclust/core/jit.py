"""Numba's compiler, with its cache wherever that can be written."""

from collections.abc import Callable
from typing import Any

from numba import njit


def compiled(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """Compile on first use, and release the GIL. ``options`` go to ``njit``.

    The cache notices edits only in a function's own file, so functions that call each other
    share one.
    """
    try:
        return njit(function, cache=True, nogil=True, **options)
    except RuntimeError:  # Neither the install nor the home folder can be written to.
        return njit(function, nogil=True, **options)
