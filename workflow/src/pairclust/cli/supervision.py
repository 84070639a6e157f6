"""What the user knows about the items: labels, tracks and pairs."""

import argparse
import warnings
from collections import Counter
from collections.abc import Mapping
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from pairclust.cli.arguments import shown
from pairclust.core.names import counted, listed

if TYPE_CHECKING:
    from pairclust.constraints.links import Constraints
    from pairclust.files.items import Items
    from pairclust.files.labels import Labels

_SHIFTS = 300
_MOST_PAIRS = 300


class Supervision(NamedTuple):
    links: "Constraints"
    """Everything, for a method."""
    pairs: "Constraints"
    """Without the labels, whose pairs are too many to list."""
    labels: "Labels | None"
    source: str


def add_supervision(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--labels", type=Path, metavar="FILE", help="the classes of some items: id, label")
    add("--tracks", type=Path, metavar="FILE", help="id, track and, optionally, frame and video")


def read_supervision(
    args: argparse.Namespace, items: "Items", links: "Mapping[Path, Constraints]"
) -> Supervision:
    """Join the pairs of the links files, already read, with the tracks and the labels."""
    from pairclust.constraints.errors import InconsistentConstraints
    from pairclust.constraints.links import Constraints, combined, listed_votes
    from pairclust.files.labels import read_labels
    from pairclust.files.links import in_own_ids
    from pairclust.files.tracks import read_tracks

    source = " and ".join(map(str, filter(None, (*links, args.tracks, args.labels))))
    pairs = combined(Constraints(len(items.ids)), *links.values())
    for path, given in links.items():
        _print_pairs(path, given)
        _check_numbering(path, items, (votes := listed_votes(given)).pairs, votes.same)
    labels = read_labels(args.labels, items.ids, items.id_columns) if args.labels else None
    if labels is not None:
        sizes = Counter(filter(None, labels))
        some = listed([f"{shown(name)} {size:,}" for name, size in sizes.most_common()])
        amounts = f"{counted(sizes.total(), 'labelled item')}, {counted(len(sizes), 'label')}"
        print(f"Read {args.labels}: {amounts}" + (f" ({some})." if some else "."))
        ends = list(combinations([row for row, label in enumerate(labels) if label][:100], 2))
        _check_numbering(args.labels, items, ends, [labels[a] == labels[b] for a, b in ends])
        if args.k and args.k < len(sizes):
            raise ValueError(f"-k {args.k} is fewer than the {len(sizes)} labels of {args.labels}")
    try:
        if args.tracks:
            tracks = read_tracks(args.tracks, items.ids, items.id_columns)
            _print_pairs(args.tracks, tracks)
            pairs = combined(tracks, pairs)
        everything = pairs if labels is None else combined(Constraints.from_labels(labels), pairs)
    except InconsistentConstraints as error:
        raise in_own_ids(error, items.ids, source) from None
    return Supervision(everything, pairs, labels, source)


def _check_numbering(path: Path, items: "Items", pairs: Any, same: Any) -> None:
    """R counts rows from 1. The pairs then fit the rows above better than chance allows."""
    import numpy as np

    n_items = len(items.ids)
    if len(pairs) == 0 or np.min(pairs) == 0 or items.ids != list(map(str, range(n_items))):
        return
    rng, fits = np.random.default_rng(0), []
    chosen = rng.permutation(len(pairs))[:_MOST_PAIRS]
    ends, same = np.array(pairs)[chosen].T, np.array(same)[chosen]
    for shift in (-1, 0, *rng.integers(1, max(n_items - 1, 2), _SHIFTS)):
        a, b = (ends + shift) % n_items
        steps = [abs(view[a] - view[b]).sum(axis=1) for view in items.views]
        fits.append((same.mean() - same) @ sum(step.argsort().argsort() for step in steps))
    if fits[0] > max(np.quantile(fits[2:], 0.95), fits[1] + np.std(fits[2:])):
        warnings.warn(
            f"{path} seems to count the rows from 1, as R does, but they are counted from 0; "
            "subtract 1, or give the table an id column",
            stacklevel=2,
        )


def _print_pairs(path: Path, links: "Constraints") -> None:
    must, cannot = links.only("must").n_known, links.only("cannot").n_known
    print(f"Read {path}: {counted(must, 'must-link')}, {counted(cannot, 'cannot-link')}.")
