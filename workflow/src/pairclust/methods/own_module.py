"""A user's module, which is installed, on ``PYTHONPATH`` or in the current folder."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from filecmp import cmp
from importlib import import_module, invalidate_caches
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType

from pairclust.core.sources import with_imports


class OwnModule:
    def __init__(self, name: str) -> None:
        self.name = name
        self._local: dict[str, ModuleType] = {}

    @contextmanager
    def importable(self) -> Iterator[None]:
        """Search the current folder too, last; what it gave is known only inside such a block."""
        if "" in sys.path:
            yield
            return
        before = set(sys.modules)
        sys.path.append("")
        sys.modules.update(self._local)
        try:
            yield
        finally:
            sys.path.remove("")
            new = sys.modules.keys() - before
            tops = {name for name in new if "." not in name and _is_only_here(name)}
            self._local = {name: sys.modules.pop(name) for name in new if _top(name) in tops}

    def load(self) -> ModuleType:
        invalidate_caches()
        top = _top(self.name)
        with self.importable():
            try:
                here = PathFinder.find_spec(top, [""])
                found = getattr(import_module(top), "__file__", None)
                if here and here.origin and not (found and cmp(here.origin, found, shallow=False)):
                    raise ImportError(f"{found or 'Python'} hides {here.origin}; rename the latter")
                return import_module(self.name)
            except Exception as error:
                missing = error.name if isinstance(error, ModuleNotFoundError) else None
                if missing and f"{self.name}.".startswith(f"{missing}."):
                    raise ValueError(
                        f"there is no module {self.name!r}: it must be installed, on PYTHONPATH "
                        "or in the current folder"
                    ) from None
                cause = f"{type(error).__name__}: {error}"
                raise ValueError(f"importing {self.name} failed with {cause}") from error

    def source_files(self) -> list[str]:
        """Its file and, unless it is installed, those beside it that it imports."""
        module = self.load()
        if not module.__file__:
            return []
        file = Path(module.__file__)
        root = file.parents[self.name.count(".") + hasattr(module, "__path__")]
        installed = root.name in ("site-packages", "dist-packages")
        return list(map(str, [file] if installed else with_imports([file], root)))


def _top(name: str) -> str:
    return name.partition(".")[0]


def _is_only_here(top: str) -> bool:
    here, elsewhere = PathFinder.find_spec(top, [""]), PathFinder.find_spec(top)
    return here is not None and (elsewhere is None or (bool(here.origin) and not elsewhere.origin))
