"""Where the project's files are, and which of them a piece of code depends on.

Snakemake does not follow imports, so rules list those files as inputs: editing one reruns exactly
the jobs that use it.
"""

import ast
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]


def workflow_root() -> Path:
    """The folder that holds the Snakefile, ``config``, ``envs`` and ``data/*.csv``."""
    packaged = PACKAGE / "_workflow"
    return packaged if packaged.is_dir() else PACKAGE.parents[2]


def module_file(name: str) -> Path:
    """The file of a module or package named as in ``methods.subspace``."""
    return _file(PACKAGE.joinpath(*name.split(".")))


def with_imports(files: Iterable[Path], root: Path = PACKAGE) -> list[Path]:
    """These files and all that run when they do, from the library or from under ``root``.

    ``root`` is a folder on the search path. Nothing is run to find them.
    """
    found, waiting = set(), list(files)
    while waiting:
        file = waiting.pop()
        if file not in found:
            found.add(file)
            waiting += _run_by(file, root)
    return sorted(found)


@cache
def _run_by(file: Path, root: Path) -> list[Path]:
    modules = [
        above for above in file.parents if root in above.parents or above.is_relative_to(PACKAGE)
    ]
    for module, name in _imports(file, root):
        modules += [module, module / name]
        if module == PACKAGE:  # It loads each name on first use, from where its stub says.
            lazy = _imports(PACKAGE / "__init__.pyi", PACKAGE)
            modules += [home for home, offered in lazy if name in (offered, "*")]
    return [path for path in set(map(_file, modules)) if path.is_file()]


@cache
def _imports(file: Path, root: Path) -> list[tuple[Path, str]]:
    """Each imported module's path without a suffix, and the name taken from it, or ``*``."""
    if file.suffix not in (".py", ".pyi") or not file.is_file():
        return []
    found = []
    for module, name, level in _import_statements(ast.parse(file.read_bytes(), file)):
        parts = module.split(".")
        if level:
            found.append((file.parents[level - 1].joinpath(*parts), name))
        elif parts[0] == PACKAGE.name:
            found.append((PACKAGE.joinpath(*parts[1:]), name))
        elif root != PACKAGE:
            found.append((root.joinpath(*parts), name))
    return found


def _import_statements(node: ast.AST) -> Iterator[tuple[str, str, int]]:
    if isinstance(node, ast.Import):
        yield from ((alias.name, "*", 0) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from ((node.module or "", alias.name, node.level) for alias in node.names)
    elif not isinstance(node, ast.expr):
        for_types = isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING")
        for child in getattr(node, "orelse", []) if for_types else ast.iter_child_nodes(node):
            yield from _import_statements(child)


def _file(module: Path) -> Path:
    package = module / "__init__.py"
    return package if package.is_file() else module.with_suffix(".py")
