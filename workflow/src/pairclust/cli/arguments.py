"""Arguments and checks that several commands share."""

import argparse
from collections.abc import Iterable
from pathlib import Path


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number from 1, not {text!r}")
    return int(text)


def add_views(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "views",
        nargs="+",
        type=Path,
        metavar="VIEW",
        help="features of the items, as CSV, TSV or NPY: an optional id column, then numbers",
    )


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuse, before any work, an output that is a folder, an input or another output."""
    taken = dict.fromkeys(filter(None, inputs), "input")
    for output in filter(None, outputs):
        if output.is_dir():
            raise ValueError(f"{output} is a folder; name a file")
        for other, kind in taken.items():
            linked = output.exists() and other.exists() and output.samefile(other)
            if linked or output.resolve() == other.resolve():
                raise ValueError(f"writing {output} would overwrite the {kind} {other}")
        taken[output] = "output"


def shown(name: str) -> str:
    """An id for the terminal, where control characters would act."""
    return name if name.isprintable() else repr(name)
