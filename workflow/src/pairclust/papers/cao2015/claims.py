"""Cao's claims: one record each, in ``CLAIMS``. docs/faces.md gives the paper's words for each.

A claim has a function of one data set's scores. It gives a value a run, or says what is lacking.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from pairclust.papers.cao2015.arms import LONG_CAST, STEPS, WITH_FALSE
from pairclust.papers.cao2015.data.catalogue import is_simulated
from pairclust.papers.cao2015.methods import BASELINE, METHODS, of_kind
from pairclust.papers.cao2015.scores import (
    METRICS,
    all_link,
    by_feature,
    by_sampling_number,
    of_study,
)
from pairclust.papers.common.claims import Claim, Effect

Values: TypeAlias = pd.Series | pd.DataFrame | str
_STEPS = dict(zip(STEPS, ("no links", "sparse coding", "spectral step", "both"), strict=True))
_BASELINE_CHOICES = tuple(f"{name} {key}" for name, m in METHODS.items() for key in m.open_settings)


class Scores(NamedTuple):
    ours: pd.DataFrame
    """Under one reading."""
    printed: pd.DataFrame


def claim(text: str, measure: str, effect: Callable[..., Values], **terms: Any) -> Claim:
    """``effect`` is applied to each data set's scores, and to the paper's for the same role."""

    def tests(scores: Scores) -> Iterator[Effect]:
        for name, rows in scores.ours.groupby("dataset", sort=False):
            ours = effect(rows)
            if isinstance(ours, str):
                yield Effect(name, no_vote=ours)
                continue
            theirs = effect(scores.printed[scores.printed["dataset"] == name])
            published = np.nan if isinstance(theirs, str) else float(np.min(theirs))
            yield Effect(name, ours, published, "simulated tracks" * is_simulated(name))

    return Claim(text, measure, tests, **{"ignores": _BASELINE_CHOICES, **terms})


def _by_run(rows: pd.DataFrame, by: str, metrics: list[str]) -> pd.DataFrame:
    """A column for each value of ``by``, with the mean of the metrics over its rows."""
    return rows[metrics].mean(axis=1).groupby([rows["run"], rows[by]]).mean().unstack()


def _leads(table: pd.DataFrame, first: str, rivals: list[str]) -> pd.DataFrame:
    return table[rivals].rsub(table[first], axis=0).add_prefix("over ")


def _step_gain(metrics: list[str], step: str, others: list[str], rows: pd.DataFrame) -> Values:
    table = _by_run(of_study(rows, "steps"), "condition", metrics).rename(columns=_STEPS)
    return _leads(table, step, others)


def _lead(metrics: list[str], rivals: list[str], rows: pd.DataFrame) -> Values:
    table = _by_run(all_link(rows), "method", metrics)
    return _leads(table, "CMVFC", [rival for rival in rivals if rival in table])


def _lead_over_views(rows: pd.DataFrame) -> Values:
    table = _by_run(by_feature(rows).query("method in ('CS-VFC', 'CMVFC')"), "condition", ["NMI"])
    return _leads(table, "all", list(table.columns.drop("all"))) if "lbp" in table else "one view"


def _lead_over_numbers(rows: pd.DataFrame) -> Values:
    methods = of_study(rows, "sampling")["method"].unique()
    if not len(methods):
        return "only one sampling number"
    rows = by_sampling_number(rows)
    if rows["drawn_per_track"].max() < rows["per_track"].max() / 2:
        return "tracks too short to sample more faces"
    return _leads(_by_run(rows, "method", ["NMI"]), "CMVFC", [m for m in methods if m != "CMVFC"])


def _cost_of_false_tracks(rows: pd.DataFrame) -> Values:
    rows = of_study(rows, "errors")
    if rows.empty or (rows["RealFaces"] == 100).all():
        return "no false tracks"
    table = _by_run(rows.eval("real = 100 * Accuracy / RealFaces"), "condition", ["real"])
    return table[WITH_FALSE] - table[LONG_CAST]


def _convergence(rows: pd.DataFrame) -> Values:
    rows = of_study(rows, "convergence")
    if rows.empty:
        return "no trace of the objective"
    traces = np.loadtxt(rows["objective"], ndmin=2).T
    left = (traces[-1] - traces[5]) / np.maximum(traces[-1] - traces[0], 1e-9)
    return pd.Series(100 * (1 - left), rows["run"])


_ACCURACY, _BOTH = ["Accuracy"], "points of NMI and accuracy"
CLAIMS = (
    claim(
        "Links help in the sparse coding",
        "points of accuracy gained",
        partial(_step_gain, _ACCURACY, "sparse coding", ["no links"]),
        on_average=True,
    ),
    claim(
        "Links help in the spectral step",
        "points of accuracy gained",
        partial(_step_gain, _ACCURACY, "spectral step", ["no links"]),
        on_average=True,
    ),
    claim(
        "Links help most in both steps",
        f"{_BOTH} over the next best",
        partial(_step_gain, METRICS, "both", ["no links", "sparse coding", "spectral step"]),
        on_average=True,
    ),
    claim("Three descriptors beat pixels alone", _BOTH, partial(_lead, METRICS, ["CS-VFC"])),
    claim(
        "Three descriptors beat the best one",
        "points of NMI",
        _lead_over_views,
        on_average=True,
        published=4,
    ),
    claim(
        "CMVFC beats concatenated descriptors",
        "points of accuracy",
        partial(_lead, _ACCURACY, ["FeatConcate"]),
    ),
    claim(
        "CMVFC beats every baseline",
        "points of accuracy over the best",
        partial(_lead, _ACCURACY, of_kind(BASELINE)),
        ignores=(),
    ),
    claim(
        "CMVFC leads across sample sizes",
        "points of NMI over the next best",
        _lead_over_numbers,
        on_average=True,
        ignores=(),
    ),
    claim(
        "CMVFC withstands false tracks",
        "change in accuracy on the real faces, in points",
        _cost_of_false_tracks,
        above=-9.8,  # The paper's -4.9 lies midway between this and no loss.
    ),
    claim(
        "CMVFC converges in five iterations",
        "% of the objective's rise that five reach",
        _convergence,
        above=95,
    ),
)
