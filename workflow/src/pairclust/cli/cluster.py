"""``pairclust cluster``."""

import argparse
from ast import literal_eval
from functools import partial
from pathlib import Path
from typing import Any

from pairclust.cli.arguments import (
    add_error_rate,
    add_views,
    check_outputs,
    count,
    read_items,
    reporting_beside,
)
from pairclust.cli.supervision import add_supervision, read_supervision
from pairclust.methods.catalogue import BUILT_IN, find_method

_PICTURES = (".png", ".pdf", ".svg")
_CONSTANTS = {"true": True, "false": False, "none": None}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_views(parser)
    add: Any = parser.add_argument
    add("-k", type=count, help="the number of clusters (default: estimate it)")
    add_many = partial(add, action="append", default=[])
    add_many("--links", type=Path, metavar="FILE", help="pairs: a, b, relation; may be repeated")
    add_supervision(parser)
    add_error_rate(parser)
    add(
        "--method",
        type=_method,
        default=next(iter(BUILT_IN)),
        help=f"{', '.join(BUILT_IN)}, or your own as module:Class (default: the first)",
    )
    add_many("--set", type=_setting, metavar="NAME=VALUE", help="an argument of the method")
    add("--seed", type=int, default=0, help="the same seed gives the same labels (default: 0)")
    add = partial(parser.add_argument_group("results").add_argument, type=Path, metavar="FILE")
    add("-o", "--output", required=True, help="the labels: id, cluster")
    add("--like", help="an earlier output, whose numbers to keep")
    add("--details", help="id, cluster, probability, runner_up")
    add("--broken", help="every pair that the clusters break")
    add("--suspects", help="the pairs that are probably wrong")
    add("--plot", type=_picture, help=f"a map of the clusters: {', '.join(_PICTURES)}")


def run(args: argparse.Namespace) -> None:
    extras = [args.details, args.broken, args.suspects, args.plot]
    check_outputs([args.output, *extras], [*args.views, *args.links, args.tracks, args.labels])
    check_outputs(extras, [args.like])  # The labels may replace the earlier ones.
    with reporting_beside([args.output, *extras]):
        _cluster(args)


def _cluster(args: argparse.Namespace) -> None:
    from pairclust.cli.fitting import build_model, fit_model
    from pairclust.cli.naming import cluster_names
    from pairclust.cli.results.report import Result, print_report
    from pairclust.files.labels import read_clusters, write_labels
    from pairclust.files.links import read_links, write_links
    from pairclust.files.tables import check_writable

    for output in filter(None, (args.output, args.details, args.broken, args.suspects)):
        check_writable(output)
    method = find_method(args.method)
    model, items = build_model(method, args), read_items(args)
    ids = items.ids
    if (args.k or 0) > len(ids):
        raise ValueError(f"-k {args.k} is more than the number of items, {len(ids)}")
    links = {path: read_links(path, ids) for path in args.links}
    known = read_supervision(args, items, links)
    earlier = args.like and read_clusters(args.like, ids, items.id_columns)
    if args.suspects and not method.takes("error_rate"):
        raise ValueError(f"{method.name} takes every pair as true, so it has no --suspects")

    clusters = fit_model(method, model, items, known)
    names = cluster_names(clusters.tolist(), known.labels, earlier)
    result = Result(items, known, method, model, clusters, names)
    write_labels(args.output, ids, result.item_names)
    if args.details:
        result.write_details(args.details)
    if args.broken:
        write_links(args.broken, result.broken, ids)
    if args.suspects:
        result.write_suspects(args.suspects)
    if args.plot:
        from pairclust.cli.results.plot import write_plot

        write_plot(args.plot, result)
    print_report(result, args)


def _method(text: str) -> str:
    """A user's own class is loaded later, where its errors are those of bad input."""
    try:
        return text if ":" in text else find_method(text).name
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _picture(text: str) -> Path:
    if Path(text).suffix.lower() not in _PICTURES:
        raise argparse.ArgumentTypeError(f"must end in one of {', '.join(_PICTURES)}")
    return Path(text)


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"must be NAME=VALUE, not {text!r}")
    if value.lower() in _CONSTANTS:
        return name, _CONSTANTS[value.lower()]
    try:
        return name, literal_eval(value)
    except (ValueError, SyntaxError):
        return name, value
