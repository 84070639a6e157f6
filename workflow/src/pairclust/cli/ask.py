"""``pairclust ask``."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from pairclust.cli.arguments import add_views, check_outputs, count, shown

if TYPE_CHECKING:
    from pairclust.cli.interview import Interview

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
    parser.add_argument(
        "--links",
        type=Path,
        required=True,
        metavar="FILE",
        help="the answers so far, if any; each new one is added at once",
    )
    parser.add_argument(
        "-k", type=count, help="the number of clusters, if it is certain; it saves questions"
    )


def run(args: argparse.Namespace) -> None:
    check_outputs([args.links], args.views)
    from pairclust.cli.interview import Interview
    from pairclust.constraints.errors import InconsistentConstraints
    from pairclust.files.answers import AnswerFile
    from pairclust.files.links import in_own_ids
    from pairclust.files.view_set import read_views

    ids, views = read_views(args.views)
    answers = AnswerFile(args.links, ids)
    try:
        interview = Interview(views, answers, args.k)
        _converse(interview, ids)
    except InconsistentConstraints as error:
        raise in_own_ids(error, ids, args.links) from None
    print(f"New answers in {args.links}: {interview.n_answers:,}.")


def _converse(interview: "Interview", ids: list[str]) -> None:
    while pair := interview.next_pair():
        a, b = (shown(ids[item]) for item in pair)
        reply = _reply(f"({interview.share_known:.1%} of pairs known) {a} and {b}? {_PROMPT}: ")
        if reply == "quit":
            return
        if reply != "undo":
            interview.record(pair, None if reply == "skip" else reply == "same")
        elif not interview.undo():
            print("Nothing to undo. To take back an earlier run's answer, delete its line.")
    print("Every pair is known." if interview.share_known == 1 else "Only skipped pairs are left.")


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
