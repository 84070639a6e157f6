"""Stored scores, regrouped as the tables, figures and claims need them."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from pairclust.core.types import IntArray

METRICS = ["NMI", "Accuracy"]


def read_scores(files: Iterable[str]) -> pd.DataFrame:
    """The files are ``<study>/<method>.csv``."""
    text = dict.fromkeys(("dataset", "condition", "labels"), str)
    options = {"dtype": text, "keep_default_na": False, "na_values": {"value": [""]}}
    parts = [pd.read_csv(file, **options).assign(study=Path(file).parent.name) for file in files]
    return pd.concat([part for part in parts if len(part)], ignore_index=True)


def labels_of(text: str) -> IntArray:
    return np.array(text.split(), dtype=np.int64)


def summary(scores: pd.DataFrame, keys: list[str], metrics: list[str] = METRICS) -> pd.DataFrame:
    """Mean, deviation and runs of each metric."""
    long = scores.set_index(keys)[metrics].rename_axis(columns="metric").stack()
    groups = long.groupby([*keys, "metric"], sort=False)
    return groups.agg(mean="mean", std="std", runs="count").round(4).reset_index()


def all_link(scores: pd.DataFrame) -> pd.DataFrame:
    return scores[(scores["study"] == "links") & (scores["condition"] == "All-link")]


def by_feature(scores: pd.DataFrame) -> pd.DataFrame:
    """All-link runs with the feature as their condition."""
    main, others = all_link(scores), scores[scores["study"] == "features"]
    single = main[main["method"].isin(others["method"])].assign(condition="intensity")
    return pd.concat([single, others, main[main["method"] == "CMVFC"].assign(condition="all")])


def by_sampling_number(scores: pd.DataFrame) -> pd.DataFrame:
    runs = pd.concat([all_link(scores), scores[scores["study"] == "sampling"]])
    order = pd.factorize(runs["dataset"])[0]
    return runs.iloc[np.lexsort((runs["per_track"], order))]
