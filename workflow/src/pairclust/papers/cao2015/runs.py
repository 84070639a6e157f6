"""One method's arms, run on every repetition."""

import warnings
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd

from pairclust.core.seeds import derive_seed
from pairclust.core.types import IntArray
from pairclust.papers.cao2015.arms import ESTIMATORS, Arm, Graph
from pairclust.papers.cao2015.features import Features
from pairclust.papers.cao2015.protocol import Sample, Samples, score

Graphs = Mapping[tuple[Graph, int], Any]
COLUMNS = [
    *("dataset", "method", "condition", "value", "per_track", "run", "has_cannot_links"),
    *("NMI", "Accuracy", "TrackAccuracy", "RealFaces", "labels"),
]


def run_arms(
    dataset: str,
    method: str,
    arms: Sequence[Arm],
    samples: Samples,
    graphs: Graphs,
    features: Features,
    seed: int,
) -> pd.DataFrame:
    """A row for each arm and repetition, with its scores and its labels."""
    module, name = ESTIMATORS[method]
    estimator = getattr(import_module(f"pairclust.{module}"), name)
    rows, fitted = [], dict[str, IntArray]()
    for arm in arms:
        for run, sample in enumerate(samples[arm.draw]):
            plain = _in_effect(arm, sample)
            if method == "HMRF-com" and plain.links == "none":
                continue  # As in the paper: its field is made of links.
            key = repr((plain, run))
            if key not in fitted:
                state = derive_seed(seed, "clustering", dataset, run)
                model = estimator(sample.n_people, random_state=state, **arm.options)
                fitted[key] = _fit(model, plain, sample, run, graphs, features)
            where = dataset, method, arm.condition, arm.value, arm.draw.per_track, run
            scores = score(sample, fitted[key]).values()
            rows.append([*where, sample.has_cannot_links, *scores, _text(fitted[key])])
    return pd.DataFrame(rows, columns=COLUMNS)


def _in_effect(arm: Arm, sample: Sample) -> Arm:
    """Arms that come to the same thing are made equal, and so are fitted once."""
    graphs = tuple(graph._replace(links=sample.in_effect(graph.links)) for graph in arm.graphs)
    return arm._replace(condition="", value=None, links=sample.in_effect(arm.links), graphs=graphs)


def _fit(
    model: Any, arm: Arm, sample: Sample, run: int, graphs: Graphs, features: Features
) -> IntArray:
    X: Any
    if arm.graphs:
        model.set_params(affinity="precomputed")
        X = [graphs[graph, run] for graph in arm.graphs]
        X = X if len(X) > 1 else X[0]
    else:
        X = features.rows(str(arm.features), str(arm.view), sample.indices)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "ULDML needs both")  # The tables' captions say so.
        return np.asarray(model.fit(X, constraints=sample.links_of(arm.links)).labels_)


def _text(labels: IntArray) -> str:
    return " ".join(map(str, labels.tolist()))
