"""Cao's Tables I to V and those that we add: tidy data frames, and their cells to read."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from pairclust.papers.cao2015.methods import EXTRA, METHODS
from pairclust.papers.cao2015.scores import METRICS, summary
from pairclust.papers.common.claims import interval

KEYS = ["dataset", "method", "condition", "metric"]
DASH, DAGGER = "\N{EN DASH}", "\N{DAGGER}"
ADDED, PAIRLESS = "not in the paper", "runs without pairs"


def results_table(scores: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    """A published figure joins our row only on its own data set; otherwise it has its own row."""
    ours = summary(scores, KEYS[:-1])
    theirs = published[[*KEYS, "mean"]].rename(columns={"mean": "published"})
    joined = ours.merge(theirs, how="left", on=KEYS)
    alone = theirs[~theirs.set_index(KEYS).index.isin(ours.set_index(KEYS).index)]
    table = pd.concat([joined, alone], ignore_index=True)
    return table.astype({"runs": "Int64"})[[*KEYS, "mean", "std", "runs", "published"]]


def added_methods(scores: pd.DataFrame) -> dict[str, str]:
    """A note on each method that is not the paper's."""
    return {
        name: ADDED if uses_pairs else f"{ADDED}; {PAIRLESS}"
        for name, uses_pairs in scores.groupby("method", sort=False)["uses_pairs"].first().items()
        if name not in METHODS or METHODS[name].kind == EXTRA
    }


def comparison_table(scores: pd.DataFrame) -> pd.DataFrame:
    """Each added method less CMVFC, run by run."""
    notes, keys = added_methods(scores), ["dataset", "condition", "run"]
    added = scores[scores["method"].isin(notes)]
    cmvfc = added[keys].merge(scores[scores["method"] == "CMVFC"], how="left", on=keys)
    leads = added.assign(**{metric: added[metric] - cmvfc[metric].to_numpy() for metric in METRICS})
    table = paired(leads, KEYS[:-1]).rename(columns={"mean": "lead"})
    return table.assign(note=table["method"].map(notes))


def paired(differences: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Each metric's mean with its 95% interval, and the runs in which it is above and below 0."""
    rows = [
        [*names, metric, *interval(x := own[metric]), len(x), (x > 1e-9).sum(), (x < -1e-9).sum()]
        for names, own in differences.groupby(keys, sort=False)
        for metric in METRICS
    ]
    columns = [*keys, "metric", "mean", "low", "high", "runs", "ahead", "behind"]
    return pd.DataFrame(rows, columns=columns).round(4)


def spread(row: Any) -> str:
    std = "" if pd.isna(row.std) else f" \N{PLUS-MINUS SIGN} {row.std:.2f}"
    return f"{row.mean:.2f}{std}"


def lead(row: Any) -> str:
    return f"{_change(row.lead, row)} {row.ahead}:{row.behind}"


def condition_cells(
    tidy: pd.DataFrame,
    conditions: Iterable[str],
    notes: Mapping[str, str],
    published: pd.DataFrame | None = None,
    cell: Callable[[Any], str] = spread,
) -> pd.DataFrame:
    """A column a condition. The paper's rows follow ours, and are marked as its."""
    ours = tidy[tidy["runs"].notna()]
    names = ours["method"].replace({name: f"{name} ({note})" for name, note in notes.items()})
    parts = [ours.assign(method=names, cell=list(map(cell, ours.itertuples())))]
    if published is not None:
        figures = [cell(row) + DAGGER * pd.notna(row.note) for row in published.itertuples()]
        parts.append(published.assign(dataset=published["dataset"] + " (published)", cell=figures))
    rows, keys = pd.concat(parts), ["dataset", "method", "metric"]
    wide = rows.pivot(index=keys, columns="condition", values="cell")
    order = pd.MultiIndex.from_frame(rows[keys].drop_duplicates())
    wide = wide.reindex(index=order, columns=list(conditions)).fillna(DASH).reset_index()
    return _without_repeats(wide, keys[:2])


def ablation_cells(tidy: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for names, own in tidy.groupby(KEYS[:-1], sort=False):
        row = dict(zip(["dataset", "method", "variant"], names, strict=True))
        for one in own.itertuples():
            row[one.metric] = spread(one)
            row[f"change in {one.metric}"] = "" if pd.isna(one.change) else _change(one.change, one)
        rows.append(row)
    return _without_repeats(pd.DataFrame(rows), KEYS[:2])


def _change(mean: float, row: Any) -> str:
    return f"{mean:+z.1f} [{row.low:+z.1f}, {row.high:+z.1f}]"


def _without_repeats(cells: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
    shown = cells.copy()
    for depth, column in enumerate(columns, start=1):
        shown.loc[cells.duplicated(list(columns[:depth])), column] = ""
    return shown.rename(columns={"dataset": "data set"}).rename_axis(columns=None)
