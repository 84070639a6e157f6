"""``pairclust propagate``."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from pairclust.cli.arguments import check_outputs, count, reporting_beside
from pairclust.core.names import counted

if TYPE_CHECKING:
    from pairclust.constraints.links import Constraints

MOST_PAIRS = 20_000_000
_PAIRS_AT_ONCE = 100_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("links", type=Path, metavar="LINKS", help="pairs: a, b, relation (must or cannot)")
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="every known pair")
    add("-k", type=count, help="the number of clusters, for rule 3; a wrong k gives wrong pairs")
    add(
        "--compact",
        action="store_true",
        help="write only enough pairs for rules 1 and 2 to give the rest",
    )


def run(args: argparse.Namespace) -> None:
    check_outputs([args.output], [args.links])
    with reporting_beside([args.output]):
        _propagate(args)


def _propagate(args: argparse.Namespace) -> None:
    from pairclust.constraints.errors import InconsistentConstraints
    from pairclust.files.links import (
        constraints_of,
        in_own_ids,
        link_table,
        uncertain_rows,
        write_links,
    )

    table = link_table(args.links)
    uncertain = uncertain_rows(table, args.links)
    table = table[~uncertain]
    ids = list(filter(None, dict.fromkeys(table[["a", "b"]].to_numpy().ravel())))
    if all(name.isdecimal() for name in ids):
        ids.sort(key=int)
    links = constraints_of(table, ids, args.links)
    try:
        closed = links.propagate(args.k)
    except InconsistentConstraints as error:
        raise in_own_ids(error, ids, args.links) from None
    if closed.n_known > MOST_PAIRS and not args.compact:
        raise ValueError(
            f"{closed.n_known:,} pairs follow, and at most {MOST_PAIRS:,} are listed; "
            "--compact writes a short file that implies them all"
        )
    write_links(args.output, _listed(closed, args.compact), ids)
    added = ", ".join(f"rule {rule} added {n:,}" for rule, n in closed.rule_counts.items())
    print(f"{args.output}: {closed.n_known:,} pairs known. Given {links.n_known:,}, {added}.")
    if uncertain.any():
        left_out = counted(int(uncertain.sum()), "pair")
        print(f"Left out {left_out} with a confidence below 1 or a who: only rules are propagated.")
    if args.k is None:
        print("Rule 3 needs -k.")


def _listed(closed: "Constraints", compact: bool) -> Iterator[tuple[int, int, str]]:
    import numpy as np

    from pairclust.constraints.links import known_blocks
    from pairclust.core.threads import progress, row_blocks

    if compact:
        groups = known_blocks(closed)
        stars = np.column_stack((groups.firsts[groups.labels], np.arange(closed.n_items)))
        must, cannot = stars[stars[:, 0] != stars[:, 1]], groups.firsts[groups.cannot]
    else:
        must, cannot = closed.must_link, closed.cannot_link
    for kind, pairs in (("must", must), ("cannot", cannot)):
        for block in progress(row_blocks(len(pairs), _PAIRS_AT_ONCE), f"writing {kind}-links"):
            yield from ((a, b, kind) for a, b in pairs[block].tolist())
