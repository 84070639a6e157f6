"""Compare a run of the quick config with the committed reference, cell by cell.

Both must have the same files, and each CSV the same columns and rows in the same order. Text and
whole numbers must be equal. Any other number may move by TOLERANCE of its own size or, if that is
larger, of the median size of its measure in its column.

After a change that is meant to move the results: python .ci/check_results.py results-quick --accept
"""

import argparse
import csv
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from statistics import median
from typing import TypeAlias

TOLERANCE = 0.005
REFERENCE = Path(__file__).with_name("reference.csv")
# What depends on the machine: its speed, its packages, and whether it has the face models.
_LEFT_OUT = ("work/", "logs/", "benchmark/", "provenance.csv", "faces/embedding.")
# These columns say what a row's numbers are, and so in which unit.
_MEASURES = ("metric", "measure")
_NOISE = 1e-6
_SHOWN = 5
_FILE, _AS_ABOVE = "## file", "^"
_FRACTION = re.compile(r"-?\d+(\.\d+(e[-+]\d+)?|e[-+]\d+)")

Table: TypeAlias = list[list[str]]
"""The header and the rows; nothing, for a file that is no CSV."""


def read_results(folder: Path) -> dict[str, Table]:
    """Each file that is not empty."""
    files = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*"))}
    return {
        name: _rows(path) if path.suffix == ".csv" else []
        for name, path in files.items()
        if not name.startswith(_LEFT_OUT) and path.is_file() and path.stat().st_size
    }


def write_reference(tables: dict[str, Table], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        for name, table in tables.items():
            writer.writerow([_FILE, name])
            above: list[str] = []
            for row in ([_rounded(cell) for cell in row] for row in table):
                pairs = zip_longest(row, above)
                writer.writerow(_AS_ABOVE if cell and cell == up else cell for cell, up in pairs)
                above = row


def read_reference(path: Path) -> dict[str, Table]:
    tables: dict[str, Table] = {}
    for row in _rows(path):
        if row[0] == _FILE:
            table = tables[row[1]] = []
        else:
            table.append([table[-1][i] if c == _AS_ABOVE else c for i, c in enumerate(row)])
    return tables


def differences(expected: Table, found: Table) -> Iterator[str]:
    if expected[:1] != found[:1]:
        yield f"the columns are {found[:1]}, not {expected[:1]}"
        return
    if len(expected) != len(found):
        yield f"there are {len(found) - 1} rows, not {len(expected) - 1}"
    scales = _scales(expected)
    for line, (old, new) in enumerate(zip(expected, found, strict=False), 1):
        measure = _measure(expected[0], old)
        changes = [
            f"{column} is {now!r}, not {before!r}"
            for column, before, now in zip(expected[0], old, new, strict=True)
            if not _agree(before, now, scales.get((column, measure), 0))
        ]
        if changes:
            yield f"line {line} ({', '.join(old[:4])}): {'; '.join(changes)}"


def _agree(before: str, now: str, scale: float) -> bool:
    if before == now or not (_FRACTION.fullmatch(before) or _FRACTION.fullmatch(now)):
        return before == now
    try:
        old, new = float(before), float(now)
    except ValueError:
        return False
    return abs(new - old) <= TOLERANCE * max(abs(old), scale) + _NOISE


def _scales(table: Table) -> dict[tuple[str, str], float]:
    sizes = defaultdict(list)
    for row in table[1:]:
        for column, cell in zip(table[0], row, strict=True):
            if _FRACTION.fullmatch(cell):
                sizes[column, _measure(table[0], row)].append(abs(float(cell)))
    return {key: median(values) for key, values in sizes.items()}


def _measure(header: list[str], row: list[str]) -> str:
    return " ".join(row[header.index(name)] for name in _MEASURES if name in header)


def _rounded(cell: str) -> str:
    return repr(float(f"{float(cell):.4g}")) if _FRACTION.fullmatch(cell) else cell


def _rows(path: Path) -> Table:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def main(argv: Sequence[str] | None = None) -> str | None:
    parser = argparse.ArgumentParser()
    parser.add_argument("results", type=Path)
    parser.add_argument("--accept", action="store_true", help="make this run the reference")
    args = parser.parse_args(argv)
    found = read_results(args.results)
    if "summary.html" not in found:
        return f"{args.results} holds no finished run of `all`: summary.html is missing"
    if args.accept:
        write_reference(found, REFERENCE)
    expected = read_reference(REFERENCE)
    problems = [f"{name} is missing" for name in expected if name not in found]
    problems += [f"{name} is new" for name in found if name not in expected]
    for name in filter(found.__contains__, expected):
        changes = list(differences(expected[name], found[name]))
        problems += [f"{name}: {change}" for change in changes[:_SHOWN]]
        if len(changes) > _SHOWN:
            problems.append(f"{name}: and {len(changes) - _SHOWN} more rows")
    if problems:
        return "\n".join([f"These results differ from {REFERENCE.name}:", *problems])
    print(f"{sum(len(table[1:]) for table in found.values())} rows agree, in {len(found)} files.")
    return None


if __name__ == "__main__":
    sys.exit(main())
