"""The default method against the best other tool in each cell."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.comparison.pages.common import (
    LEVEL,
    Page,
    Target,
    best_settings,
    by_group,
    section,
    shown,
)
from benchmarks.comparison.plan import OURS, TOOLS, WITHOUT_K

_CELL = ["data set", "pairs"]
_METHOD = (
    "Mean ARI over draws of true pairs, which all tools share; n is the number of items, and all "
    "are told k. ConstrainedSpectral has its defaults throughout. **Each peer gets, in each cell, "
    "the best of its settings by the true classes.** scikit-learn and mvlearn take no pairs: they "
    "are the references without them. A lead is ours less the peer's, on the draws that the peer "
    "finished."
)
_SUMMARY = (
    "In each cell, which is a data set with a number of pairs, the best peer is the one over which "
    f"our lead is least. Within {LEVEL} is level."
)


def page(rows: pd.DataFrame, stem: str) -> Page:
    cells = best_settings(rows).groupby(["dataset", "pairs"], sort=False)
    table = pd.DataFrame(row for _, cell in cells for row in _tools(cell))
    peers = table[~table["tool"].isin([OURS, WITHOUT_K])].dropna(subset="lead")
    best = peers.loc[peers.groupby(_CELL, sort=False)["lead"].idxmin()]
    summary = pd.DataFrame(_summary(best))
    Path(f"{stem}.readme.md").write_text(shown(summary), encoding="utf-8")
    losses = best[best["lead"] < -LEVEL].sort_values("lead")
    each = peers.pivot_table("lead", "tool", "group", sort=False).rename(index=_marked)
    given = table[table["tool"] != WITHOUT_K]
    wide = given.pivot_table("ARI", ["group", *_CELL], "tool", sort=False).rename(columns=_marked)
    sections = [
        section("Against the best peer", _SUMMARY, summary),
        section(
            "Every loss",
            "The cells in which a peer is ahead, with its ARI.",
            losses[["group", *_CELL, "tool", "setting", "ARI", "lead"]],
        ),
        section("Against each peer", "Our mean lead, by group of data sets.", each.reset_index()),
        section(
            "Every cell",
            "Mean ARI. `peers.csv` adds each tool's setting, draws, deviation, broken pairs, CPU "
            "seconds and failures.",
            wide.reset_index(),
        ),
    ]
    return Page("Against other tools", _METHOD, table, list(_targets(best)), sections)


def _marked(tool: str) -> str:
    return tool if TOOLS[tool].takes_pairs else f"{tool} (no pairs)"


def _tools(cell: pd.DataFrame) -> Iterator[dict[str, Any]]:
    ours = cell[cell["tool"] == OURS].set_index("draw")["ari"]
    for tool, own in cell.set_index("draw").groupby("tool", sort=False):
        first = own.iloc[0]
        yield {
            "data set": first["dataset"],
            "pairs": first["pairs"],
            "tool": tool,
            "setting": first["setting"],
            "draws": own["ari"].count(),
            "ARI": own["ari"].mean(),
            "deviation": own["ari"].std(),
            "lead": float("nan") if tool == OURS else (ours - own["ari"]).mean(),
            **own[["broken", "clusters", "seconds"]].mean(),
            "failures": "; ".join(own["failure"].dropna().unique()),
            "group": first["group"],
        }


def _summary(best: pd.DataFrame) -> Iterator[dict[str, Any]]:
    for group, own in by_group(best):
        for pairs, cells in own.groupby("pairs", sort=False):
            lead, worst = cells["lead"], cells.loc[cells["lead"].idxmin()]
            ahead, behind = (lead > LEVEL).sum(), (lead < -LEVEL).sum()
            loss = f"{-worst['lead']:.2f} to {worst['tool']} on {worst['data set']}"
            yield {
                "data sets": group,
                "pairs": pairs,
                "ours": (cells["ARI"] + lead).mean(),
                "best peer": cells["ARI"].mean(),
                "median lead": lead.median(),
                "ahead, level, behind": f"{ahead}, {len(lead) - ahead - behind}, {behind}",
                "worst loss": loss if behind else "",
            }


def _targets(best: pd.DataFrame) -> Iterator[Target]:
    for group, own in by_group(best):
        labelled = own["pairs"].str.endswith("labelled")
        lead = own.loc[~labelled, "lead"].mean()
        yield f"{group}: ahead of each cell's best peer in the mean ({lead:+.3f})", lead > 0
        if labelled.any():
            lead = own.loc[labelled, "lead"].mean()
            text = "with labelled rows, level with the better of label spreading and the SVM"
            yield f"{group}: {text} ({lead:+.3f})", lead >= -LEVEL
