"""A finished clustering, and what is written and printed of it."""

import argparse
import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from textwrap import fill, shorten
from typing import Any

import numpy as np

from pairclust.cli.arguments import shown
from pairclust.cli.results.profiles import comparable, telling_features, typical_items
from pairclust.cli.supervision import Supervision
from pairclust.constraints.errors import Link
from pairclust.core.names import listed
from pairclust.core.types import BoolArray, FloatArray, IntArray, Kind
from pairclust.files.items import Items
from pairclust.files.labels import as_cell
from pairclust.files.tables import protected, write_table
from pairclust.methods.catalogue import Method

_LISTED = 20
_LONGEST = 28
SURE = 0.8
"""An item whose cluster is less likely than this is doubtful."""


@dataclass
class Result:
    items: Items
    known: Supervision
    method: Method
    model: Any
    clusters: IntArray
    names: dict[int, int | str]

    @property
    def item_names(self) -> list[int | str]:
        return [self.names[cluster] for cluster in self.clusters.tolist()]

    @cached_property
    def sizes(self) -> dict[int, int]:
        """The largest cluster comes first."""
        clusters, sizes = np.unique(self.clusters, return_counts=True)
        return {int(clusters[i]): int(sizes[i]) for i in np.argsort(-sizes, kind="stable")}

    @cached_property
    def in_order(self) -> list[int]:
        """The clusters with labels, then the others by their numbers."""
        names = {cluster: str(name) for cluster, name in self.names.items()}
        return sorted(names, key=lambda c: (names[c].isdecimal() * len(names[c]), names[c]))

    @cached_property
    def broken(self) -> list[Link]:
        return [(a, b, self._against(a, b)) for a, b in self.known.pairs.violations(self.clusters)]

    @cached_property
    def suspects(self) -> list[tuple[int, int, Kind, float]]:
        """The pairs that are likelier wrong than right, each with its chance of being wrong."""
        found = []
        for a, b, chance in getattr(self.model, "suspects_", ()):
            sign = self.known.pairs.relation(a, b)  # 0 if given both ways: the broken one is meant.
            kind = ("must" if sign > 0 else "cannot") if sign else self._against(a, b)
            found.append((int(a), int(b), kind, float(chance)))
        return found

    @cached_property
    def probabilities(self) -> FloatArray | None:
        found = np.asarray(getattr(self.model, "probabilities_", ()))
        return found if found.shape == (len(self.clusters), len(self.names)) else None

    @cached_property
    def certainty(self) -> FloatArray:
        """The probability of each item's own cluster; NaN if the method gives none."""
        if self.probabilities is None:
            return np.full(len(self.clusters), np.nan)
        return self.probabilities[np.arange(len(self.clusters)), self.clusters]

    @property
    def doubtful(self) -> BoolArray:
        return self.certainty < SURE

    def write_details(self, path: Path) -> None:
        runners_up: list[Any] = [None] * len(self.clusters)
        if self.probabilities is None:
            warnings.warn(
                f"{self.method.name} gives no probabilities, so those columns of {path} are empty",
                stacklevel=2,
            )
        elif len(self.names) > 1:
            others = self.probabilities.copy()
            others[np.arange(len(others)), self.clusters] = -1
            runners_up = [self.names[cluster] for cluster in others.argmax(axis=1).tolist()]
        chances = [None if np.isnan(p) else round(p, 4) for p in self.certainty.tolist()]
        rows = zip(self.items.ids, self.item_names, chances, runners_up, strict=True)
        columns = ("id", "cluster", "probability", "runner_up")
        write_table(path, columns, ([as_cell(cell) for cell in row] for row in rows))

    def write_suspects(self, path: Path) -> None:
        ids = self.items.ids
        rows = (
            (protected(ids[a]), protected(ids[b]), kind, round(chance, 4))
            for a, b, kind, chance in self.suspects
        )
        write_table(path, ("a", "b", "relation", "chance_wrong"), rows)

    def _against(self, a: int, b: int) -> Kind:
        return "cannot" if self.clusters[a] == self.clusters[b] else "must"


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
