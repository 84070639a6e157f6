"""Cao's Tables I to V and the ablation, as tidy data frames."""

import pandas as pd

from pairclust.papers.cao2015.scores import METRICS, summary
from pairclust.papers.common.verdicts import interval

KEYS = ["dataset", "method", "condition", "metric"]


def results_table(scores: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    """A published figure joins our row only on its own data set; otherwise it has its own row."""
    ours = summary(scores, KEYS[:-1])
    theirs = published[[*KEYS, "mean"]].rename(columns={"mean": "published"})
    joined = ours.merge(theirs, how="left", on=KEYS)
    alone = theirs[~theirs.set_index(KEYS).index.isin(ours.set_index(KEYS).index)]
    table = pd.concat([joined, alone], ignore_index=True)
    return table.astype({"runs": "Int64"})[[*KEYS, "mean", "std", "runs", "published"]]


def ablation_table(scores: pd.DataFrame) -> pd.DataFrame:
    """Each variant, and its paired change from its method's first, the configured one."""
    changes = []
    for (dataset, method), runs in scores.groupby(["dataset", "method"], sort=False):
        configured, *variants = runs["condition"].unique()
        for metric in METRICS:
            wide = runs.pivot(index="run", columns="condition", values=metric)
            for variant in variants:
                change = interval(wide[variant] - wide[configured])
                changes.append([dataset, method, variant, metric, *change])
    paired = pd.DataFrame(changes, columns=[*KEYS, "change", "low", "high"]).round(4)
    return summary(scores, KEYS[:-1]).merge(paired, how="left", on=KEYS)
