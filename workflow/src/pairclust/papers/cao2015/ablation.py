"""What each open choice does to the scores, from the runs under all readings."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from pairclust.papers.cao2015.readings import OpenPoint
from pairclust.papers.cao2015.scores import MEASURES, METRICS, all_link, of_study, summary
from pairclust.papers.cao2015.tables import KEYS, paired
from pairclust.papers.common.readings import DEFAULT, Reading

_CONFIGURED = "as configured"


def ablation_runs(
    scores: pd.DataFrame, points: Sequence[OpenPoint], readings: Sequence[Reading]
) -> pd.DataFrame:
    """A row for each variant and run, with its scores and their ``change in`` each metric."""
    parts = [
        means.join(change[METRICS].add_prefix("change in ")).assign(method=method, condition=name)
        for _, own in scores.groupby("dataset", sort=False)
        for method, name, means, change in _variants(own, points, readings)
    ]
    return pd.concat(parts).reset_index().assign(study="ablation")


def ablation_table(runs: pd.DataFrame) -> pd.DataFrame:
    changes = runs.dropna(subset="change in NMI").drop(columns=METRICS)
    changes = changes.rename(columns={f"change in {metric}": metric for metric in METRICS})
    changes = paired(changes, KEYS[:-1])[[*KEYS, "mean", "low", "high"]]
    changes = changes.rename(columns={"mean": "change"})
    return summary(runs, KEYS[:-1]).merge(changes, how="left", on=KEYS)


def _variants(
    scores: pd.DataFrame, points: Sequence[OpenPoint], readings: Sequence[Reading]
) -> Iterator[tuple[str, str, pd.DataFrame, pd.DataFrame]]:
    """The method, the variant's name, and by run its scores and their change."""
    voting = [reading for reading in readings if reading.votes]
    for method in dict.fromkeys(point.method for point in points):
        rows = all_link(scores[scores["method"] == method])
        under = {name: _by_run(own) for name, own in rows.groupby("reading")}
        (default,) = (under[reading.name] for reading in readings if DEFAULT in reading.marks)
        yield method, _CONFIGURED, default, default * np.nan
        contrasts = _contrasts([p for p in points if p.method in (method, "CMVFC")], voting)
        for point in (point for point in points if point.method == method and len(under) > 1):
            for label in list(point.values)[1:]:
                if label in point.departures:  # The first reading, with this one change.
                    changed = {**readings[0].values, point.name: label}
                    own = [r.name for r in readings if r.values == changed]
                    weights = {own[0]: 1.0, readings[0].name: -1.0}
                else:
                    own = [r.name for r in voting if r.values[point.name] == label]
                    weights = contrasts[point.name, label]
                name = f"{point.name.removeprefix(f'{method} ')} = {label}"
                change = sum(weight * under[reading] for reading, weight in weights.items())
                means = _by_run(rows[rows["reading"].isin(own)])
                yield method, name, means, change
    for method, rows in of_study(scores, "ablation").groupby("method", sort=False):
        before = _by_run(rows[rows["condition"] == _CONFIGURED])
        for condition, variant in rows.groupby("condition", sort=False):
            change = (_by_run(variant) - before) * (np.nan if condition == _CONFIGURED else 1)
            yield method, condition, _by_run(variant), change


def _contrasts(
    points: Sequence[OpenPoint], voting: Sequence[Reading]
) -> dict[tuple[str, str], dict[str, float]]:
    """The readings' weights in each value's least-squares effect.

    The design is not quite orthogonal, so a difference of means would take in other choices.
    """
    values = [(point.name, label) for point in points for label in point.choice().values[1:]]
    chosen = np.array([[r.values[name] == label for name, label in values] for r in voting])
    centred, names = chosen - chosen.mean(axis=0), [r.name for r in voting]
    weights = np.linalg.pinv(centred, rtol=1e-9)
    weights[~np.isclose((weights @ centred).diagonal(), 1)] = np.nan  # Too few readings to tell.
    return {v: dict(zip(names, w, strict=True)) for v, w in zip(values, weights, strict=True)}


def _by_run(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.groupby(["dataset", "per_track", "run"], sort=False)[MEASURES].mean()
