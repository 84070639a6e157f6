"""``pairclust ask``."""

import argparse
import os
from contextlib import suppress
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
        required=True,
        metavar="FILE",
        help="the answers so far, if any; each new one is added at once",
    )
    add_supervision(parser)
    add("-k", type=count, help="the number of clusters, if it is certain; it saves questions")
    add_error_rate(parser)
    add(
        "--show",
        type=column_names,
        action="extend",
        default=[],
        metavar="COLUMN,...",
        help="print these cells beside each id",
    )
    add("-o", "--output", type=Path, metavar="FILE", help="on leaving, write labels: id, cluster")


def run(args: argparse.Namespace) -> None:
    inputs = [*args.views, args.labels, args.tracks]
    check_outputs([args.links, args.output], inputs)
    for path in filter(None, inputs):
        if _is_standard_input(path):
            raise ValueError(f"the replies come from standard input, so {path} cannot; name a file")
    with reporting_beside([args.output]):
        _ask(args)


def _ask(args: argparse.Namespace) -> None:
    from pairclust.constraints.errors import InconsistentConstraints
    from pairclust.files.answers import answer_file
    from pairclust.files.links import constraints_of, in_own_ids
    from pairclust.files.tables import check_writable
    from pairclust.questions.session import Questions

    items = read_items(args, args.show)
    if args.output:
        check_writable(args.output)
        if (args.k or 0) > len(items.ids):
            raise ValueError(f"-k {args.k} is more than the number of items, {len(items.ids)}")
    with answer_file(args.links, items.ids) as file:
        earlier = constraints_of(file.table, items.ids, args.links)
        known, interrupted = read_supervision(args, items, {args.links: earlier}), False
        try:
            questions = Questions(items.views, known.links, args.k, args.error_rate or 0)
            try:
                _converse(questions, file, items, tolerant=bool(args.error_rate))
            except KeyboardInterrupt:
                print()
                interrupted = True
        except InconsistentConstraints as error:
            raise in_own_ids(error, items.ids, known.source, not args.error_rate) from None
        print(f"New answers in {args.links}: {len(file):,}.", flush=True)
    if args.output:
        _write_clusters(args, items, known._replace(links=questions.constraints))
    if interrupted:
        raise KeyboardInterrupt


def _converse(questions: "Questions", file: "AnswerFile", items: "Items", tolerant: bool) -> None:
    while pair := questions.next_pair():
        a, b = names = [shown(items.ids[item]) for item in pair]
        if items.shown:
            print()
            for name, item in zip(names, pair, strict=True):
                cells = (f"{column}: {cells[item]}" for column, cells in items.shown.items())
                print(f"  {name:{max(len(a), len(b))}}", *map(shown, cells), sep="  ")
        share = min(questions.share_known, 0.999)
        reply = _reply(f"({share:.1%} of pairs known) {a} and {b}? {_PROMPT}: ")
        if reply == "quit":
            return
        if reply == "skip":
            questions.skip(*pair)
        elif reply != "undo":
            file.add(*pair, reply == "same")  # First, so as to keep one that shows k too small.
            questions.answer(*pair, reply == "same")
        elif (undone := questions.undo()) is None:
            print("Nothing to undo. To take back an earlier run's answer, delete its line.")
        elif undone[2] is not None:
            file.take_back()
    if questions.share_known < 1:
        print("Only skipped pairs are left.")
    else:
        print("Every item is placed, and no check is left." if tolerant else "Every pair is known.")


def _write_clusters(args: argparse.Namespace, items: "Items", known: Supervision) -> None:
    from pairclust.cli.fitting import fit_model
    from pairclust.cli.naming import cluster_names
    from pairclust.files.labels import write_labels
    from pairclust.methods.catalogue import find_method

    method = find_method("ConstrainedSpectral")
    model = method.build(args.k, 0, {"error_rate": args.error_rate} if args.error_rate else {})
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
