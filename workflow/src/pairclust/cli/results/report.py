"""What ``pairclust cluster`` prints."""

import argparse
from textwrap import fill, shorten

import numpy as np

from pairclust.cli.arguments import shown
from pairclust.cli.results.profiles import comparable, telling_features, typical_items
from pairclust.cli.results.result import SURE, Result
from pairclust.core.names import listed

_LISTED = 20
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
    if len(views := result.items.named_views) > 1 and hasattr(model, "view_weights_"):
        weights = [f"{v[0]} {w:.2f}" for v, w in zip(views, model.view_weights_, strict=True)]
        print(f"View weights: {shown(', '.join(weights))}.")
    _print_clusters(result)
    if doubtful := int(result.doubtful.sum()):
        where = args.details or "run with --details FILE"
        print(f"Doubtful items (under {SURE:.0%} sure): {doubtful:,}. Which: {where}.")
    if (labels := result.known.labels) is not None:
        names = zip(ids, labels, result.item_names, strict=True)
        astray = [f"{shown(a)} ({shown(b)})" for a, b, name in names if b not in (None, name) and b]
        if astray:
            print(f"Labelled items outside their label's cluster: {listed(astray, 5)}.")
    _print_pairs(result, args)


def _print_pairs(result: Result, args: argparse.Namespace) -> None:
    model, ids, n_pairs = result.model, result.items.ids, result.known.pairs.n_known
    if getattr(model, "error_rate", 0) == "auto" and n_pairs:
        print(f"Estimated share of wrong pairs: {model.error_rate_:.1%}.")
    if people := sorted(getattr(model, "reliability_", {}).items(), key=lambda entry: entry[1]):
        shares = ", ".join(f"{shown(str(who))} {share:.0%}" for who, share in people)
        print(fill(f"Share of right answers: {shares}.", 100, subsequent_indent="  "))
    print(f"Broken pairs: {len(result.broken):,} of {n_pairs:,}.")
    chances = {s[:3]: f": wrong with probability {min(s[3], 0.99):.2f}" for s in result.suspects}
    pairs = list(dict.fromkeys([*chances, *result.broken]))
    for a, b, kind in pairs[:_LISTED]:
        print(f"  {shown(ids[a])} {kind}-link {shown(ids[b])}{chances.get((a, b, kind), '')}")
    if pairs[_LISTED:]:
        print(f"  The rest: {args.broken or 'run with --broken FILE'}")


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
    rows = [("cluster", "size", "most typical", "set apart by", "")]
    is_affinity = getattr(result.model, "affinity", None) == "precomputed"
    features = [[]] * len(groups) if is_affinity else telling_features(items, groups)
    texts = [block.values for blocks in items.blocks for block in blocks if block.kind == "text"]
    for cluster, members, phrases in zip(largest, groups, features, strict=True):
        typical = typical_items(spaces, members, result.doubtful)
        examples = ", ".join(brief(items.ids[item]) for item in typical)
        quote = shorten(" ".join(texts[0][typical[0]]), 90, placeholder=" ...") if texts else ""
        name, telling = brief(str(result.names[cluster])), shown(", ".join(phrases))
        rows.append((name, f"{len(members):,}", examples, telling or "-", shown(quote)))
    wide = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, size, examples, telling, quote in rows:
        print(f"  {name:<{wide[0]}}  {size:>{wide[1]}}  {examples:<{wide[2]}}  {telling}")
        if quote:
            print(f'      "{quote}"')
    if rest := list(result.sizes.values())[_LISTED:]:
        print(f"  and {len(rest):,} more, of at most {rest[0]:,} items each")


def brief(name: str) -> str:
    """Long ids are mostly paths, which differ at the end."""
    text = shown(name)
    return text if len(text) <= _LONGEST else f"...{text[3 - _LONGEST :]}"
