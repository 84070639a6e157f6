"""``pairclust assign``."""

import argparse
from collections import Counter
from functools import partial
from pathlib import Path

from pairclust.cli.arguments import add_views, check_outputs, read_items, reporting_beside, shown
from pairclust.core.names import counted, listed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_views(parser)
    add = partial(parser.add_argument, type=Path, required=True, metavar="FILE")
    add("--from", nargs="+", dest="earlier", help="the earlier items' views, in the same order")
    add("--clusters", help="the earlier items' clusters, as cluster -o wrote them")
    add("-o", "--output", help="id, cluster, probability; no cluster for an item like none")


def run(args: argparse.Namespace) -> None:
    check_outputs([args.output], [*args.views, *args.earlier, args.clusters])
    if len(args.views) != len(args.earlier):
        raise ValueError("--from needs one earlier view for each new view")
    with reporting_beside([args.output]):
        _assign(args)


def _assign(args: argparse.Namespace) -> None:
    import numpy as np

    from pairclust.cli.new_items import assignments, joint_views, read_like
    from pairclust.files.labels import as_cell, read_clusters
    from pairclust.files.tables import check_writable, write_table

    check_writable(args.output)
    old = read_items(argparse.Namespace(**vars(args) | {"views": args.earlier}))
    labels = read_clusters(args.clusters, old.ids, old.id_columns)
    known = np.flatnonzero([label is not None for label in labels])
    names, clusters = np.unique(np.array(labels, object)[known], return_inverse=True)
    if len(known) < 2:
        raise ValueError(f"{args.clusters} must give the clusters of at least two earlier items")
    print(f"Read {args.clusters}: {len(known):,} items, {counted(len(names), 'cluster')}.")
    new = read_like(args.views, old)
    for file in new.files:
        print(shown(file.summary()), flush=True)

    chances, is_new = assignments(joint_views(old, known, new), clusters)
    found = np.array([names[chances.argmax(axis=1)], chances.max(axis=1).round(4)])
    found[:, is_new] = None
    lines = ([as_cell(cell) for cell in line] for line in zip(new.ids, *found, strict=True))
    write_table(args.output, ("id", "cluster", "probability"), lines)
    sizes = [f"{n:,} in {shown(name)}" for name, n in Counter(found[0, ~is_new]).most_common()]
    print(f"{args.output}: {listed(sizes, 20) or 'none assigned'}.")
    print(f"Items like no cluster: {is_new.sum():,} of {len(is_new):,}.")
