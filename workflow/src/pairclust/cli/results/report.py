"""What ``pairclust cluster`` prints."""

import argparse
from collections.abc import Sequence

import numpy as np

from pairclust.cli.arguments import shown
from pairclust.cli.results.profiles import comparable, telling_columns, typical_items
from pairclust.cli.results.result import SURE, Result

_LISTED = 20
_ASTRAY_LISTED = 5
_EXAMPLES = 3
_LONGEST = 28


def print_report(result: Result, args: argparse.Namespace) -> None:
    model, ids = result.model, result.items.ids
    found = sum(cluster >= 0 for cluster in result.names)
    print(f"{args.output}: items {len(ids):,}, clusters {found}, by {result.method.name}.")
    if result.known.source and not result.method.uses_pairs:
        print("It ran without the pairs.")
    if args.k is None and (evidence := _k_evidence(result)):
        print(f"k was estimated: {evidence}.")
        if len(set(getattr(model, "k_range_", None) or ())) > 1:
            print("To settle it, pass -k, or add pairs with pairclust ask.")
    if args.views[1:] and hasattr(model, "view_weights_"):
        weights = zip(args.views, model.view_weights_, strict=True)
        print(f"View weights: {', '.join(f'{path} {weight:.2f}' for path, weight in weights)}.")
    _print_clusters(result)
    if doubtful := int(result.doubtful.sum()):
        where = args.details or "run with --details FILE"
        print(f"Doubtful items (under {SURE:.0%} sure): {doubtful:,}. Which: {where}.")
    if (labels := result.known.labels) is not None:
        names = zip(ids, labels, result.item_names, strict=True)
        astray = [f"{shown(a)} ({shown(b)})" for a, b, name in names if b not in (None, name) and b]
        if astray:
            some = ", ".join(astray[:_ASTRAY_LISTED]) + ", ..." * (len(astray) > _ASTRAY_LISTED)
            print(f"Labelled items outside their label's cluster: {len(astray):,}: {some}")

    def pair(a: int, b: int, kind: str) -> str:
        return f"{shown(ids[a])} {kind}-link {shown(ids[b])}"

    if getattr(model, "error_rate", 0) == "auto" and result.known.pairs.n_known:
        print(f"Estimated share of wrong pairs: {model.error_rate_:.1%}.")
    print(f"Broken pairs: {len(result.broken):,} of {result.known.pairs.n_known:,}.")
    if result.suspects:  # These are the broken pairs worth a look.
        print(f"Suspect pairs (likelier wrong than right): {len(result.suspects):,}.")
        lines = [
            f"{pair(a, b, kind)}: wrong with probability {min(chance, 0.99):.2f}"
            for a, b, kind, chance in result.suspects[:_LISTED]
        ]
        _print_list(lines, len(result.suspects), args.suspects or "run with --suspects FILE")
    else:
        lines = [pair(*link) for link in result.broken[:_LISTED]]
        _print_list(lines, len(result.broken), args.broken or "run with --broken FILE")


def _k_evidence(result: Result) -> str | None:
    if result.method.name != "ConstrainedLinkage":
        return getattr(result.model, "k_evidence_", None)
    by_threshold = result.model.distance_threshold is not None
    return "by the distance threshold" if by_threshold else "the cut with the best silhouette"


def _print_clusters(result: Result) -> None:
    items, chosen = result.items, set(list(result.sizes)[:_LISTED])
    largest = [cluster for cluster in result.in_order if cluster in chosen]
    groups = [np.flatnonzero(result.clusters == cluster) for cluster in largest]
    spaces = [comparable(view, result.clusters) for view in items.views]
    rows = [("cluster", "size", "most typical", "set apart by")]
    columns = telling_columns(items.views, items.files, groups, _EXAMPLES)
    if getattr(result.model, "affinity", None) == "precomputed":
        columns = [[] for _ in groups]
    for cluster, members, phrases in zip(largest, groups, columns, strict=True):
        typical = typical_items(spaces, members, result.doubtful, _EXAMPLES)
        examples = ", ".join(brief(items.ids[item]) for item in typical)
        telling = ", ".join(map(shown, phrases)) or "no single column"
        rows.append((brief(str(result.names[cluster])), f"{len(members):,}", examples, telling))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, size, examples, telling in rows:
        print(f"  {name:<{widths[0]}}  {size:>{widths[1]}}  {examples:<{widths[2]}}  {telling}")
    if rest := list(result.sizes.values())[_LISTED:]:
        print(f"  and {len(rest):,} more, of at most {rest[0]:,} items each")


def _print_list(lines: Sequence[str], total: int, where: object) -> None:
    for line in lines:
        print(f"  {line}")
    if total > len(lines):
        print(f"  The rest: {where}")


def brief(name: str) -> str:
    """Long ids are mostly paths, which differ at the end."""
    text = shown(name)
    return text if len(text) <= _LONGEST else f"...{text[3 - _LONGEST :]}"
