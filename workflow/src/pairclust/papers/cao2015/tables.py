"""Cao's Tables I to V and those that we add: tidy data frames, and their cells to read."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import pandas as pd

from pairclust.papers.cao2015.methods import EXTRA, METHODS
from pairclust.papers.cao2015.scores import METRICS, summary
from pairclust.papers.common.claims import interval

KEYS = ["dataset", "method", "condition", "metric"]
DASH, DAGGER = "\N{EN DASH}", "\N{DAGGER}"
ADDED, PAIRLESS = "not in the paper", "runs without pairs"


def results_table(scores: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    """Each of our rows has the paper's figure for that role, and the data set that it is from."""
    theirs = published[[*KEYS, "published", "published_on", "note"]]
    return summary(scores, KEYS[:-1]).merge(theirs, how="left", on=KEYS)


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


def beside_published(row: Any) -> str:
    printed = f" [{row.published:.2f}{DAGGER * pd.notna(row.note)}]"
    return spread(row) + printed * pd.notna(row.published)


def condition_cells(
    tidy: pd.DataFrame,
    conditions: Iterable[str],
    notes: Mapping[str, str],
    cell: Callable[[Any], str] = spread,
) -> pd.DataFrame:
    """A column a condition."""
    names = tidy["method"].replace({name: f"{name} ({note})" for name, note in notes.items()})
    rows = tidy.assign(method=names, cell=list(map(cell, tidy.itertuples())))
    if "published_on" in rows:
        rows["dataset"] += " [" + rows.groupby("dataset")["published_on"].transform("first") + "]"
    keys = ["dataset", "method", "metric"]
    wide = rows.pivot(index=keys, columns="condition", values="cell")
    order = pd.MultiIndex.from_frame(rows[keys].drop_duplicates())
    wide = wide.reindex(index=order, columns=list(conditions)).fillna(DASH).reset_index()
    return wide.rename(columns={"dataset": "data set"})


def ablation_cells(tidy: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for names, own in tidy.groupby(KEYS[:-1], sort=False):
        row = dict(zip(["data set", "method", "variant"], names, strict=True))
        for one in own.itertuples():
            row[one.metric] = spread(one)
            row[f"change in {one.metric}"] = "" if pd.isna(one.change) else _change(one.change, one)
        rows.append(row)
    return pd.DataFrame(rows)


def _change(mean: float, row: Any) -> str:
    return f"{mean:+z.1f} [{row.low:+z.1f}, {row.high:+z.1f}]"
