"""Voiron's claims, judged on the stored scores."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pairclust.papers.common.verdicts import Claim, claims_frame, judge
from pairclust.papers.voiron2015.protocol import ACTIVE_CLUSTERING, LINKED, METHODS, RANDOM, Problem
from pairclust.papers.voiron2015.studies import PAPER_QUESTIONS, Plan, paper_share_budget

TOLERANCE = 0.25
HARMLESS_LOSS = 0.02
NOTES = [
    f"A published count is reproduced if ours is within {TOLERANCE:.0%} of it, and a published "
    f"gain if ours falls short of it by less than {TOLERANCE:.0%}. The paper gives no spread, and "
    "its synthetic sets are rebuilt from its description.",
    "Questions to a perfect partition are the first budget from which the ARI stays at 1, so they "
    "are as coarse as the budgets. Means over budgets leave out 0 and the last budget.",
]


class Runs:
    """One problem's scores, as tables with a row a run and a column a budget."""

    def __init__(self, scores: pd.DataFrame, study: str, problem: Problem) -> None:
        self.name, self.problem = problem.name, problem
        self._rows = scores[(scores["study"] == study) & (scores["dataset"] == problem.name)]

    def table(self, column: str, rules: int, strategy: str = RANDOM) -> pd.DataFrame:
        rows = self._rows[(self._rows["rules"] == rules) & (self._rows["strategy"] == strategy)]
        return rows.pivot(index="run", columns="questions", values=column)

    def mean_ari(self, method: str, rules: int) -> pd.Series:
        return self.table(method, rules).iloc[:, 1:-1].mean(axis=1)

    def to_perfect(self, method: str, rules: int) -> pd.Series:
        perfect = self.table(method, rules) > 1 - 1e-9
        return perfect.iloc[:, ::-1].cummin(axis=1).iloc[:, ::-1].idxmax(axis=1)

    def saved_by_rule_3(self) -> pd.Series:
        """The percentage of questions saved on the way to knowing every pair."""
        return 100 * (1 - self.table("settled", 3)[0] / self.table("settled", 2)[0])


def propagation_claims(scores: pd.DataFrame, plan: Plan) -> pd.DataFrame:
    rings = [Runs(scores, "small", problem) for problem in plan.rings]
    threes = [Runs(scores, "small", problem) for problem in (plan.disc, plan.three_genres)]
    large, equal = (Runs(scores, "large", problem) for problem in plan.study("large"))
    claims = [
        *_two_classes(rings),
        *_counts(*(Runs(scores, "counts", problem) for problem in plan.study("counts"))),
        *_methods(rings, threes, large),
        *_fewer_questions(threes),
        *_large_gains(large),
        *_never_hurts([*rings, *threes, large]),
        *_rule_3_at_scale(large, equal),
    ]
    stand_ins = () if plan.has_genres else (plan.three_genres.name, large.name)
    return claims_frame(_untestable(c) if c.dataset in stand_ins else c for c in claims)


def _untestable(claim: Claim) -> Claim:
    """The row without a figure or a verdict."""
    return Claim(claim.claim, claim.dataset, claim.measure, claim.published, claim.criterion)


def _two_classes(rings: list[Runs]) -> Iterator[Claim]:
    claim = "With three rules, two classes take under 100 questions"
    measure = "questions until both methods give a perfect partition"
    for runs in rings:
        slower = np.maximum(*(runs.to_perfect(method, 3) for method in METHODS))
        yield judge(claim, runs.name, measure, "under 100", slower, below=100)
    claim = "Propagation makes COSC twice as fast on the two hardest sets"
    measure = "questions to a perfect partition, no rules over three rules"
    for runs in rings[:2]:
        ratio = runs.to_perfect("COSC", 0).clip(1) / runs.to_perfect("COSC", 3).clip(1)
        yield judge(claim, runs.name, measure, "2", ratio, above=2 * (1 - TOLERANCE))


def _counts(two: Runs, three: Runs) -> Iterator[Claim]:
    at_140 = "140 questions on three classes give 1,035 pairs, or 2,191 with rule 3"
    at_20 = "20 questions on two classes give 30 pairs, or 210 if they are linked"
    for claim, runs, measure, published, ours in (
        (at_140, three, "pairs known, two rules", 1035, three.table("known", 2)[140]),
        (at_140, three, "pairs from rule 3 itself", 338, three.table("by_rule_3", 3)[140]),
        (at_140, three, "pairs known, three rules", 2191, three.table("known", 3)[140]),
        (at_20, two, "pairs known, random", 30, two.table("known", 3)[20]),
        (at_20, two, "pairs known, random linked", 210, two.table("known", 3, LINKED)[20]),
    ):
        low, high = published * (1 - TOLERANCE), published * (1 + TOLERANCE)
        yield judge(claim, runs.name, measure, f"{published:,}", ours, above=low, below=high)


def _methods(rings: list[Runs], threes: list[Runs], large: Runs) -> Iterator[Claim]:
    claim = "COSC is ahead at 2 and 26 classes, and behind at 3"
    measure = "ARI of COSC less that of Active Clustering, mean over budgets and arms"
    for runs in (*rings[:-1], *threes, large):  # On the easiest set the paper has both perfect.
        lead = sum(
            runs.mean_ari("COSC", r) - runs.mean_ari(ACTIVE_CLUSTERING, r) for r in (0, 2, 3)
        )
        if runs in threes:
            yield judge(claim, runs.name, measure, "behind", lead / 3, below=0)
        else:
            yield judge(claim, runs.name, measure, "ahead", lead / 3, above=0)
    claim = "Active Clustering gains most from propagation"
    measure = "its ARI gain from three rules less COSC's, mean over budgets"
    for runs in (*rings[:-1], large):
        active, cosc = (runs.mean_ari(method, 3) - runs.mean_ari(method, 0) for method in METHODS)
        yield judge(claim, runs.name, measure, "more than COSC", active - cosc, above=0)


def _fewer_questions(threes: list[Runs]) -> Iterator[Claim]:
    claim = "On three classes, rule 3 saves 20% of the questions"
    for runs in threes:
        savings = {"until every pair is known": runs.saved_by_rule_3()}
        for method in METHODS:
            ratio = runs.to_perfect(method, 3).clip(1) / runs.to_perfect(method, 2).clip(1)
            savings[f"until {method} is perfect"] = 100 * (1 - ratio)
        for end, saved in savings.items():
            measure = f"% fewer questions than with two rules, {end}"
            yield judge(claim, runs.name, measure, "20", saved, above=20 * (1 - TOLERANCE))


def _large_gains(runs: Runs) -> Iterator[Claim]:
    claim = "At 50,000 questions, two rules improve COSC by 21% and Active Clustering by 650%"
    for budget, remark in (
        (PAPER_QUESTIONS, ""),
        (paper_share_budget(runs.problem), " (0.37% of all pairs)"),
    ):
        for method, gain in zip(METHODS, (650, 21), strict=True):
            measure = f"% gain in the ARI of {method} at {budget:,} questions{remark}"
            row = claim, runs.name, measure, f"{gain} (blip10000)"
            if budget in runs.problem.budgets:
                ratio = runs.table(method, 2)[budget] / runs.table(method, 0)[budget]
                yield judge(*row, 100 * (ratio - 1), above=gain * (1 - TOLERANCE))
            else:
                yield Claim(*row, criterion="")


def _never_hurts(problems: list[Runs]) -> Iterator[Claim]:
    for runs in problems:
        for method in METHODS:
            gains = pd.concat(
                {r: runs.table(method, r) - runs.table(method, 0) for r in (2, 3)}, axis=1
            )
            rules, budget = gains.mean().idxmin()
            measure = f"ARI gain of {method} where it is least: {rules} rules, {budget:,} questions"
            row = "Propagation never hurts", runs.name, measure, "no loss"
            yield judge(*row, gains[rules, budget], above=-HARMLESS_LOSS)


def _rule_3_at_scale(large: Runs, equal: Runs) -> Iterator[Claim]:
    claim = "What rule 3 is worth at 26 classes, where the paper had to leave it out"
    for runs in (large, equal):
        measure = "% fewer questions than with two rules, until every pair is known"
        yield judge(claim, runs.name, measure, "", runs.saved_by_rule_3())
        yield judge(
            claim, runs.name, "questions that takes, three rules", "", runs.table("settled", 3)[0]
        )
    inferred = large.table("by_rule_3", 3).iloc[:, -1]
    yield judge(claim, large.name, "pairs from rule 3 itself, by the end", "", inferred)
    for method in METHODS:
        gains = large.table(method, 3) - large.table(method, 2)
        budget = gains.mean().abs().idxmax()
        where = f"where they differ most: {budget:,} questions"
        where = where if gains.any(axis=None) else "at every budget"
        measure = f"ARI gain of {method} over two rules {where}"
        yield judge(claim, large.name, measure, "", gains[budget])
