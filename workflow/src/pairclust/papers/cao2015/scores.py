"""Stored scores, regrouped as the tables, figures and claims need them."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from pairclust.core.types import IntArray
from pairclust.papers.cao2015.arms import LONG_CAST, WITH_FALSE
from pairclust.papers.cao2015.data.catalogue import original_of
from pairclust.papers.cao2015.methods import METHODS

METRICS = ["NMI", "Accuracy"]
MEASURES = [*METRICS, "TrackAccuracy", "RealFaces"]
PRINTED_ERRORS = {WITH_FALSE: (64.04, 100 - 7.86), LONG_CAST: (74.39, 100.0)}
"""The paper's accuracy on tbbt with false tracks and without, and the share of real ones."""
_TEXT = ("dataset", "method", "condition", "reading", "caveat", "labels", "objective")


def read_scores(files: Iterable[str]) -> pd.DataFrame:
    """Data sets keep the files' order; methods take that of ``METHODS``, with a user's last."""
    options = {"dtype": dict.fromkeys(_TEXT, str), "na_values": {"value": [""]}}
    parts = [pd.read_csv(file, keep_default_na=False, **options) for file in files]
    scores = pd.concat([part for part in parts if len(part)], ignore_index=True)
    places = {name: i for i, name in enumerate(dict.fromkeys([*METHODS, *scores["method"]]))}
    order = np.lexsort((scores["method"].map(places), pd.factorize(scores["dataset"])[0]))
    return scores.iloc[order].reset_index(drop=True)


def read_published(file: str, roles: Mapping[str, str]) -> pd.DataFrame:
    """The paper's tables, with a row for each of our data sets that has the same role."""
    ours = pd.DataFrame({"dataset": list(roles), "published_on": map(original_of, roles.values())})
    table = pd.read_csv(file).rename(columns={"dataset": "published_on", "mean": "published"})
    return ours.merge(table.drop(columns="std"), on="published_on")


def printed_scores(published: pd.DataFrame) -> pd.DataFrame:
    """The paper's figures in the form of ours, as two equal runs, since it gives no others."""
    rows = published.assign(study=np.where(published["table"] <= 2, "steps", "links"))
    keys = ["dataset", "study", "method", "condition"]
    parts = [rows.pivot(index=keys, columns="metric", values="published").reset_index()]
    for name in rows.loc[rows["published_on"] == "tbbt", "dataset"].unique():
        cells = [(name, "errors", "CMVFC", tracks, *x) for tracks, x in PRINTED_ERRORS.items()]
        parts.append(pd.DataFrame(cells, columns=[*keys, "Accuracy", "RealFaces"]))
    return pd.concat([part.assign(run=run) for part in parts for run in (0, 1)], ignore_index=True)


def labels_of(text: str) -> IntArray:
    return np.array(text.split(), dtype=np.int64)


def summary(scores: pd.DataFrame, keys: list[str], metrics: list[str] = METRICS) -> pd.DataFrame:
    """Mean, deviation and runs of each metric."""
    long = scores.set_index(keys)[metrics].rename_axis(columns="metric").stack()
    groups = long.groupby([*keys, "metric"], sort=False)
    return groups.agg(mean="mean", std="std", runs="count").round(4).reset_index()


def of_study(scores: pd.DataFrame, study: str) -> pd.DataFrame:
    return scores[scores["study"] == study]


def all_link(scores: pd.DataFrame) -> pd.DataFrame:
    return scores[(scores["study"] == "links") & (scores["condition"] == "All-link")]


def by_feature(scores: pd.DataFrame) -> pd.DataFrame:
    """All-link runs with the feature as their condition."""
    main, others = all_link(scores), of_study(scores, "features")
    single = main[main["method"].isin(others["method"])].assign(condition="intensity")
    return pd.concat([single, others, main[main["method"] == "CMVFC"].assign(condition="all")])


def by_sampling_number(scores: pd.DataFrame) -> pd.DataFrame:
    runs = pd.concat([all_link(scores), of_study(scores, "sampling")])
    order = pd.factorize(runs["dataset"])[0]
    return runs.iloc[np.lexsort((runs["per_track"], order))]
