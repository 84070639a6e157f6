"""Cao's claims, judged on the stored scores."""

from collections.abc import Iterator, Mapping

import pandas as pd

from pairclust.papers.cao2015.arms import BASELINES, LONG_CAST, WITH_FALSE
from pairclust.papers.cao2015.data.catalogue import ROLES
from pairclust.papers.cao2015.scores import METRICS, all_link, by_feature, by_sampling_number
from pairclust.papers.common.verdicts import Claim, claims_frame, judge

HARMLESS_LOSS = 5
CONVERGED = 95
NOTES = [
    "Differences are in percentage points, with all links unless a row says otherwise. Each "
    "published figure is from the paper's own data set for that role, so on other data only its "
    "sign is put to the test.",
    f"Robust means a loss of under {HARMLESS_LOSS} points; the paper's own loss to false tracks, "
    f"on its real faces, is 4.9. Converged means {CONVERGED}% of the rise that the traced "
    "iterations give. A best or worst case is picked by its mean over the same runs.",
]


class Runs:
    """One data set's scores, and the paper's for its role."""

    def __init__(self, name: str, role: str, scores: pd.DataFrame, published: pd.DataFrame) -> None:
        self.name, self.original = name, ROLES[role].original
        self.scores = scores[scores["dataset"] == name]
        theirs = published[published["dataset"] == self.original]
        self._published = theirs.set_index(["method", "condition", "metric"])["mean"]

    def lead(
        self, claim: str, study: str, first: tuple[str, str], second: tuple[str, str], what: str
    ) -> Iterator[Claim]:
        """That one method and condition scores above another."""
        rows = self.scores[self.scores["study"] == study]
        for metric in METRICS:
            wide = rows.pivot(index="run", columns=["method", "condition"], values=metric)
            gap = self._published[(*first, metric)] - self._published[(*second, metric)]
            row = claim, self.name, f"{metric}, {what}", f"{gap:+.2f} ({self.original})"
            yield judge(*row, wide[first] - wide[second], above=0)


def face_claims(
    scores: pd.DataFrame,
    objectives: Mapping[str, pd.DataFrame],
    roles: Mapping[str, str],
    published: pd.DataFrame,
) -> pd.DataFrame:
    sets = [Runs(name, role, scores, published) for name, role in roles.items()]
    checks = _steps, _single_view, _rivals, _sampling, _detection_errors
    claims = [claim for check in checks for runs in sets for claim in check(runs)]
    return claims_frame(claims + [_convergence(name, objectives[name]) for name in roles])


def _steps(runs: Runs) -> Iterator[Claim]:
    for claim, better, worse in (
        ("Constraints help in the sparse representation", "PCInSR", "NoPC"),
        ("Constraints help in the spectral clustering", "PCInSC", "NoPC"),
        ("Constraints help most in both steps", "PCInBoth", "PCInSR"),
        ("Constraints help most in both steps", "PCInBoth", "PCInSC"),
    ):
        for method in ("CS-VFC", "CMVFC"):
            what = f"{method}: {better} less {worse}"
            yield from runs.lead(claim, "steps", (method, better), (method, worse), what)


def _single_view(runs: Runs) -> Iterator[Claim]:
    yield from _beats(runs, "CMVFC beats CS-VFC", "CS-VFC")
    rows = by_feature(runs.scores)
    for metric, published in zip(METRICS, ("about +4, the mean of its sets", ""), strict=True):
        wide = rows.pivot(index="run", columns=["method", "condition"], values=metric)
        best = wide["CS-VFC"].mean().idxmax()
        measure = f"{metric}, CMVFC less CS-VFC on {best}"
        lead = wide["CMVFC", "all"] - wide["CS-VFC", best]
        yield judge(
            "CMVFC beats the best single view", runs.name, measure, published, lead, above=0
        )


def _rivals(runs: Runs) -> Iterator[Claim]:
    yield from _beats(runs, "CMVFC beats FeatConcate", "FeatConcate")
    for method in BASELINES:
        yield from _beats(runs, "CMVFC beats every baseline", method)


def _beats(runs: Runs, claim: str, rival: str) -> Iterator[Claim]:
    arms = ("CMVFC", "All-link"), (rival, "All-link")
    return runs.lead(claim, "links", *arms, f"CMVFC less {rival}")


def _sampling(runs: Runs) -> Iterator[Claim]:
    claim = "CMVFC is robust to the sampling number"
    rows, usual = by_sampling_number(runs.scores), all_link(runs.scores)["per_track"].iloc[0]
    wide = rows.pivot(index="run", columns=["method", "per_track"], values="NMI")
    ours = wide["CMVFC"]
    if len(ours.columns) > 1:
        worst = ours.drop(columns=usual).mean().idxmin()
        measure = f"NMI at its worst other number, {worst}, less that at {usual}"
        change = ours[worst] - ours[usual]
        yield judge(claim, runs.name, measure, "no figure", change, above=-HARMLESS_LOSS)
    leads = pd.concat({rival: ours - wide[rival] for rival in rows["method"].unique()}, axis=1)
    rival, number = leads.drop(columns="CMVFC", level=0).mean().idxmin()
    measure = f"NMI lead where it is least: over {rival}, at {number} faces a track"
    yield judge(claim, runs.name, measure, "ahead throughout", leads[rival, number], above=0)


def _detection_errors(runs: Runs) -> Iterator[Claim]:
    rows = runs.scores[runs.scores["study"] == "errors"]
    if rows.empty:
        return
    measure = "Accuracy on the real faces, with false tracks less without"
    row = "CMVFC is robust to detection errors", runs.name, measure, "-4.9 (tbbt)"
    if (rows["RealFaces"] == 100).all():
        yield Claim(*row, criterion="needs tracks labelled not-a-face")
        return
    real = rows.assign(score=100 * rows["Accuracy"] / rows["RealFaces"])
    wide = real.pivot(index="run", columns="condition", values="score")
    yield judge(*row, wide[WITH_FALSE] - wide[LONG_CAST], above=-HARMLESS_LOSS)


def _convergence(name: str, objective: pd.DataFrame) -> Claim:
    last = objective.columns[-1]
    left, rise = objective[last] - objective[5], objective[last] - objective[0]
    reached = 100 * (1 - left / rise.clip(lower=1e-9))
    measure = f"% of the objective's rise in {last} iterations that 5 reach"
    claim = "CMVFC converges within five iterations"
    return judge(claim, name, measure, "stable after 3", reached, above=CONVERGED)
