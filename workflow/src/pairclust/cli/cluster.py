"""``pairclust cluster``."""

import argparse
import re
from ast import literal_eval
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pairclust
from pairclust.cli.arguments import add_views, check_outputs, count, shown

if TYPE_CHECKING:
    from pairclust.constraints.links import Constraints

METHODS = (
    *("ConstrainedSpectral", "ConstrainedLinkage", "CMVFC", "CSVFC", "SSC", "COSC"),
    *("SpectralLearning", "CSC", "CSCAP", "MIVFC", "ULDML", "HMRF"),
)
_PAPERS_NAMES = {"hmrfcom": "HMRF", "activeclustering": "SpectralLearning"}
_PAIRS_LISTED = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_views(parser)
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="the labels: id, cluster")
    add("--links", type=Path, metavar="FILE", help="pairs: a, b, relation (must or cannot)")
    add("--tracks", type=Path, metavar="FILE", help="tracks: id, track and, optionally, frame")
    add("-k", type=count, help="the number of clusters (default: estimate it)")
    add("--method", type=_method, default=METHODS[0], help=f"{', '.join(METHODS)} (default: first)")
    add(
        "--set",
        type=_setting,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="an argument of the method, such as n_neighbors=20; may be repeated",
    )
    add("--seed", type=int, default=0, help="the same seed gives the same labels (default: 0)")
    add("--broken", type=Path, metavar="FILE", help="write every pair that the labels break")


def run(args: argparse.Namespace) -> None:
    check_outputs([args.output, args.broken], [*args.views, args.links, args.tracks])
    from pairclust.files.links import in_own_ids, write_links
    from pairclust.files.tables import protected, write_table
    from pairclust.files.view_set import read_views

    model = _model(args)
    ids, views = read_views(args.views)
    if (args.k or 0) > len(ids):
        raise ValueError(f"-k {args.k} is more than the number of items, {len(ids)}")
    try:
        links = _links(args, ids)
        model.fit(views if views[1:] else views[0], constraints=links)
    except pairclust.InconsistentConstraints as error:
        source = " and ".join(map(str, filter(None, (args.links, args.tracks))))
        raise (in_own_ids(error, ids, source) if error.chain else error) from None
    labels = model.labels_.tolist()
    write_table(args.output, ("id", "cluster"), zip(map(protected, ids), labels, strict=True))
    broken = [(a, b, "cannot" if labels[a] == labels[b] else "must") for a, b in model.violations_]
    if args.broken:
        write_links(args.broken, broken, ids)

    print(f"{args.output}: items {len(ids):,}, clusters {max(labels) + 1}, by {args.method}.")
    if args.k is None:
        print(f"k was estimated: {getattr(model, 'k_evidence_', None) or _linkage_rule(model)}.")
    if views[1:] and hasattr(model, "view_weights_"):
        weights = zip(args.views, model.view_weights_, strict=True)
        print(f"View weights: {', '.join(f'{path} {weight:.2f}' for path, weight in weights)}.")
    print(f"Broken pairs: {len(broken):,} of {links.n_known:,}.")
    for a, b, kind in broken[:_PAIRS_LISTED]:
        print(f"  {shown(ids[a])} {kind}-link {shown(ids[b])}")
    if broken[_PAIRS_LISTED:]:
        print(f"  The rest: {args.broken or 'run with --broken FILE'}")


def _model(args: argparse.Namespace) -> Any:
    model = getattr(pairclust, args.method)(n_clusters=args.k)
    if args.k is None and not model._finds_k:
        raise ValueError(f"{args.method} needs -k; only {' and '.join(METHODS[:2])} estimate it")
    if args.seed < 0:
        raise ValueError(f"--seed must be 0 or more, not {args.seed}")
    known = model.get_params()
    for name in dict(args.set).keys() - (known.keys() - {"n_clusters", "random_state"}):
        others = ", ".join(sorted(known.keys() - {"n_clusters", "random_state"}))
        raise ValueError(f"{args.method} has no setting {name!r}; it has {others}")
    seed = {"random_state": args.seed} if "random_state" in known else {}
    return model.set_params(**seed, **dict(args.set))


def _links(args: argparse.Namespace, ids: list[str]) -> "Constraints":
    from pairclust.files.links import read_links
    from pairclust.files.tracks import read_tracks

    links = read_links(args.links, ids) if args.links else pairclust.Constraints(len(ids))
    if args.tracks:
        links = read_tracks(args.tracks, ids).with_pairs(links.must_link, links.cannot_link)
    links.propagate()  # Only to find a contradiction: the method gets the pairs as given.
    return links


def _linkage_rule(model: Any) -> str:
    by_threshold = model.distance_threshold is not None
    return "by the distance threshold" if by_threshold else "the cut with the best silhouette"


def _method(text: str) -> str:
    names = {name.lower(): name for name in METHODS} | _PAPERS_NAMES
    if found := names.get(re.sub(r"[-_ ]", "", text.lower())):
        return found
    raise argparse.ArgumentTypeError(f"{text!r} is none of {', '.join(METHODS)}")


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"must be NAME=VALUE, not {text!r}")
    try:
        return name, literal_eval(value.capitalize())  # So true, false and none are read too.
    except (ValueError, SyntaxError):
        return name, value
