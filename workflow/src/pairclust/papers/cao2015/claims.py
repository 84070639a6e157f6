"""Cao's claims: one record each, in ``CLAIMS``."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from pairclust.papers.cao2015.arms import LONG_CAST, WITH_FALSE
from pairclust.papers.cao2015.data.catalogue import original_of
from pairclust.papers.cao2015.methods import BASELINE, EXTRA, METHODS, of_kind
from pairclust.papers.cao2015.scores import (
    MEASURES,
    METRICS,
    all_link,
    by_feature,
    by_sampling_number,
    of_study,
)
from pairclust.papers.common.claims import Claim, Test, claims_table, weakest

HARMLESS_LOSS = 5
CONVERGED = 95
NOTES = [
    "Differences are in percentage points, with all links unless a row says otherwise. Each "
    "published figure is from the paper's own data set for that role, so on other data only its "
    "sign is put to the test.",
    f"Robust means a loss of under {HARMLESS_LOSS} points; the paper's own loss to false tracks, "
    f"on its real faces, is 4.9. Converged means {CONVERGED}% of the rise that the traced "
    "iterations give. Of the many tests on sampling numbers, the weakest is shown.",
]

Cell = tuple[str, str]
"""A method and a condition."""


class Runs:
    """One data set's scores under one reading, and the paper's for its role."""

    def __init__(self, name: str, role: str, scores: pd.DataFrame, published: pd.DataFrame) -> None:
        self.name, self.original = name, original_of(role)
        papers = [method for method, record in METHODS.items() if record.kind != EXTRA]
        self.scores = scores[(scores["dataset"] == name) & scores["method"].isin(papers)]
        theirs = published[published["dataset"] == self.original]
        self._published = theirs.set_index(["method", "condition", "metric"])["mean"].to_dict()
        self._by_run = self.scores.set_index("run")[METRICS]
        self._cells = self.scores.groupby(["study", "method", "condition"]).indices

    def lead(self, study: str, first: Cell, second: Cell, what: str) -> Iterator[Test]:
        """That one cell scores above another, in each metric."""
        rows = [self._cells.get((study, *cell), []) for cell in (first, second)]
        for metric in METRICS:
            ours, rival = (self._by_run[metric].iloc[own] for own in rows)
            a, b = (self._published.get((*cell, metric), np.nan) for cell in (first, second))
            theirs = "" if np.isnan(a - b) else f"{a - b:+.2f} ({self.original})"
            lacks = "needs both methods' scores" if ours.empty or rival.empty else ""
            yield Test(self.name, f"{metric}, {what}", theirs, ours - rival, above=0, lacks=lacks)


def runs_of(scores: pd.DataFrame, roles: Mapping[str, str], published: pd.DataFrame) -> list[Runs]:
    """What a claim is tested on."""
    return [Runs(name, role, scores, published) for name, role in roles.items()]


def blind_to_baselines(
    scores: pd.DataFrame, roles: Mapping[str, str], published: pd.DataFrame
) -> list[str]:
    """The claims whose tests stay as they are when the baselines become unbeatable."""
    lift = 1000 * scores["method"].isin(of_kind(BASELINE))
    lifted = scores.assign(**{measure: scores[measure] + lift for measure in MEASURES})
    worlds = [runs_of(each, roles, published) for each in (scores, lifted)]
    return [
        claim.text
        for claim in CLAIMS
        if pd.DataFrame.equals(*(claims_table([claim], world) for world in worlds))
    ]


def on_each(tests: Callable[..., Iterable[Test]], *given: Any) -> Callable[[Any], Iterator[Test]]:
    """A claim's tests, from a function of one data set's ``Runs`` and of ``given``."""
    return lambda sets: (test for runs in sets for test in tests(runs, *given))


def step_beats(runs: Runs, better: str, *others: str) -> Iterator[Test]:
    for worse in others:
        for method in ("CS-VFC", "CMVFC"):
            what = f"{method}: {better} less {worse}"
            yield from runs.lead("steps", (method, better), (method, worse), what)


def beats(runs: Runs, method: str, *rivals: str) -> Iterator[Test]:
    for rival in rivals:
        cells = (method, "All-link"), (rival, "All-link")
        yield from runs.lead("links", *cells, f"{method} less {rival}")


def _beats_each_view(runs: Runs) -> Iterator[Test]:
    rows = by_feature(runs.scores)
    for metric, published in zip(METRICS, ("about +4 over the best view", ""), strict=True):
        ours = _by_run(rows, metric, method="CMVFC")
        for view in rows.loc[rows["method"] == "CS-VFC", "condition"].unique():
            lead = ours - _by_run(rows, metric, method="CS-VFC", condition=view)
            yield Test(
                runs.name, f"{metric}, CMVFC less CS-VFC on {view}", published, lead, above=0
            )


def _robust_to_sampling(runs: Runs) -> Iterator[Test]:
    rows, usual = by_sampling_number(runs.scores), all_link(runs.scores)["per_track"].iloc[0]
    ours = rows[rows["method"] == "CMVFC"].pivot(index="run", columns="per_track", values="NMI")
    if len(ours.columns) == 1:
        yield Test(runs.name, "NMI", "", lacks="needs a second sampling number")
        return
    yield weakest(
        Test(
            runs.name,
            f"NMI at its worst other number, {number}, less that at {usual}",
            "no figure",
            ours[number] - ours[usual],
            above=-HARMLESS_LOSS,
        )
        for number in ours.columns.drop(usual)
    )
    yield weakest(
        Test(
            runs.name,
            f"NMI lead where it is least: over {rival}, at {number} faces a track",
            "ahead throughout",
            ours[number] - _by_run(own, "NMI"),
            above=0,
        )
        for (rival, number), own in rows[rows["method"] != "CMVFC"].groupby(["method", "per_track"])
    )


def _robust_to_false_tracks(runs: Runs) -> Iterator[Test]:
    rows = of_study(runs.scores, "errors")
    if len(rows):
        real = rows.assign(score=100 * rows["Accuracy"] / rows["RealFaces"])
        change = _by_run(real, "score", condition=WITH_FALSE)
        change -= _by_run(real, "score", condition=LONG_CAST)
        measure = "Accuracy on the real faces, with false tracks less without"
        lacks = "needs tracks labelled not-a-face" if (rows["RealFaces"] == 100).all() else ""
        yield Test(runs.name, measure, "-4.9 (tbbt)", change, above=-HARMLESS_LOSS, lacks=lacks)


def _converges(runs: Runs) -> Iterator[Test]:
    traces = np.loadtxt(of_study(runs.scores, "convergence")["objective"], ndmin=2).T
    reached = 100 * (1 - (traces[-1] - traces[5]) / np.maximum(traces[-1] - traces[0], 1e-9))
    measure = f"% of the objective's rise in {len(traces) - 1} iterations that 5 reach"
    yield Test(runs.name, measure, "stable after 3", reached, above=CONVERGED)


def _by_run(rows: pd.DataFrame, metric: str, **wanted: str) -> pd.Series:
    for column, value in wanted.items():
        rows = rows[rows[column] == value]
    return rows.set_index("run")[metric]


CLAIMS = (
    Claim("Constraints help in the sparse representation", on_each(step_beats, "PCInSR", "NoPC")),
    Claim("Constraints help in the spectral clustering", on_each(step_beats, "PCInSC", "NoPC")),
    Claim(
        "Constraints help most in both steps", on_each(step_beats, "PCInBoth", "PCInSR", "PCInSC")
    ),
    Claim("CMVFC beats CS-VFC", on_each(beats, "CMVFC", "CS-VFC")),
    Claim("CMVFC beats the best single view", on_each(_beats_each_view)),
    Claim("CMVFC beats FeatConcate", on_each(beats, "CMVFC", "FeatConcate")),
    Claim("CMVFC beats every baseline", on_each(beats, "CMVFC", *of_kind(BASELINE))),
    Claim("CMVFC is robust to the sampling number", on_each(_robust_to_sampling)),
    Claim("CMVFC is robust to detection errors", on_each(_robust_to_false_tracks)),
    Claim("CMVFC converges within five iterations", on_each(_converges)),
)
