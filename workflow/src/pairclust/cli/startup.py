"""Shortcuts for a process that runs one command: on a small table, imports take the time."""

import atexit
import gc
import sys
from importlib import import_module
from types import ModuleType
from typing import Any

_STATS = "scipy.stats"


def collect_garbage_seldom() -> None:
    """Scanning the libraries' objects costs 0.4 s a run."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def import_sklearn() -> None:
    """Without scipy.stats, which it imports but seldom uses. SciPy loads that on first use."""
    stand_in = sys.modules.setdefault(_STATS, _Deferred(_STATS))
    try:
        import_module("sklearn.base")
    finally:
        if isinstance(stand_in, _Deferred):
            stand_in.withdraw()


class _Deferred(ModuleType):
    def __getattr__(self, name: str) -> Any:
        self.withdraw()
        return getattr(import_module(_STATS), name)

    def withdraw(self) -> None:
        if sys.modules.get(_STATS) is self:
            del sys.modules[_STATS]
