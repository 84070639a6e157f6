"""The library files that a piece of code depends on.

Snakemake does not follow imports, so rules list these files as inputs: editing one reruns exactly
the jobs that use it.
"""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from pairclust.core.locations import PACKAGE

_IMPORT = re.compile(r"^\s*from pairclust\.([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)


def module_file(name: str) -> Path:
    """The file of a module or package named as in ``methods.cmvfc``."""
    path = PACKAGE.joinpath(*name.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


def with_imports(files: Iterable[Path]) -> list[Path]:
    """These files and every library file that they import, directly or not."""
    found, waiting = set(), list(files)
    while waiting:
        file = waiting.pop()
        if file not in found:
            found.add(file)
            waiting += _imported_by(file)
    return sorted(found)


@cache
def _imported_by(file: Path) -> list[Path]:
    candidates = []
    for module, names in _IMPORT.findall(file.read_text(encoding="utf-8")):
        candidates += [module, *(f"{module}.{name}" for name in re.findall(r"\w+", names))]
    return [path for path in map(module_file, candidates) if path.is_file()]
