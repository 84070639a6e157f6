"""Voiron's claims, tested on the stored scores."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pairclust.papers.common.claims import Claim, Effect, interval
from pairclust.papers.common.readings import Reading
from pairclust.papers.voiron2015.protocol import (
    ACTIVE_CLUSTERING,
    LINKED,
    METHODS,
    PRINTED_GAINS,
    RANDOM,
    Experiment,
    column,
)
from pairclust.papers.voiron2015.readings import BUDGET, graph_of
from pairclust.papers.voiron2015.studies import Plan

TOLERANCE = 0.25
"""How far a count or a gain may fall short of the paper's, which gives no spread."""
HARMLESS_LOSS = 0.02
_PERFECT = 1 - 1e-9


class Runs:
    """One experiment's scores under one reading: a row a run, and a column a budget."""

    def __init__(self, rows: pd.DataFrame, experiment: Experiment, reading: Reading) -> None:
        self.name, self.experiment = experiment.name, experiment
        rows = rows[rows["dataset"] == experiment.name].drop(columns=["study", "dataset"])
        self._wide = rows.set_index(["strategy", "rules", "run", "questions"]).unstack()
        self._graph = graph_of(reading, experiment.n_classes)

    def table(self, name: str, rules: int, strategy: str = RANDOM) -> pd.DataFrame:
        values = column(name, self._graph) if name in METHODS else name
        return self._wide[values].loc[strategy, rules]

    def mean_ari(self, method: str, rules: int) -> pd.Series:
        ends = [0, self.experiment.budgets[-1]]
        return self.table(method, rules).drop(columns=ends, errors="ignore").mean(axis=1)

    def ranking(self, lead: pd.Series) -> Effect:
        """The methods cannot be ranked where neither has anything to gain."""
        least = min(self.mean_ari(m, rules).mean() for m in METHODS for rules in (0, 2, 3))
        easy = "both methods are all but perfect throughout" if least > 1 - HARMLESS_LOSS else ""
        return Effect(self.name, lead, no_vote=easy)

    def to_perfect(self, method: str, rules: int) -> pd.Series:
        perfect = self.table(method, rules) > _PERFECT
        staying = perfect.iloc[:, ::-1].cummin(axis=1).iloc[:, ::-1]
        return staying.idxmax(axis=1).where(staying.any(axis=1), self.experiment.budgets[-1] + 1)

    def question_ratio(self, method: str, rules: int, other_rules: int) -> pd.Series:
        return self.to_perfect(method, rules).clip(1) / self.to_perfect(method, other_rules).clip(1)

    def saving(self, samples: pd.Series) -> Effect:
        idle = "" if self.to_perfect("COSC", 0).any() else "perfect without any question"
        return Effect(self.name, samples, no_vote=idle)


class Scores:
    """What the claims are tested on. ``threes`` and ``large`` leave out the genres' stand-in."""

    def __init__(self, rows: pd.DataFrame, plan: Plan, reading: Reading) -> None:
        def runs(study: str) -> list[Runs]:
            return [Runs(rows[rows["study"] == study], p, reading) for p in plan.study(study)]

        *self.rings, disc, three = runs("small")
        whole, self.equal = runs("large")
        self.counts = runs("counts")
        self.threes, self.large = ([disc, three], [whole]) if plan.has_genres else ([disc], [])
        self.budget = plan.paper_budgets.get(reading.values[BUDGET.name])
        self._stand_ins = () if plan.has_genres else (three.name, whole.name)

    def without_genres(self, sets: slice = slice(None)) -> Iterator[Effect]:
        """For the three genres and for all of them, if the digits stand in."""
        return (Effect(name, no_vote="no video genres") for name in self._stand_ins[sets])


def on_shared_samples(rows: pd.DataFrame, plan: Plan, runs: Mapping[str, int]) -> pd.DataFrame:
    """The rows that every reading has scores for: its runs, and its budgets on the large set."""
    spare = rows["run"] >= rows["study"].map(runs)
    whole = (rows["study"] == "large") & (rows["dataset"] == plan.all_genres.name)
    return rows[~spare & ~(whole & ~rows["questions"].isin(plan.reading_budgets))]


def _under_100(scores: Scores) -> Iterator[Effect]:
    """The paper promises this of every run, so the runs are counted and not averaged."""
    for runs in scores.rings:
        slower = np.maximum(*(runs.to_perfect(method, 3) for method in METHODS))
        yield Effect(runs.name, 100 * (slower < 100))


def _twice_as_fast(scores: Scores) -> Iterator[Effect]:
    return (runs.saving(runs.question_ratio("COSC", 0, 3)) for runs in scores.rings[:2])


def _counts(place: int, budget: int, printed: dict[str, tuple], scores: Scores) -> Iterator[Effect]:
    """``printed`` has each of the paper's counts, followed by where ours stands."""
    runs = scores.counts[place]
    shares = {f"{n:,} {what}": runs.table(*at)[budget] / n for what, (n, *at) in printed.items()}
    yield Effect(runs.name, 100 * pd.DataFrame(shares))


def _cosc_lead(runs: Runs) -> pd.Series:
    leads = (runs.mean_ari("COSC", r) - runs.mean_ari(ACTIVE_CLUSTERING, r) for r in (0, 2, 3))
    return sum(leads) / 3


def _cosc_ahead_on_two(scores: Scores) -> Iterator[Effect]:
    # On the easiest set the paper has both perfect.
    return (runs.ranking(_cosc_lead(runs)) for runs in scores.rings[:-1])


def _cosc_ahead_on_many(scores: Scores) -> Iterator[Effect]:
    yield from (runs.ranking(_cosc_lead(runs)) for runs in scores.large)
    yield from scores.without_genres(slice(1, 2))


def _cosc_behind(scores: Scores) -> Iterator[Effect]:
    yield from (runs.ranking(-_cosc_lead(runs)) for runs in scores.threes)
    yield from scores.without_genres(slice(1))


def _gains_most(scores: Scores) -> Iterator[Effect]:
    for runs in (*scores.rings[:-1], *scores.large):
        active, cosc = (runs.mean_ari(method, 3) - runs.mean_ari(method, 0) for method in METHODS)
        yield runs.ranking(active - cosc)
    yield from scores.without_genres(slice(1, 2))


def _saves_a_fifth(scores: Scores) -> Iterator[Effect]:
    for runs in scores.threes:
        ratio = sum(runs.question_ratio(method, 3, 2) for method in METHODS) / len(METHODS)
        yield runs.saving(100 * (1 - ratio))
    yield from scores.without_genres(slice(1))


def _large_gain(method: str, scores: Scores) -> Iterator[Effect]:
    for runs in scores.large:
        if scores.budget is None:
            yield Effect(runs.name, no_vote="every pair is known before that budget")
            continue
        before, after = (runs.table(method, rules)[scores.budget] for rules in (0, 2))
        if (before > 0).all():
            yield Effect(runs.name, 100 * (after / before - 1))
        else:
            yield Effect(runs.name, no_vote="no ARI above 0 to take a percentage of")
    yield from scores.without_genres(slice(1, 2))


def _never_hurts(scores: Scores) -> Iterator[Effect]:
    """At each budget at which propagation has added pairs."""
    for runs in (*scores.rings, *scores.threes, *scores.large):
        gains: dict[str, pd.Series] = {}
        for rules in (2, 3):
            added = (runs.table("known", rules) > runs.table("known", 0)).any()
            for method in METHODS:
                gain = (runs.table(method, rules) - runs.table(method, 0)).loc[:, added]
                gains |= {f"{method}, {rules} rules, {n:,} questions": x for n, x in gain.items()}
        if gains:
            yield Effect(runs.name, pd.DataFrame(gains))
    yield from scores.without_genres()


def rule_3_at_scale(scores: Scores) -> pd.DataFrame:
    """What rule 3 is worth at 26 classes, where the paper had to leave it out."""
    found = {}
    for runs in (*scores.large, scores.equal):
        two, three = (runs.table("settled", rules)[0] for rules in (2, 3))
        found[runs.name, "questions until every pair is known"] = three
        found[runs.name, "% fewer than with two rules"] = 100 * (1 - three / two)
    for runs in scores.large:
        found[runs.name, "pairs from rule 3 itself"] = runs.table("by_rule_3", 3).iloc[:, -1]
        for method in METHODS:
            gains = runs.table(method, 3) - runs.table(method, 2)
            largest = gains[gains.mean().abs().idxmax()]
            found[runs.name, f"largest change in the ARI of {method}"] = largest
    rows = [(*names, *interval(samples)) for names, samples in found.items()]
    return pd.DataFrame(rows, columns=["dataset", "measure", "mean", "low", "high"])


def _nearly(published: float) -> dict[str, Any]:
    return {"published": published, "above": published * (1 - TOLERANCE)}


_COUNT: dict[str, Any] = _nearly(100) | {"below": 100 * (1 + TOLERANCE)}
_AFTER_140 = {
    "with two rules": (1035, "known", 2),
    "from rule 3 itself": (338, "by_rule_3", 3),
    "with three rules": (2191, "known", 3),
}
_AFTER_20 = {"at random": (30, "known", 3), "linked": (210, "known", 3, LINKED)}
CLAIMS = (
    Claim(
        "Two classes take under 100 questions",
        "% of runs in which both methods are perfect by then",
        _under_100,
        above=99,
        published=100,
    ),
    Claim(
        "Propagation makes COSC twice as fast",
        "questions to a perfect partition, without over with",
        _twice_as_fast,
        on_average=True,
        **_nearly(2),
    ),
    Claim(
        "Rule 3 doubles the pairs known",
        "% of the paper's counts after 140 questions",
        partial(_counts, 1, 140, _AFTER_140),
        **_COUNT,
    ),
    Claim(
        "Linked questions give sevenfold pairs",
        "% of the paper's counts after 20 questions",
        partial(_counts, 0, 20, _AFTER_20),
        **_COUNT,
    ),
    Claim("COSC leads at 2 classes", "its lead in ARI", _cosc_ahead_on_two, on_average=True),
    Claim("COSC leads at 26 classes", "its lead in ARI", _cosc_ahead_on_many),
    Claim("Active Clustering leads at 3 classes", "its lead in ARI", _cosc_behind),
    Claim("Active Clustering gains most", "its gain in ARI less COSC's", _gains_most),
    Claim(
        "Rule 3 saves 20% of questions",
        "% saved on the way to three perfect classes",
        _saves_a_fifth,
        **_nearly(20),
    ),
    *(
        Claim(
            f"{method} gains {gain}% on 26 genres",
            "% gain in ARI from two rules",
            partial(_large_gain, method),
            **_nearly(gain),
        )
        for method, gain in PRINTED_GAINS.items()
    ),
    Claim(
        "Propagation never hurts",
        "gain in ARI where it is least",
        _never_hurts,
        above=-HARMLESS_LOSS,
        published=0,
    ),
)
