"""Arguments and checks that several commands share."""

import argparse
import csv
import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, redirect_stdout, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pairclust.files.writing import STANDARD_STREAM, is_standard_output

if TYPE_CHECKING:
    from pairclust.files.items import Items


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number from 1, not {text!r}")
    return int(text)


def column_names(text: str) -> list[str]:
    """Names between commas; one that holds a comma goes in double quotes."""
    return [name.strip() for name in next(csv.reader([text]), []) if name.strip()]


def error_rate(text: str) -> float | str:
    if text.lower() == "auto":
        return "auto"
    with suppress(ValueError):
        if 0 <= float(text) < 0.5:
            return float(text)
    raise argparse.ArgumentTypeError(f"must be 'auto' or a share from 0 to below 0.5, not {text!r}")


def add_views(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "views",
        nargs="+",
        type=Path,
        metavar="VIEW",
        help="a table with one row an item (CSV, Excel, Parquet, .npy, .npz; - is standard "
        "input), or a folder of pictures",
    )
    add = parser.add_argument_group("columns of the views").add_argument
    add("--id", metavar="COLUMN", help="the ids (default: found by name and content); or 'none'")
    add_names = partial(add, type=column_names, action="extend", default=[], metavar="COLUMN,...")
    add_names("--text", help="use as free text")
    add_names("--categorical", help="use as categories")
    add_names("--ignore", help="leave out")
    add("--model", help="what embeds texts or pictures: a Hugging Face name, a folder, or tfidf")
    add("--fill-missing", action="store_true", help="put the median in each gap (the default)")
    add(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether a first row of numbers names the columns (default: judge it, and warn)",
    )


def add_error_rate(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--error-rate",
        type=error_rate,
        metavar="RATE",
        help="the share of pairs that may be wrong, such as 0.05, or 'auto'; 0 makes them rules "
        "(default: a pair holds unless the other pairs speak against it)",
    )


def read_items(args: argparse.Namespace, show: Sequence[str] = ()) -> "Items":
    """Read the views as ``add_views``'s options say, and print what was read."""
    from pairclust.files.columns import Choices
    from pairclust.files.items import read_views

    choices = Choices(
        args.id, args.ignore, args.categorical, args.text, show, args.header, args.model
    )
    items = read_views(args.views, choices)
    for view in items.files:
        print(shown(view.summary()), flush=True)
    return items


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuse, before any work, an output that is a folder, an input or another output."""
    given = list(filter(None, inputs))
    if given.count(STANDARD_STREAM) > 1:
        raise ValueError("only one file can come from standard input (-)")
    taken = {path: "input" for path in given if path != STANDARD_STREAM}
    for output in filter(None, outputs):
        if output.is_dir():
            raise ValueError(f"{output} is a folder; name a file")
        for other, kind in taken.items() if not output.is_char_device() else ():
            linked = output.exists() and other.exists() and output.samefile(other)
            if linked or os.path.realpath(output) == os.path.realpath(other):
                raise ValueError(f"writing {output} would overwrite the {kind} {other}")
        taken[output] = "output"


def reporting_beside(outputs: Iterable[Path | None]) -> AbstractContextManager[object]:
    """If a result goes to standard output, what is printed in the block goes to standard error."""
    is_taken = any(map(is_standard_output, filter(None, outputs)))
    return redirect_stdout(sys.stderr if is_taken else sys.stdout)


def shown(name: str) -> str:
    """An id for the terminal, where control characters would act."""
    return name if name.isprintable() else repr(name)
