"""The pages that compare ARI, each made from the rows of its runs. docs/benchmark.md is the key."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from benchmarks import plan
from benchmarks.page import Page
from benchmarks.plan import ABLATED, AUTO, CROWD, NONE, ONE_VIEW, OURS, PEERS, WITHOUT_K
from benchmarks.runs import RUN
from pairclust.core.sources import workflow_root
from pairclust.papers.common.markup import markdown_table

MEAN, BEST, _CELL = "mean", "best peer", ["pairs", "data set"]
_KEY = (
    f"Scores are mean ARI; `{OURS}` is the default method with k given. [The protocol]"
    "(../../benchmark.md) has the data, the kinds of pairs and the tools."
)


def page(name: str, files: Sequence[str], runs: Sequence[Any], left_out: Sequence[str]) -> Page:
    planned = pd.DataFrame(runs, columns=RUN, dtype=object)
    rows = planned.merge(pd.concat(map(pd.read_csv, files)), on=RUN)
    made = globals()[name.replace("-", "_")](rows)
    failed = rows[rows["failure"].notna()].groupby("tool").size()
    notes = [made.method, _KEY]
    notes += [f"{tool} failed in {count} runs." for tool, count in failed.items()]
    notes += [f"Left out, being absent: {', '.join(left_out)}."] * bool(left_out)
    return made._replace(method=" ".join(notes), table=made.table.reset_index())


def scores(rows: pd.DataFrame, figures: Sequence[str] = (), of: str = OURS) -> pd.DataFrame:
    """A row for each kind of pairs and data set, below the means over the data sets.

    A tool's column has its best setting in each row. ``figures`` are more columns, of one tool.
    A failed run of ours scores 0; a peer is judged on the draws that it finished.
    """
    rows = rows.assign(ari=rows["ari"].where(rows["tool"].isin(PEERS), rows["ari"].fillna(0)))
    means = rows.groupby([*_CELL, "tool", "setting"], dropna=False)["ari"].mean()
    table = means.groupby([*_CELL, "tool"]).max().unstack()[rows["tool"].unique()]
    table = table.reindex(pd.MultiIndex.from_frame(rows[_CELL].drop_duplicates()))
    for tool in table.columns.intersection(list(plan.UNPAIRED)):  # One run serves all its rows.
        table[tool] = table[tool].groupby("data set").transform("first")
    if len(others := table.columns.intersection(list(PEERS))) > 1:
        table.insert(1, BEST, table[others].max(axis=1))
    table = table.join(rows[rows["tool"] == of].groupby(_CELL)[list(figures)].mean())
    overall = table.groupby("pairs", sort=False).agg(lambda c: c.mean(skipna=c.name in figures))
    return pd.concat([pd.concat({MEAN: overall}, names=["data set"]).swaplevel(), table])


def at_least(what: str, values: Any, bound: float) -> list[tuple[str, bool]]:
    """A target for each value of a series, which is named by its index. NaN is a miss."""
    return [
        (f"{name}: {what} {value:z.3f}, needs {bound:g} or more", bool(value >= bound))
        for name, value in values.items()
    ]


def _means(table: Any) -> Any:
    return table.xs(MEAN, level="data set")


def _no_harm(ari: pd.Series) -> list[tuple[str, bool]]:
    """Pairs may cost no data set more than 0.05."""
    by_set = ari.unstack("pairs", sort=False)
    changes = by_set.drop(columns=NONE.name).sub(by_set[NONE.name], axis=0)
    worst = {f"{pairs}, on {own.idxmin()}": own.min() for pairs, own in changes.items()}
    return at_least("the least gain over no pairs is", worst, -0.05)


def peers(rows: pd.DataFrame) -> Page:
    table = scores(rows)
    means = _means(table)
    targets = at_least("the mean lead over the best peer is", means[OURS] - means[BEST], 0)
    method = "True pairs, or labelled rows. An empty cell is a tool that was not run."
    short = means[[OURS, "k-means", BEST]].map("{:.2f}".format, na_action="ignore")
    readme = markdown_table(short.reset_index())
    return Page("Against other tools", method, table, targets + _no_harm(table[OURS]), readme)


def wrong_pairs(rows: pd.DataFrame) -> Page:
    table = scores(rows, ["wrong pairs listed", "listed pairs wrong"])
    means = _means(table).drop(NONE.name)
    targets = at_least("the default's mean lead over auto is", means[OURS] - means[AUTO], -0.04)
    targets += at_least("the mean lead over the best peer is", means[OURS] - means[BEST], 0)
    method = (
        'Random pairs, some of them flipped. `auto` is ours with `error_rate="auto"`. The last '
        "two columns are shares, by the default's `suspects_`."
    )
    return Page("Wrong pairs", method, table, targets + _no_harm(table[OURS]))


def unknown_k(rows: pd.DataFrame) -> Page:
    table = scores(rows, ["clusters", "classes"], WITHOUT_K)
    none = _means(table).loc[[NONE.name]]
    targets = at_least("the mean lead over HDBSCAN is", none[WITHOUT_K] - none["HDBSCAN"], 0)
    method = "`without-k` is ours when it estimates the number of clusters, which `clusters` shows."
    return Page("Unknown k", method, table, targets + _no_harm(table[WITHOUT_K]))


def true_pairs(rows: pd.DataFrame) -> Page:
    table, method = scores(rows), "True pairs that are very few, or n that are chosen unevenly."
    return Page("Uneven pairs", method, table, _no_harm(table[OURS]))


def crowds(rows: pd.DataFrame) -> Page:
    table = scores(rows)
    goals = {"dogs3": 0.8, "birds5": 0.72, "dogs3-thumbnails": 0.54, "birds5-thumbnails": 0.62}
    reached = table[OURS][CROWD.name].drop(MEAN)
    targets = [t for name in reached.index for t in at_least("ARI", reached[[name]], goals[name])]
    method = "The answers of 300 people on each set. Ours is told who gave each."
    return Page("Real people's answers", method, table, targets)


def calibration(rows: pd.DataFrame) -> Page:
    rows = rows.assign(gap=rows["probability"] - rows["accuracy"])
    rows["size of gap"] = rows.groupby(_CELL)["gap"].transform("mean").abs()
    table = scores(rows, ["probability", "accuracy", "gap", "size of gap"])
    gaps = _means(table)["gap"].items()
    targets = [
        (f"{pairs}: the mean gap is {gap:+.3f}, within 0.05", abs(gap) <= 0.05)
        for pairs, gap in gaps
    ]
    method = (
        "The mean probability that ours gives an item's own cluster, against the share of items "
        "that are right once clusters are matched to classes."
    )
    return Page("Probabilities", method, table, targets)


def views(rows: pd.DataFrame) -> Page:
    table = scores(rows)
    leads = (table[OURS] - table[ONE_VIEW]).drop(MEAN, level="data set")
    leads.index = leads.index.map(", ".join)
    method = "Faces by intensity, LBP and Gabor. `one-view` is ours on the best of the three."
    return Page("Three views", method, table, at_least("the lead over one view is", leads, -0.05))


def questions(rows: pd.DataFrame) -> Page:
    table = scores(rows, ["clusters", "classes", "items shown", "group not offered"], WITHOUT_K)
    ari = table[WITHOUT_K].drop(MEAN, level="data set")
    targets = _no_harm(ari.loc[[NONE.name, plan.ASKED.name]])
    for name, goal in {"banking77": 0.6, "dogs3": 0.93}.items():
        if (cell := (plan.PLACED[name].name, name)) in ari:
            targets += at_least("ARI", {", ".join(cell): ari[cell]}, goal)
    method = (
        "A simulated person replies to `Questions` and slips 5% of the time. No k is given. "
        "`group not offered` counts the items whose group existed but had to be named."
    )
    return Page("Answering questions", method, table.drop(MEAN, level="data set"), targets)


def pccc(rows: pd.DataFrame) -> Page:
    true = pd.read_csv(workflow_root() / "data/pccc-published.csv")
    true[_CELL] = pd.concat([true["percent"].map("{}%".format), true["dataset"]], axis=1)
    theirs = true.melt(_CELL, true.loc[:, "PCCC":"KMEANS"].columns, "tool", "ari")
    table = scores(pd.concat([rows, theirs.merge(rows[_CELL].drop_duplicates())]))
    if rows.loc[rows["tool"] == AUTO, "data set"].nunique() == 3:  # They publish only that mean.
        noisy = pd.read_csv(workflow_root() / "data/pccc-published-noisy.csv")
        for (low, name), ari in noisy.groupby("lower_bound").mean().iloc[:, 1:].stack().items():
            table.loc[(f"confidence from {low:g}", MEAN), name] = ari
    means = _means(table)
    targets = []
    for ours, rival in ((OURS, "PCCC-R"), (OURS, "PCCC-W"), (AUTO, "PCCC-S")):
        if rival in means:
            leads = (means[ours] - means[rival]).dropna()
            targets += at_least("the least lead is", {f"{ours} against {rival}": leads.min()}, 0)
    method = (
        "The benchmark of Baumann and Hochbaum. **Columns in capitals are their published "
        "figures; we did not run their code.** A run that found no solution counts as 0. With "
        "confidences, `ours` is told them, as PCCC-W is; `auto` and PCCC-S are not."
    )
    return Page("The PCCC benchmark", method, table, targets)


def ablation(rows: pd.DataFrame) -> Page:
    table = scores(rows.assign(tool=rows["tool"].where(rows["tool"] != ABLATED, rows["setting"])))
    parts = table.columns.drop(OURS)
    table[parts] = table[parts].rsub(table[OURS], axis=0)
    gains = table.drop(MEAN, level="data set")[parts].mean()
    method = (
        "A part's column is the ARI that ours loses without it. A part pays if its mean over all "
        "data sets and kinds of pairs is 0.002 or more."
    )
    return Page("Ablation", method, table, at_least("the mean gain is", gains, 0.002))
