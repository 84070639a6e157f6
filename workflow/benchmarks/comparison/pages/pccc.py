"""Baumann and Hochbaum's benchmark, with true and with uncertain pairs, beside their figures."""

from collections.abc import Iterator

import pandas as pd

from benchmarks.comparison.pages.common import Page, Target, mean, of, section
from benchmarks.comparison.plan import NO_PAIRS, NOISY_SETS, OURS, TOLD, TOLERANT
from pairclust.core.sources import workflow_root
from pairclust.papers.common import style

_METHOD = (
    "The benchmark of Baumann and Hochbaum (INFORMS Journal on Computing, doi "
    "10.1287/ijoc.2023.0419), on standardised features, with k given. At P percent there are as "
    "many random pairs as P percent of the items have among them. **Columns marked as published "
    "are their figures; we did not run their code.**"
)
_PUBLISHED = ["PCCC", "PCCC-R", "COPKM", "CSC", "DILS", "LCC", "KMEANS"]
_DRAWN, _NONE = "our own pairs", "ours, no pairs"
_TRUE = (
    "Mean ARI on their own pairs. A published run that found no solution counts as 0. The best is "
    "taken anew for each data set. Their pairs for iris and wine are not among the pinned files, "
    "so we draw those, and keep them out of the means."
)
_NOISY = (
    f"Mean ARI over {', '.join(NOISY_SETS)}. Each pair has a confidence, uniform between the lower "
    "bound and 1, and is right with that chance. Ours told the confidences stands against PCCC-W, "
    'which is told them too, and ours with `error_rate="auto"` alone against PCCC-S. Theirs is one '
    "draw of pairs; ours is the mean of several other draws, with the deviation between them. "
    "Ours without pairs and their k-means show how much of a lead is owed to the features alone."
)
_RIVALS = {TOLD: ("ours, told", "PCCC-W"), TOLERANT: ("ours, not told", "PCCC-S")}


def page(rows: pd.DataFrame, stem: str) -> Page:
    cells = _true_cells(rows[rows["kind"].isin(["stored", "drawn"])])
    scores = cells.columns[3:]
    means = cells.groupby(["group", "percent"], sort=False)[scores].mean().reset_index()
    targets = [
        (f"{group}: ahead of the published PCCC-R in the mean ({lead:+.3f})", lead > 0)
        for group, own in means[means["group"] != _DRAWN].groupby("group", sort=False)
        for lead in [(own["ours"] - own["PCCC-R (published)"]).mean()]
    ]
    noisy = _noisy_cells(rows[rows["kind"] == "confidences"])
    noisy[_NONE] = mean(of(rows, OURS, NO_PAIRS))
    _figure(noisy, f"{stem}-noisy")
    sections = [section("True pairs", _TRUE, means)]
    if len(noisy):
        targets += _noisy_targets(noisy)
        picture = "![ARI against the lower bound of the confidences](pccc-noisy.png)"
        sections.append(section("Uncertain pairs", f"{_NOISY}\n\n{picture}", noisy))
    sections.append(section("True pairs, by data set", "ARI.", cells))
    return Page("The PCCC benchmark", _METHOD, cells, targets, sections)


def _published(name: str) -> pd.DataFrame:
    return pd.read_csv(workflow_root() / "data" / name)


def _true_cells(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows.assign(
        group=rows["group"].where(rows["kind"] == "stored", _DRAWN),
        percent=rows["amount"].astype(int),
    ).sort_values("kind", ascending=False, kind="stable")
    ours = rows.groupby(["group", "dataset", "percent"], sort=False)["ari"].mean().rename("ours")
    theirs = _published("pccc-published.csv").set_index(["dataset", "percent"])[_PUBLISHED]
    theirs = theirs.fillna(0).assign(best=theirs.max(axis=1)).add_suffix(" (published)")
    return ours.reset_index().join(theirs, on=["dataset", "percent"])


def _noisy_cells(rows: pd.DataFrame) -> pd.DataFrame:
    cell = ["percent", "lower bound"]
    rows = rows.assign(**{"percent": rows["amount"].astype(int), "lower bound": rows["noise"]})
    theirs = _published("pccc-published-noisy.csv").rename(columns={"lower_bound": "lower bound"})
    theirs = theirs.set_index(cell)
    columns: dict[str, pd.Series] = {}
    for tool, (name, rival) in _RIVALS.items():
        draws = rows[rows["tool"] == tool].groupby([*cell, "draw"])["ari"].mean().groupby(cell)
        columns |= {name: draws.mean(), f"{name}: deviation": draws.std()}
        columns[f"{rival} (published)"] = theirs[rival]
    columns |= {f"{name} (published)": theirs[name] for name in ("PCCC", "KMEANS")}
    return pd.DataFrame(columns).dropna(subset="ours, told").reset_index()


def _noisy_targets(noisy: pd.DataFrame) -> Iterator[Target]:
    for name, rival in _RIVALS.values():
        leads = noisy[name] - noisy[f"{rival} (published)"]
        levels = leads.groupby(noisy["lower bound"]).mean()
        yield (
            f"{name}: ahead of the published {rival} at every lower bound (least lead "
            f"{levels.min():+.3f}; behind in {(leads < 0).sum()} of {len(leads)} cells)",
            levels.min() > 0,
        )


def _figure(noisy: pd.DataFrame, stem: str) -> None:
    caption = (
        f"PCCC's protocol for uncertain pairs, on {', '.join(NOISY_SETS)}. Solid lines are ours, "
        "with one deviation between draws; dashed lines are published, and of one draw."
    )
    if noisy.empty:
        caption = "Not run: these data sets were left out."
    with style.journal_figure(stem, noisy, 2.3, caption) as figure:
        if noisy.empty:
            return
        panels = figure.subplots(1, noisy["percent"].nunique(), sharey=True)
        for axes, (percent, own) in zip(panels, noisy.groupby("percent"), strict=True):
            x, colours = own["lower bound"], (style.VERMILION, style.BLUE)
            for (name, rival), colour in zip(_RIVALS.values(), colours, strict=True):
                y, spread, theirs = own[name], own[f"{name}: deviation"], f"{rival} (published)"
                axes.plot(x, y, "o-", color=colour, label=name)
                axes.fill_between(x, y - spread, y + spread, color=colour, alpha=0.15, linewidth=0)
                axes.plot(x, own[theirs], "x--", color=colour, label=theirs)
            axes.plot(x, own[_NONE], ":", color=style.BLACK, label=_NONE)
            axes.set(title=f"{percent}%", xlabel="lowest confidence")
        panels[0].set(ylabel="ARI")
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=5)
