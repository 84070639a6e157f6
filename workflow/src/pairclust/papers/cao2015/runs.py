"""Arms, run on every repetition, and the sparse-code graphs that they share."""

import warnings
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from pairclust.core.seeds import derive_seed
from pairclust.core.threads import serial_libraries
from pairclust.core.types import FloatArray
from pairclust.graphs.sparse_coding import subspace_graph
from pairclust.methods.catalogue import find_method
from pairclust.papers.cao2015.arms import CAVEATS, Arm, Draw, Graph, Repetitions, View
from pairclust.papers.cao2015.data.face_set import FaceSet
from pairclust.papers.cao2015.protocol import Sample, draw_samples, score

Features = Callable[[View], FloatArray]
"""All faces' rows in a view."""
_COLUMNS = [
    *("dataset", "reading", "study", "method", "condition", "value", "per_track", "run"),
    *("NMI", "Accuracy", "TrackAccuracy", "RealFaces", "drawn_per_track"),
    *("has_cannot_links", "uses_pairs", "caveat", "labels", "objective"),
]
_method = cache(find_method)


def stored_features(raw: str, reduced: str) -> Features:
    """The configured views, from the files that hold them."""

    @cache
    def rows(view: View) -> FloatArray:
        with np.load(reduced if view.form else raw) as stored:
            return stored[view.name]

    return rows


def coded(graph: Graph, sample: Sample, features: Features) -> sparse.csr_array:
    form = graph.views[0].form
    with serial_libraries():
        return subspace_graph(
            np.hstack([features(view)[sample.indices] for view in graph.views], dtype=np.float64),
            sample.links_of(graph.links),
            alpha_z=graph.alpha_z,
            alpha_e=graph.alpha_e,
            centre=False,  # If they are centred, it is on all faces.
            rescale=bool(form and form.unit_length),
            solver=graph.solver,
        )


def run_arms(
    arms: Sequence[Arm], plan: Repetitions, faces: FaceSet, features: Features
) -> pd.DataFrame:
    """A row for each arm and repetition."""
    rows, samples = {}, draw_samples(faces, sorted({arm.draw for arm in arms}), plan)
    for run in range(plan.runs):
        drawn = {draw: each[run] for draw, each in samples.items()}
        seed = derive_seed(plan.seed, "clustering", plan.dataset, run)
        repetition = _Repetition(drawn, features, seed)
        for place, arm in enumerate(arms):
            if outcome := repetition.outcome(arm):
                where = {"dataset": plan.dataset, "per_track": arm.draw.per_track, "run": run}
                rows[place, run] = arm._asdict() | where | outcome
    return pd.DataFrame([rows[key] for key in sorted(rows)], columns=_COLUMNS)


class _Repetition:
    """Arms that come to the same thing on its samples are fitted once."""

    def __init__(self, samples: dict[Draw, Sample], features: Features, seed: int) -> None:
        self._samples, self._features, self._seed = samples, features, seed
        self._graphs: dict[Graph, sparse.csr_array] = {}
        self._outcomes: dict[str, dict[str, Any]] = {}
        firsts: dict[bytes, Draw] = {}
        self._twin = {d: firsts.setdefault(s.indices.tobytes(), d) for d, s in samples.items()}

    def outcome(self, arm: Arm) -> dict[str, Any] | None:
        draw = self._twin[arm.draw]
        sample, method = self._samples[draw], _method(arm.estimator)
        links = sample.in_effect(arm.links) if method.uses_pairs else "none"
        if arm.needs_links and links == "none":
            return None
        graphs = tuple(g._replace(draw=draw, links=sample.in_effect(g.links)) for g in arm.graphs)
        options = dict(arm.options)
        if graphs and (links in ("none", "must") or not sample.has_cannot_links):
            options.pop("beta", None)
        key = repr((arm.estimator, options, draw, links, graphs, arm.views))
        if key not in self._outcomes:
            self._outcomes[key] = self._fit(arm._replace(links=links, graphs=graphs), sample)
        outcome = self._outcomes[key]
        scores = score(sample, outcome["labels"], arm.unit)
        return outcome | scores | {"labels": _text(outcome["labels"])}

    def _fit(self, arm: Arm, sample: Sample) -> dict[str, Any]:
        for graph in arm.graphs:
            if graph not in self._graphs:
                self._graphs[graph] = coded(graph, sample, self._features)
        X = [self._graphs[graph] for graph in arm.graphs] or [
            self._features(view)[sample.indices].astype(np.float64) for view in arm.views
        ]
        method = _method(arm.estimator)
        options = arm.options | ({"affinity": "precomputed"} if arm.graphs else {})
        model = method.build(sample.n_people, self._seed, options)
        with warnings.catch_warnings(record=True) as caught:
            warnings.filterwarnings("ignore", "ULDML needs both")  # The tables' captions say so.
            labels = method.fit(model, X if len(X) > 1 else X[0], sample.links_of(arm.links))
        caveat = ""
        for warning in caught:
            if warning.category.__name__ in CAVEATS:
                caveat = warning.category.__name__
            else:
                warnings.warn(warning.message, stacklevel=1)
        return {
            "caveat": caveat,
            "has_cannot_links": sample.has_cannot_links,
            "uses_pairs": method.uses_pairs,
            "labels": labels,
            "objective": _text(getattr(model, "objective_trace_", ()) if arm.graphs else ()),
        }


def _text(numbers: Any) -> str:
    return " ".join(map(str, np.asarray(numbers).tolist()))
