"""True pairs must not hurt, however unevenly they fall, and the order of rows must not matter."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from benchmarks.comparison.pages.common import (
    Page,
    by_group,
    by_set,
    label,
    mean,
    of,
    section,
)
from benchmarks.comparison.plan import NO_PAIRS, OURS, SHUFFLED, UNEVEN

_METHOD = (
    "The default method, with k given, on true pairs of the kinds that people give: n pairs that "
    "all touch one class, n must-links, n cannot-links, 5 random pairs, and the first answers to "
    "`ask`. A change is the ARI less that of the same data without pairs."
)
_MARGIN = 0.02


def page(rows: pd.DataFrame, stem: str) -> Page:
    none = by_set(of(rows, OURS, NO_PAIRS))
    rows = rows.assign(change=rows["ari"] - rows["dataset"].map(none))
    kinds = pd.DataFrame(row for group, own in by_group(rows) for row in _kinds(group, own))
    orders = pd.DataFrame(row for group, own in by_group(rows) for row in _orders(group, own))
    targets = [
        (f"{group}, {pairs}: at most {_MARGIN} below no pairs ({change:+.3f})", change >= -_MARGIN)
        for group, pairs, change in kinds[["group", "pairs", "change"]].itertuples(index=False)
    ]
    for group, own in by_group(orders):
        same, fits = own["same partition"].sum(), own["fits"].sum()
        targets.append(
            (f"{group}: shuffled rows keep the partition ({same} of {fits})", same == fits)
        )
    table = of(rows, OURS, *UNEVEN).pivot_table("change", ["group", "dataset"], "pairs", sort=False)
    table = table.reset_index()
    table.insert(2, "ARI, no pairs", table["dataset"].map(none))
    sections = [
        section("Uneven pairs", "Means over draws and data sets, and the worst set.", kinds),
        section("Shuffled rows", "The same items and pairs, in a random order.", orders),
        section("By data set", "The mean change.", table),
    ]
    return Page("True pairs must not hurt", _METHOD, table, targets, sections)


def _kinds(group: str, rows: pd.DataFrame) -> Iterator[dict[str, Any]]:
    for case in UNEVEN:
        own = of(rows, OURS, case)
        changes = by_set(own, "change")
        yield {
            "group": group,
            "pairs": label(case),
            "change": changes.mean(),
            "share of fits that lose over 0.1": mean(own.assign(hurt=own["change"] < -0.1), "hurt"),
            "share warned": mean(own, "warned"),
            "worst set": changes.idxmin(),
            "its change": changes.min(),
        }


def _orders(group: str, rows: pd.DataFrame) -> Iterator[dict[str, Any]]:
    plain, shuffled = (rows[rows["tool"] == tool] for tool in (OURS, SHUFFLED))
    both = plain.merge(shuffled, on=["dataset", "pairs", "draw"])
    for pairs, own in both.groupby("pairs", sort=False):
        same = own["partition_x"] == own["partition_y"]
        yield {
            "group": group,
            "pairs": pairs,
            "fits": len(own),
            "same partition": int(same.sum()),
            "largest change of ARI": (own["ari_x"] - own["ari_y"]).abs().max(),
            "differs on": ", ".join(own.loc[~same, "dataset"].unique()),
        }
