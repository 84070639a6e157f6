"""``pairclust ask``."""

import argparse
import os
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from pairclust.cli.arguments import (
    add_error_rate,
    add_views,
    check_outputs,
    column_names,
    count,
    read_items,
    reporting_beside,
    shown,
)
from pairclust.cli.supervision import Supervision, add_supervision, read_supervision
from pairclust.files.writing import STANDARD_STREAM

if TYPE_CHECKING:
    from pairclust.files.answers import AnswerFile
    from pairclust.files.items import Items
    from pairclust.questions.session import Questions

_CELLS_SHOWN = 8
_PROMPT = "[s]ame, [d]ifferent, s[k]ip, [u]ndo, [q]uit"
_REPLIES = {
    "same": ("s", "y", "yes", "must"),
    "different": ("d", "n", "no", "cannot"),
    "skip": ("k",),
    "undo": ("u",),
    "quit": ("q",),
}
_MEANINGS = {word: reply for reply, words in _REPLIES.items() for word in (reply, *words)}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_views(parser)
    add = parser.add_argument
    add(
        "--links",
        type=Path,
        action="append",
        required=True,
        metavar="FILE",
        help="the answers so far, if any; may be repeated, and new ones are added to the last",
    )
    add("--who", type=str.strip, metavar="NAME", help="record this name with each answer")
    add("--browser", action="store_true", help="answer on a page, where groups can also be named")
    add("--port", type=int, default=0, metavar="N", help="the page's port (default: any free one)")
    add_supervision(parser)
    add("-k", type=count, help="the number of clusters, if it is certain")
    add_error_rate(parser)
    add(
        "--show",
        type=column_names,
        action="extend",
        default=[],
        metavar="COLUMN,...",
        help="the cells to show of each item",
    )
    add("-o", "--output", type=Path, metavar="FILE", help="on leaving, write labels: id, cluster")


def run(args: argparse.Namespace) -> None:
    *others, own = args.links
    beside = own.parent / f"{own.stem}.labels.csv"
    if not args.labels and (args.browser or beside.exists()):
        args.labels = beside
    inputs = [*args.views, *others, args.tracks, None if args.browser else args.labels]
    check_outputs([own, args.labels if args.browser else None, args.output], inputs)
    for path in filter(None, inputs):
        if not args.browser and _is_standard_input(path):
            raise ValueError(f"the replies come from standard input, so {path} cannot; name a file")
    with reporting_beside([args.output]):
        _ask(args)


def _ask(args: argparse.Namespace) -> None:
    from pairclust.constraints.errors import InconsistentConstraints
    from pairclust.files.answers import AnswerFile, LabelFile, locked
    from pairclust.files.links import in_own_ids, read_links
    from pairclust.files.tables import check_writable
    from pairclust.questions.session import Questions

    items = read_items(args, args.show)
    if args.output:
        check_writable(args.output)
        if (args.k or 0) > len(items.ids):
            raise ValueError(f"-k {args.k} is more than the number of items, {len(items.ids)}")
    with locked(args.links[-1]), locked(args.labels) if args.browser else nullcontext():
        file = AnswerFile(args.links[-1], items.ids, args.who)
        picks = LabelFile(args.labels, items.ids) if args.browser else None
        known = read_supervision(args, items, {p: read_links(p, items.ids) for p in args.links})
        interrupted = False
        try:
            questions = Questions(
                items.views, known.pairs, args.k, args.error_rate, labels=known.labels, who=args.who
            )
            try:
                if picks:
                    from pairclust.cli.ask_page import AskPage

                    AskPage(questions, items, file, picks, args.port).serve()
                else:
                    _converse(questions, file, items)
            except KeyboardInterrupt:
                print()
                interrupted = True
        except InconsistentConstraints as error:
            raise in_own_ids(error, items.ids, known.source, args.error_rate == 0) from None
        print(f"New answers in {file.path}: {len(file):,}.", flush=True)
    if any(questions.labels) and picks:
        print(f"Give cluster both --links {file.path} and --labels {picks.path}.")
    if args.output:
        labels = questions.labels if any(questions.labels) else None
        _write_clusters(args, items, known._replace(links=questions.constraints, labels=labels))
    if interrupted:
        raise KeyboardInterrupt


def _converse(questions: "Questions", file: "AnswerFile", items: "Items") -> None:
    while pair := questions.next_pair():
        a, b = names = [shown(items.ids[item]) for item in pair]
        print()
        for name, item in zip(names, pair, strict=True):
            cells = list(items.cells(item).items())[: len(items.shown) or _CELLS_SHOWN]
            if texts := [shown(f"{column}: {cell}") for column, cell in cells]:
                print(f"  {name:{max(len(a), len(b))}}", *texts, sep="  ")
        moved = questions.share_moved
        progress = "" if moved is None else f"({moved:.1%} of the items moved lately) "
        reply = _reply(f"{progress}{a} and {b}? {_PROMPT}: ")
        if reply == "quit":
            return
        if reply == "skip":
            questions.skip(*pair)
        elif reply != "undo":
            file.add(*pair, reply == "same")  # First, so as to keep one that shows k too small.
            questions.answer(*pair, reply == "same")
        elif (undone := questions.undo()) is None:
            print("Nothing to undo. To take back an earlier run's answer, delete its line.")
        elif undone[-1] is not None:
            file.take_back()
    print("Every pair is known." if questions.share_known == 1 else "No pair is left to ask.")


def _write_clusters(args: argparse.Namespace, items: "Items", known: Supervision) -> None:
    from pairclust.cli.fitting import fit_model
    from pairclust.cli.naming import cluster_names
    from pairclust.files.labels import write_labels
    from pairclust.methods.catalogue import find_method

    method = find_method("ConstrainedSpectral")
    model = method.build(args.k, 0, {"error_rate": args.error_rate})
    clusters = fit_model(method, model, items, known).tolist()
    names = cluster_names(clusters, known.labels)
    write_labels(args.output, items.ids, [names[cluster] for cluster in clusters])
    print(f"{args.output}: items {len(clusters):,}, clusters {len(names):,}.")


def _is_standard_input(path: Path) -> bool:
    with suppress(OSError):
        return path == STANDARD_STREAM or os.path.samestat(path.stat(), os.fstat(0))
    return False


def _reply(question: str) -> str:
    while True:
        try:
            word = input(question).strip().lower()
        except EOFError:
            print()
            return "quit"
        if word in _MEANINGS:
            return _MEANINGS[word]
        print(f"Answer with one of {', '.join(_REPLIES)}.")
