"""A user's module, which is installed, on ``PYTHONPATH`` or in the current folder."""

import ast
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module, invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import resolve_name
from types import ModuleType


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
                here = _spec(top, "")
                found = getattr(import_module(top), "__file__", None)
                if here and here.origin and not _same_source(here, found):
                    raise ImportError(f"{found or 'Python'} hides {here.origin}; rename the latter")
                return import_module(self.name)
            except Exception as error:
                missing = error.name if isinstance(error, ModuleNotFoundError) else None
                if missing and f"{self.name}.".startswith(f"{missing}."):
                    raise ValueError(
                        f"there is no module {self.name!r}: it must be installed, on PYTHONPATH "
                        "or in the current folder"
                    ) from None
                problem = f"{type(error).__name__}: {error}"
                raise ValueError(f"importing {self.name} failed with {problem}") from error

    def source_files(self) -> list[str]:
        """Its file and, unless it is installed, those beside it that it imports."""
        file = self.load().__file__
        roots = [root for root in (*sys.path, "") if _origin(self.name, root) == file]
        if not roots or roots[0].endswith(("site-packages", "dist-packages")):
            return [file] if file else []
        files, seen, waiting = set(), set(), [self.name]
        while waiting:
            name = waiting.pop()
            if name and name not in seen and (spec := _spec(name, roots[0])) and spec.origin:
                seen.add(name)
                files.add(spec.origin)
                waiting += [name.rpartition(".")[0], *_imported_by(spec)]
        return sorted(files)


def _top(name: str) -> str:
    return name.partition(".")[0]


def _is_only_here(top: str) -> bool:
    here, elsewhere = _spec(top, ""), PathFinder.find_spec(top)
    return here is not None and (elsewhere is None or (bool(here.origin) and not elsewhere.origin))


def _same_source(spec: ModuleSpec, file: str | None) -> bool:
    loader = SourceFileLoader(spec.name, str(spec.origin))
    return file is not None and loader.get_data(file) == loader.get_data(loader.path)


def _origin(name: str, root: str) -> str | None:
    return spec.origin if (spec := _spec(name, root)) else None


def _spec(name: str, root: str) -> ModuleSpec | None:
    """Where a module lies under ``root``, found without running anything."""
    folders, spec = [root], None
    for part in name.split("."):
        if (spec := PathFinder.find_spec(part, folders)) is None:
            return None
        folders = list(spec.submodule_search_locations or ())
    if spec:
        spec.name = name
    return spec


def _imported_by(spec: ModuleSpec) -> Iterator[str]:
    if not isinstance(spec.loader, SourceFileLoader):
        return
    for node in ast.walk(ast.parse(spec.loader.get_data(spec.loader.path))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (spec.parent or not node.level):
            module = resolve_name("." * node.level + (node.module or ""), spec.parent)
            yield from (module, *(f"{module}.{alias.name}" for alias in node.names))
