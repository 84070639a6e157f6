"""Voiron's claims, tested on the stored scores."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from pairclust.papers.common.claims import Claim, Test, weakest
from pairclust.papers.common.readings import Reading
from pairclust.papers.voiron2015.protocol import (
    ACTIVE_CLUSTERING,
    LINKED,
    METHODS,
    RANDOM,
    Experiment,
    column,
)
from pairclust.papers.voiron2015.readings import BUDGET, graph_of
from pairclust.papers.voiron2015.studies import Plan

TOLERANCE = 0.25
HARMLESS_LOSS = 0.02
_PERFECT = 1 - 1e-9
NOTES = [
    f"A published count is reproduced if ours is within {TOLERANCE:.0%} of it, and a published "
    f"gain if ours falls short of it by less than {TOLERANCE:.0%}. The paper gives no spread, and "
    "its synthetic sets are rebuilt from its description.",
    "Questions to a perfect partition are the first budget from which the ARI stays at 1, so they "
    "are as coarse as the budgets; a run that never gets there counts as needing more than all "
    "pairs. Means over budgets leave out 0 and the last budget. The methods are not ranked on a "
    f"set where each arm of both has a mean ARI within {HARMLESS_LOSS} of 1.",
]


class Runs:
    """One experiment's scores under one reading, as tables with a row a run and a column a budget."""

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

    def too_easy(self) -> str:
        """Why the methods cannot be ranked here, if neither has anything to gain."""
        least = min(self.mean_ari(m, rules).mean() for m in METHODS for rules in (0, 2, 3))
        return "both methods are all but perfect throughout" if least > 1 - HARMLESS_LOSS else ""

    def to_perfect(self, method: str, rules: int) -> pd.Series:
        perfect = self.table(method, rules) > _PERFECT
        staying = perfect.iloc[:, ::-1].cummin(axis=1).iloc[:, ::-1]
        return staying.idxmax(axis=1).where(staying.any(axis=1), self.experiment.budgets[-1] + 1)

    def question_ratio(self, method: str, rules: int, other_rules: int) -> pd.Series:
        """Empty if the method is perfect without questions: then there are none to save."""
        first, second = self.to_perfect(method, rules), self.to_perfect(method, other_rules)
        return (first.clip(1) / second.clip(1))[: len(first) if (first + second).any() else 0]

    def saved_by_rule_3(self) -> pd.Series:
        """The percentage of questions saved on the way to knowing every pair."""
        return 100 * (1 - self.table("settled", 3)[0] / self.table("settled", 2)[0])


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

    def without_genres(self, sets: slice = slice(None)) -> Iterator[Test]:
        """For the three genres and for all of them, if the digits stand in."""
        return (Test(name, "", "", lacks="needs video genres") for name in self._stand_ins[sets])


def on_shared_samples(rows: pd.DataFrame, plan: Plan, runs: Mapping[str, int]) -> pd.DataFrame:
    """The rows that every reading has scores for: its runs, and its budgets on the large set."""
    spare = rows["run"] >= rows["study"].map(runs)
    whole = (rows["study"] == "large") & (rows["dataset"] == plan.all_genres.name)
    return rows[~spare & ~(whole & ~rows["questions"].isin(plan.reading_budgets))]


def _under_100(scores: Scores) -> Iterator[Test]:
    """The paper promises this of every run, so the runs are counted and not averaged."""
    for runs in scores.rings:
        slower = np.maximum(*(runs.to_perfect(method, 3) for method in METHODS))
        measure = "questions until both methods give a perfect partition"
        yield Test(runs.name, measure, "under 100", slower)
        measure = "% of runs with both methods perfect in under 100 questions"
        yield Test(runs.name, measure, "all", 100 * (slower < 100), above=99)


def _twice_as_fast(scores: Scores) -> Iterator[Test]:
    measure = "questions to a perfect partition, no rules over three rules"
    for runs in scores.rings[:2]:
        yield Test(runs.name, measure, "2", runs.question_ratio("COSC", 0, 3), 2 * (1 - TOLERANCE))


def _near(runs: Runs, measure: str, published: int, ours: pd.Series) -> Test:
    low, high = published * (1 - TOLERANCE), published * (1 + TOLERANCE)
    return Test(runs.name, measure, f"{published:,}", ours, above=low, below=high)


def _after_140(scores: Scores) -> Iterator[Test]:
    runs = scores.counts[1]
    yield _near(runs, "pairs known, two rules", 1035, runs.table("known", 2)[140])
    yield _near(runs, "pairs from rule 3 itself", 338, runs.table("by_rule_3", 3)[140])
    yield _near(runs, "pairs known, three rules", 2191, runs.table("known", 3)[140])


def _after_20(scores: Scores) -> Iterator[Test]:
    runs = scores.counts[0]
    yield _near(runs, "pairs known, random", 30, runs.table("known", 3)[20])
    yield _near(runs, "pairs known, random linked", 210, runs.table("known", 3, LINKED)[20])


def _ahead(scores: Scores) -> Iterator[Test]:
    measure = "ARI of COSC less that of Active Clustering, mean over budgets and arms"
    # On the easiest set the paper has both perfect.
    for runs in (*scores.rings[:-1], *scores.threes, *scores.large):
        lead = sum(
            runs.mean_ari("COSC", r) - runs.mean_ari(ACTIVE_CLUSTERING, r) for r in (0, 2, 3)
        )
        if runs in scores.threes:
            yield Test(runs.name, measure, "behind", lead / 3, below=0, lacks=runs.too_easy())
        else:
            yield Test(runs.name, measure, "ahead", lead / 3, above=0, lacks=runs.too_easy())
    yield from scores.without_genres()


def _gains_most(scores: Scores) -> Iterator[Test]:
    measure = "its ARI gain from three rules less COSC's, mean over budgets"
    for runs in (*scores.rings[:-1], *scores.large):
        active, cosc = (runs.mean_ari(method, 3) - runs.mean_ari(method, 0) for method in METHODS)
        yield Test(
            runs.name, measure, "more than COSC", active - cosc, above=0, lacks=runs.too_easy()
        )
    yield from scores.without_genres(slice(1, 2))


def _saves_a_fifth(scores: Scores) -> Iterator[Test]:
    for runs in scores.threes:
        savings = {"until every pair is known": runs.saved_by_rule_3()}
        for method in METHODS:
            savings[f"until {method} is perfect"] = 100 * (1 - runs.question_ratio(method, 3, 2))
        for end, saved in savings.items():
            measure = f"% fewer questions than with two rules, {end}"
            yield Test(runs.name, measure, "20", saved, above=20 * (1 - TOLERANCE))
    yield from scores.without_genres(slice(1))


def _large_gains(scores: Scores) -> Iterator[Test]:
    for runs in scores.large:
        for method, gain in zip(METHODS, (650, 21), strict=True):
            measure = f"% gain in the ARI of {method}"
            test = Test(runs.name, measure, f"{gain} (blip10000)", above=gain * (1 - TOLERANCE))
            if scores.budget is None:
                yield replace(test, lacks="every pair is known before that budget")
                continue
            before, after = (runs.table(method, rules)[scores.budget] for rules in (0, 2))
            test = replace(test, measure=f"{measure} at {scores.budget:,} questions")
            if (before > 0).all():
                yield replace(test, samples=100 * (after / before - 1))
            else:
                yield replace(test, lacks="a percentage needs an ARI above 0 without propagation")
    yield from scores.without_genres(slice(1, 2))


def _never_hurts(scores: Scores) -> Iterator[Test]:
    for runs in (*scores.rings, *scores.threes, *scores.large):
        for method in METHODS:
            yield _least_gain(runs, method)
    yield from scores.without_genres()


def _least_gain(runs: Runs, method: str) -> Test:
    """The weakest test among the budgets at which propagation has added pairs."""
    tests = []
    for rules in (2, 3):
        added = (runs.table("known", rules) > runs.table("known", 0)).any()
        gains = runs.table(method, rules) - runs.table(method, 0)
        for budget, gain in zip(gains.columns, gains.to_numpy().T, strict=True):
            measure = f"ARI gain of {method} where it is least: {rules} rules, {budget:,} questions"
            if added[budget]:
                tests.append(Test(runs.name, measure, "no loss", gain, above=-HARMLESS_LOSS))
    nothing = Test(runs.name, f"ARI gain of {method}", "no loss", lacks="no pair was added")
    return weakest(tests) if tests else nothing


def _rule_3_at_scale(scores: Scores) -> Iterator[Test]:
    for runs in (*scores.large, scores.equal):
        measure = "% fewer questions than with two rules, until every pair is known"
        yield Test(runs.name, measure, "", runs.saved_by_rule_3())
        yield Test(runs.name, "questions that takes, three rules", "", runs.table("settled", 3)[0])
    for runs in scores.large:
        inferred = runs.table("by_rule_3", 3).iloc[:, -1]
        yield Test(runs.name, "pairs from rule 3 itself, by the end", "", inferred)
        for method in METHODS:
            gains = runs.table(method, 3) - runs.table(method, 2)
            budget = gains.mean().abs().idxmax()
            where = f"where they differ most: {budget:,} questions"
            where = where if gains.any(axis=None) else "at every budget"
            yield Test(runs.name, f"ARI gain of {method} over two rules {where}", "", gains[budget])


CLAIMS = (
    Claim("With three rules, two classes take under 100 questions", _under_100),
    Claim("Propagation makes COSC twice as fast on the two hardest sets", _twice_as_fast),
    Claim("140 questions on three classes give 1,035 pairs, or 2,191 with rule 3", _after_140),
    Claim("20 questions on two classes give 30 pairs, or 210 if they are linked", _after_20),
    Claim("COSC is ahead at 2 and 26 classes, and behind at 3", _ahead),
    Claim("Active Clustering gains most from propagation", _gains_most),
    Claim("On three classes, rule 3 saves 20% of the questions", _saves_a_fifth),
    Claim(
        "At 50,000 questions, two rules improve COSC by 21% and Active Clustering by 650%",
        _large_gains,
    ),
    Claim("Propagation never hurts", _never_hurts),
)
MEASURES = (
    Claim(
        "What rule 3 is worth at 26 classes, where the paper had to leave it out", _rule_3_at_scale
    ),
)
"""Figures that the paper does not have. They get no verdict."""
