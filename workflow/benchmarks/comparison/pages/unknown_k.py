"""What it costs not to be told the number of clusters."""

import pandas as pd

from benchmarks.comparison.datasets import MADE
from benchmarks.comparison.pages.common import Page, Target, by_group, label, section
from benchmarks.comparison.plan import FEW, MANY, OURS, SOME, TRUE_ANSWERS, WITHOUT_K

_METHOD = (
    "The default method with k and without it, on the same true pairs; n is the number of items. "
    "Exact is the share of fits that find the number of classes, and in range the share whose "
    "plausible range holds it."
)
_MOST_GAP = {label(FEW): 0.07, label(SOME): 0.04, label(MANY): 0.04}
_SCORES = ["with k", "without k", "gap", "exact", "in range"]
_OVERLAPPING = "300 classes of 10"


def page(rows: pd.DataFrame, stem: str) -> Page:
    cell = ["group", "dataset", "pairs"]
    known = rows[rows["tool"] == OURS].set_index([*cell, "draw"])["ari"]
    found = rows[rows["tool"] == WITHOUT_K].set_index([*cell, "draw"])
    columns = {
        "k": found["k"],
        "found": found["clusters"],
        "with k": known,
        "without k": found["ari"],
        "gap": known - found["ari"],
        "exact": found["clusters"] == found["k"],
        "in range": found["k"].between(found["k_low"], found["k_high"]),
    }
    table = pd.DataFrame(columns, found.index).groupby(cell, sort=False).mean().reset_index()
    table["k"] = table["k"].astype(int)
    made, asked = table[table["group"] == MADE], table[table["pairs"] == label(TRUE_ANSWERS)]
    real = table[table["pairs"].isin(list(_MOST_GAP))]
    means = pd.concat(
        own.groupby(["group", "pairs"], sort=False)[_SCORES].mean() for _, own in by_group(real)
    )
    targets: list[Target] = [
        (
            f"{group}, {pairs}: a gap of at most {_MOST_GAP[pairs]} ({gap:.3f})",
            gap <= _MOST_GAP[pairs],
        )
        for (group, pairs), gap in means["gap"].items()
    ]
    for name, exact, gap in made[["dataset", "exact", "gap"]].itertuples(index=False):
        if name == _OVERLAPPING:
            targets.append((f"{name}: a gap of at most 0.04 ({gap:.3f})", gap <= 0.04))
        else:
            targets.append((f"{name}: the exact k in every draw ({exact:.0%})", exact == 1))
    targets += [
        (f"digits, {label(TRUE_ANSWERS)} to ask: ARI 0.9 without k ({score:.3f})", score >= 0.9)
        for score in asked["without k"]
    ]
    sections = [
        section("Real data", "Mean ARI over data sets.", means.reset_index()),
        section("Made data", "Gaussian classes, without pairs.", made.drop(columns=cell[::2])),
        section("After `ask`", "The questions are chosen without k.", asked.drop(columns="group")),
        section("By data set", "Means over draws.", real),
    ]
    return Page("Without the number of clusters", _METHOD, table, targets, sections)
