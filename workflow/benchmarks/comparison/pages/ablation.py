"""What each step of the default method is worth."""

from dataclasses import fields

import pandas as pd

from benchmarks.comparison.datasets import HELD_OUT
from benchmarks.comparison.pages.common import LEVEL, Page, by_group, section
from benchmarks.comparison.plan import ABLATED, OURS, TOLERANT, WITHOUT_K
from pairclust.methods.constrained_spectral.steps import Steps

_METHOD = (
    "Each step of [the default method](../../constrained-spectral.md) is switched off in turn, on "
    "the same pairs; n is the number of items. A cell is the mean change in ARI, so **a step that "
    "pays is negative**. Time is the CPU time without the step, as a share of that with it."
)
_MODES = {OURS: "", TOLERANT: ", tolerant", WITHOUT_K: ", without k"}


def page(rows: pd.DataFrame, stem: str) -> Page:
    whole = rows[rows["tool"].isin(list(ABLATED))]
    whole = whole.assign(case=whole["pairs"] + whole["tool"].map(_MODES))
    both = rows.merge(
        whole.assign(tool=whole["tool"].map(ABLATED)),
        on=["group", "dataset", "pairs", "draw", "tool"],
        suffixes=("", " whole"),
    ).rename(columns={"setting": "step"})
    both["change"] = both["ari"] - both["ari whole"]
    table = both.groupby(["group", "step", "case", "dataset"], sort=False)["change"].mean()
    table = table.reset_index()
    sections = [
        section(
            "The steps",
            "The fields of `Steps`.",
            [{"step": step.name, "what it does": step.metadata["about"]} for step in fields(Steps)],
        )
    ]
    for group, own in by_group(table):
        changes = own.pivot_table("change", "step", "case", sort=False)
        worst = own.loc[own.groupby("step")["change"].idxmin()].set_index("step")
        seconds = both[both["group"] == group].groupby("step")[["seconds", "seconds whole"]].sum()
        changes["most missed on"] = worst["dataset"].where(worst["change"] < -LEVEL)
        changes["its change"] = worst["change"]
        changes["time"] = seconds["seconds"] / seconds["seconds whole"]
        text = "The change in ARI without each step."
        sections.append(section(f"{group.capitalize()} data sets", text, changes.reset_index()))
    means = table[table["group"] != HELD_OUT].groupby(["step", "group", "case"], sort=False)
    worth = -means["change"].mean().groupby("step", sort=False).min()
    targets = [
        (f"{step} is worth {LEVEL} in some case that the design saw ({gain:z.3f})", gain >= LEVEL)
        for step, gain in worth.items()
    ]
    return Page("Ablation of the default method", _METHOD, table, targets, sections)
