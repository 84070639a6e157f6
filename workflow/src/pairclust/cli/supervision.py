"""What the user knows about the items: labels, tracks and pairs."""

import argparse
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pairclust.cli.arguments import counted, shown

if TYPE_CHECKING:
    from pairclust.constraints.links import Constraints
    from pairclust.files.items import Items
    from pairclust.files.labels import Labels

_LABELS_LISTED = 8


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
    from pairclust.constraints.links import Constraints, combined
    from pairclust.files.labels import read_labels
    from pairclust.files.links import in_own_ids
    from pairclust.files.tracks import read_tracks

    source = " and ".join(map(str, filter(None, (*links, args.tracks, args.labels))))
    pairs = combined(Constraints(len(items.ids)), *links.values())
    for path, listed_pairs in links.items():
        _print_pairs(path, listed_pairs)
    labels = read_labels(args.labels, items.ids, items.id_columns) if args.labels else None
    if labels is not None:
        sizes = Counter(filter(None, labels))
        listed = [f"{shown(name)} {size:,}" for name, size in sizes.most_common(_LABELS_LISTED)]
        listed += ["..."] * (len(sizes) > _LABELS_LISTED)
        print(
            f"Read {args.labels}: {counted(sizes.total(), 'labelled item')}, "
            f"{counted(len(sizes), 'label')}" + (f" ({', '.join(listed)})." if listed else ".")
        )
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


def _print_pairs(path: Path, links: "Constraints") -> None:
    must, cannot = links.only("must").n_known, links.only("cannot").n_known
    print(f"Read {path}: {counted(must, 'must-link')}, {counted(cannot, 'cannot-link')}.")
