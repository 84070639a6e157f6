"""The ``pairclust`` command. Each subcommand imports the library only when it runs."""

import argparse
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from typing import Any

_COMMANDS = {
    "cluster": "cluster your own data, with must-link and cannot-link pairs",
    "assign": "give new items the clusters of earlier ones",
    "propagate": "list every pair that follows from the given ones",
    "ask": "answer the most useful questions about pairs, in the terminal or the browser",
    "video": "find the people in a film",
    "review": "correct a film's people in the browser",
    "reproduce": "run the two papers' experiments in the current folder",
}
_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit code: 0, 1 for bad input, 2 for bad usage."""
    words = list(sys.argv[1:] if argv is None else argv)
    args = _parse(words)
    from pairclust.core.threads import showing_progress

    try:
        with warnings.catch_warnings(), showing_progress():
            warnings.showwarning = _show_warning
            return args.run(args) or 0
    except (ValueError, OSError, MemoryError) as error:
        print(f"pairclust: error: {_one_line(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\npairclust: interrupted", file=sys.stderr)
        return _INTERRUPTED


def _parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="pairclust", description="Clustering with must-link and cannot-link pairs."
    )
    number = version("pairclust") if "--version" in words else ""
    parser.add_argument("--version", action="version", version=f"pairclust {number}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        if words[:1] == [name]:
            module = import_module(f"pairclust.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    if words[:1] == ["reproduce"] and words[1:] not in (["-h"], ["--help"]):
        words = ["reproduce", "--", *words[1:]]  # Every word is Snakemake's.
    return parser.parse_args(words)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    print(f"pairclust: warning: {_one_line(message)}", file=sys.stderr)


def _one_line(problem: object) -> str:
    if isinstance(problem, OSError) and problem.filename and problem.strerror:
        return f"{problem.filename2 or problem.filename}: {problem.strerror}"
    if isinstance(problem, MemoryError):
        return f"out of memory. {problem}".strip()
    line = " ".join(str(problem).splitlines())  # A column's name may hold terminal codes.
    return "".join(mark if mark.isprintable() else repr(mark)[1:-1] for mark in line)
