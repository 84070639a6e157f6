"""The figure of every claim's effects, and the one of its outcome under each reading."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from pairclust.papers.common.claims import (
    AVERAGE,
    DEPENDS,
    FAILS,
    HOLDS,
    NO_VOTE,
    STANDING,
    Findings,
)
from pairclust.papers.common.style import (
    BLACK,
    BLUE,
    GREY,
    VERMILION,
    WINE,
    journal_figure,
    mark_printed,
)

EFFECT_COLUMNS = ["paper", "claim", "dataset", "effect", "low", "high", "published", "verdict"]
_COLOURS = {HOLDS: BLUE, FAILS: VERMILION, DEPENDS: WINE}
_EFFECTS = (
    "Each claim's effect on each data set, with its 95% interval, averaged over the readings of "
    "the paper. Effects in the shaded range support the claim. A star is the paper's own figure, "
    "on its own data. A hollow dot has no vote."
)
_READINGS = (
    "A column is one reading. Above is the effect that decides each claim under it: blue where the "
    "claim holds, orange where it fails, grey where it is inconclusive and blank without a vote. "
    "The dark cells beneath are the reading's choices."
)


def effects_figure(stem: str | Path, papers: Mapping[str, Findings]) -> None:
    """A column a paper, and in it a line a claim."""
    table = pd.concat(found.effects.assign(paper=paper) for paper, found in papers.items())
    sets = table[table["dataset"] != AVERAGE]
    lines = max(len(found.verdicts) for found in papers.values())
    with journal_figure(stem, sets[EFFECT_COLUMNS], 0.9 + 0.78 * lines, _EFFECTS) as figure:
        columns = figure.add_gridspec(1, len(papers))
        for place, (paper, found) in enumerate(papers.items()):
            rows, claims = table[table["paper"] == paper].dropna(subset="effect"), found.verdicts
            names = list(dict.fromkeys(rows.loc[rows["dataset"] != AVERAGE, "dataset"]))
            colours = dict(zip(names, sns.color_palette("colorblind", len(names)), strict=True))
            colours[AVERAGE] = BLACK
            column = figure.add_subfigure(columns[place])
            column.suptitle(paper, weight="bold")
            panels = column.subplots(len(claims), squeeze=False).flat
            for axes, claim in zip(panels, claims.itertuples(), strict=True):
                _claim_line(axes, claim, rows[rows["claim"] == claim.claim], colours)
            keys = [Line2D([], [], marker="o", c=c, label=name) for name, c in colours.items()]
            keys.append(Line2D([], [], ls="", marker="*", ms=6, c=BLACK, label="in the paper"))
            column.legend(handles=keys, loc="outside lower center", ncols=2, fontsize=6.5)


def _claim_line(axes: Axes, claim: Any, rows: pd.DataFrame, colours: dict[str, Any]) -> None:
    colour = _COLOURS.get(claim.verdict, GREY)
    axes.set_title(claim.claim, loc="left", pad=2)
    axes.set_title(claim.verdict, loc="right", pad=2, color=colour, weight="bold", size=7)
    axes.set_axis_off()
    if rows.empty:
        return
    rows, inks = rows.assign(place=np.arange(len(rows))), [colours[n] for n in rows["dataset"]]
    dots = {"x": "effect", "y": "place", "lw": 0, "legend": False, "zorder": 5, "ax": axes}
    sns.scatterplot(rows, hue="dataset", palette=colours, s=13, **dots)
    sns.scatterplot(rows[rows["verdict"] == NO_VOTE], color="white", s=5, **dots)
    axes.hlines(rows["place"], rows["low"], rows["high"], colors=inks, lw=0.9)
    stars = rows.groupby("published", as_index=False)["place"].mean()
    mark_printed(axes, stars["published"], stars["place"])
    axes.axvline(claim.above, color=BLACK, lw=0.5)
    left, right = axes.get_xlim()
    axes.axvspan(claim.above, min(claim.below, right), color=BLUE, alpha=0.08, lw=0)
    axes.set(xlim=(left, right), ylim=(len(rows) - 0.2, -0.8), yticks=[], ylabel="")
    axes.set_xlabel(claim.measure, size=6, labelpad=0, loc="right", color="0.35")
    axes.tick_params(labelsize=6, length=2, pad=1)
    axes.spines["left"].set_visible(False)
    axes.set_axis_on()


def readings_figure(stem: str | Path, table: pd.DataFrame, caption: str) -> None:
    """A column a reading: its outcomes above, and its choices beneath. ``table`` is the CSV."""
    deciding, readings = (
        table[table["decides"]],
        table.groupby("reading")[table.loc[:, "marks":"dataset"].columns[:-1]].max(),
    )
    chosen = pd.get_dummies(readings.iloc[:, 2:], prefix_sep=": ").T.astype(float)
    numbers = deciding.pivot(index="claim", columns="reading", values="effect")
    outcomes = deciding.pivot(index="claim", columns="reading", values="verdict").map(STANDING.get)
    order = outcomes.sum().reindex(readings.index).sort_values(kind="stable").index
    grid = {"index": table["claim"].unique(), "columns": order}
    numbers = numbers.reindex(**grid).map(
        lambda x: f"{x:z.{0 if abs(x) >= 9.95 else 1 + (abs(x) < 1)}f}"
    )
    marks = readings["marks"][order].map(lambda words: words.replace(" ", "\n"))
    heights = [0.2 * len(numbers), 0.11 * len(chosen)]
    with journal_figure(stem, table, sum(heights) + 0.7, f"{caption} {_READINGS}") as figure:
        above, beneath = figure.subplots(2, height_ratios=heights)
        look = {"cbar": False, "linewidths": 0.5, "yticklabels": True, "vmin": -1, "vmax": 1}
        words = {
            "annot": numbers,
            "fmt": "",
            "annot_kws": {"size": 4.5},
            "xticklabels": list(marks),
        }
        colours = [VERMILION, "0.85", BLUE]
        sns.heatmap(outcomes.reindex(**grid).astype(float), cmap=colours, ax=above, **words, **look)
        sns.heatmap(
            chosen[order], cmap=["0.96", "0.96", "0.3"], xticklabels=False, ax=beneath, **look
        )
        for axes in (above, beneath):
            axes.set(xlabel="", ylabel="")
            axes.tick_params(labelsize=6, length=0)
