"""The library files that a piece of code depends on.

Snakemake does not follow imports, so rules list these files as inputs: editing one reruns exactly
the jobs that use it.
"""

import ast
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pairclust.core.locations import PACKAGE


class _Import(NamedTuple):
    module: Path
    """Without a suffix."""
    name: str
    """What is taken from it: ``*`` for anything."""
    for_types: bool


def module_file(name: str) -> Path:
    """The file of a module or package named as in ``methods.cmvfc``."""
    return _file(PACKAGE.joinpath(*name.split(".")))


def with_imports(files: Iterable[Path]) -> list[Path]:
    """These files and every library file that runs when they do."""
    found, waiting = set(), list(files)
    while waiting:
        file = waiting.pop()
        if file not in found:
            found.add(file)
            waiting += _run_by(file)
    return sorted(found)


@cache
def _run_by(file: Path) -> list[Path]:
    files = [_file(folder) for folder in file.parents if folder.is_relative_to(PACKAGE)]
    for module, name, for_types in _imports(file):
        if not for_types:
            files += [_file(module), _file(module / name)]
            # A package that loads a name on first use tells type checkers where it is.
            lazy = _imports(_file(module)) if module.is_dir() else []
            files += [_file(one.module) for one in lazy if name in (one.name, "*")]
    return [path for path in set(files) if path.is_file()]


@cache
def _imports(file: Path) -> list[_Import]:
    if file.suffix != ".py" or not file.is_file():
        return []
    found = _imports_under(ast.parse(file.read_bytes(), file), file, for_types=False)
    return [one for one in found if one.module.is_relative_to(PACKAGE)]


def _imports_under(node: ast.AST, file: Path, for_types: bool) -> Iterator[_Import]:
    if isinstance(node, ast.Import):
        for alias in node.names:
            yield _Import(PACKAGE.parent.joinpath(*alias.name.split(".")), "*", for_types)
    elif isinstance(node, ast.ImportFrom):
        base = file.parents[node.level - 1] if node.level else PACKAGE.parent
        module = base.joinpath(*(node.module or "").split("."))
        yield from (_Import(module, alias.name, for_types) for alias in node.names)
    elif not isinstance(node, ast.expr):
        guarded = isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING")
        body = getattr(node, "body", []) if guarded else []
        for child in ast.iter_child_nodes(node):
            yield from _imports_under(child, file, for_types or child in body)


def _file(module: Path) -> Path:
    return module / "__init__.py" if module.is_dir() else module.with_suffix(".py")
