"""A paper's claim, its effect on each data set, and the rule that gives it one verdict."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from pairclust.papers.common.readings import Reading

HOLDS, FAILS, INCONCLUSIVE, DEPENDS = "holds", "fails", "inconclusive", "depends"
NOT_TESTABLE, NO_VOTE, AVERAGE = "not testable", "no vote", "average"
CONFIDENCE, DISSENT, EXPLAINED = 0.95, 0.25, 0.25
RULE = f"""\
Each claim has one **effect**, such as a gain in accuracy, and a **bar** that the effect must clear.
The effect is measured once a repetition on each data set. It holds there if its whole
{CONFIDENCE:.0%} interval clears the bar, fails if none of it does, and is otherwise inconclusive.
Where a claim names several rivals or budgets, the weakest comparison counts. Intervals are
Student's: they cover the random draws, not the choice of data sets, and are not corrected for the
number of comparisons.

A claim that its paper makes **on average** is judged by the mean of its data sets' effects. Any
other must hold on each of them, and fails if one refutes it. A data set has **no vote** if its
face tracks are simulated, or if it lacks what the claim needs. With no vote at all, a claim is
**not testable**.

A **reading** is one way to settle everything that a paper leaves open. The readings are declared
beforehand, with each value of a choice equally frequent, and the effects are averaged over them.
Each reading is also judged alone. If at least {DISSENT:.0%} of them hold where the average does
not, or fail where it does not, the verdict is that the claim **depends** on the reading.
"""
STANDING = {FAILS: -1, INCONCLUSIVE: 0, HOLDS: 1}
_COLUMNS = ["dataset", "case", "effect", "low", "high", "runs", "published", "margin", "verdict"]


class Effect(NamedTuple):
    """What is measured for a claim on one data set, under one reading."""

    dataset: str
    samples: pd.Series | pd.DataFrame | None = None
    """A row a run, and perhaps a column for each of several comparisons."""
    published: float = np.nan
    """The paper's figure on its data set for this one, if it differs from set to set."""
    no_vote: str = ""
    """Why it decides nothing."""


class Claim(NamedTuple):
    text: str
    measure: str
    """What the effect is, with its unit."""
    tests: Callable[[Any], Iterable[Effect]]
    """From one reading's scores."""
    above: float = 0
    below: float = np.inf
    on_average: bool = False
    published: float = np.nan
    ignores: tuple[str, ...] = ()
    """The open choices that cannot touch it."""

    @property
    def criterion(self) -> str:
        bars = {"above": self.above, "below": self.below}
        return " and ".join(f"{word} {bar:g}" for word, bar in bars.items() if np.isfinite(bar))


class Findings(NamedTuple):
    verdicts: pd.DataFrame
    """A row a claim."""
    effects: pd.DataFrame
    """A row for each claim and data set. ``decides`` marks the weakest, or their average."""
    readings: pd.DataFrame
    """The same under each reading alone."""


def interval(*groups: ArrayLike) -> tuple[float, float, float]:
    """The mean of the groups' means, and its interval: Student's, or Welch's for several."""
    values = [np.asarray(group, dtype=float) for group in groups]
    mean, sizes = float(np.mean([v.mean() for v in values])), np.array([len(v) for v in values])
    if sizes.min() < 2:
        return mean, -np.inf, np.inf
    variances = np.array([v.var(ddof=1) for v in values]) / sizes
    freedom = variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum() if variances.any() else 1
    half = stdtrit(freedom, (1 + CONFIDENCE) / 2) * variances.sum() ** 0.5 / len(values)
    return mean, mean - half, mean + half


def effects(claim: Claim, tests: Iterable[Effect]) -> pd.DataFrame:
    """A row a data set, and one for their average if the claim is about that."""
    rows, voters = [], []
    for name, samples, published, no_vote in tests:
        published = claim.published if np.isnan(published) else published
        row = {"dataset": name, "published": published, "verdict": NO_VOTE}
        row |= {"case": "", "note": no_vote}
        if samples is not None:
            cases = samples.to_frame("") if isinstance(samples, pd.Series) else samples
            if not np.isfinite(cases.to_numpy(float)).all():
                raise ValueError(f"{name}: a run has no value for {claim.measure!r}")
            found = [_outcome(claim, x.to_numpy()) | {"case": case} for case, x in cases.items()]
            row |= min(found, key=_strength) | ({"verdict": NO_VOTE} if no_vote else {})
            voters += [] if no_vote else [(row, cases[row["case"]])]
            row["case"] = row["case"] if len(found) > 1 else ""
        rows.append(row)
    deciding = min((row for row, _ in voters), key=_strength, default=None)
    if claim.on_average and len(voters) > 1:
        deciding = _outcome(claim, *(samples for _, samples in voters))
        deciding |= {"dataset": AVERAGE, "published": np.mean([r["published"] for r, _ in voters])}
        rows.append(deciding := deciding | {"case": "", "note": ""})
    table = pd.DataFrame(rows, columns=[*_COLUMNS, "note"])
    return table.assign(decides=np.array([row is deciding for row in rows], dtype=bool))


def judge(claims: Iterable[Claim], scored: Sequence[tuple[Reading, Any]]) -> Findings:
    """By ``RULE``. ``scored`` has each reading with its scores."""
    verdicts, pooled, separate = [], [], []
    for claim in claims:
        found, parts = [(reading, list(claim.tests(scores))) for reading, scores in scored], []
        for (name, values, marks, votes), tests in found:
            values = {key: "" if key in claim.ignores else value for key, value in values.items()}
            where = {"reading": name, "marks": " ".join(marks), "votes": votes, **values}
            parts += [row | where for row in effects(claim, tests).to_dict("records")]
        together = effects(claim, _over_readings(found))
        alone = pd.DataFrame(parts, columns=[*where, *together.columns])
        about = {"claim": claim.text, "measure": claim.measure, "criterion": claim.criterion}
        bars = {"above": claim.above, "below": claim.below, "on_average": claim.on_average}
        outcomes = alone.loc[(alone["votes"] & alone["decides"]).astype(bool)]
        verdicts.append(about | bars | _verdict(together, outcomes, list(values)))
        pooled.append(together.assign(**about)[["claim", *together, "measure", "criterion"]])
        separate.append(alone.assign(**about)[["claim", *alone, "measure", "criterion"]])
    tables = (pd.concat(each, ignore_index=True).infer_objects() for each in (pooled, separate))
    return Findings(pd.DataFrame(verdicts), *tables)


def _outcome(claim: Claim, *groups: ArrayLike) -> dict[str, Any]:
    """``margin`` is how far the effect clears the bar."""
    effect, low, high = interval(*groups)
    verdict = FAILS if high <= claim.above or low >= claim.below else INCONCLUSIVE
    return {
        **{"effect": effect, "low": low, "high": high, "runs": sum(map(np.size, groups))},
        "margin": min(effect - claim.above, claim.below - effect),
        "verdict": HOLDS if claim.above < low and high < claim.below else verdict,
    }


def _strength(row: dict[str, Any]) -> tuple[int, float]:
    return STANDING[row["verdict"]], round(row["margin"], 9)


def _over_readings(found: Sequence[tuple[Reading, list[Effect]]]) -> Iterable[Effect]:
    """Each run's mean over the readings in which the data set votes, or else over the rest."""
    by_set: dict[str, dict[tuple[bool, ...], list[Effect]]] = {}
    for reading, tests in found:
        for test in tests:
            rank = test.samples is not None, not test.no_vote, reading.votes
            by_set.setdefault(test.dataset, {}).setdefault(rank, []).append(test)
    for first, *others in (ranks[max(ranks)] for ranks in by_set.values()):
        if first.samples is not None:
            every = pd.concat([test.samples for test in (first, *others)])
            first = first._replace(samples=every.groupby(level=0).mean())
        yield first


def _verdict(together: pd.DataFrame, outcomes: pd.DataFrame, choices: list[str]) -> dict[str, Any]:
    verdict = next(iter(together.loc[together["decides"].astype(bool), "verdict"]), NOT_TESTABLE)
    counts = {word: int((outcomes["verdict"] == word).sum()) for word in (HOLDS, FAILS)}
    if any(n and n >= DISSENT * len(outcomes) for word, n in counts.items() if word != verdict):
        verdict = DEPENDS
    standing = outcomes["verdict"].map(STANDING)
    shares = {
        name: round(standing.groupby(outcomes[name]).transform("mean").var() / standing.var(), 9)
        for name in (choices if standing.nunique() > 1 else [])
    }
    causes = sorted((n for n in shares if shares[n] >= EXPLAINED), key=lambda n: -shares[n])
    settled = [
        f"It {words.iloc[0]} under every reading with {name} = {value}."
        for name in causes
        for value, words in outcomes.groupby(name, sort=False)["verdict"]
        if words.nunique() == 1 and words.iloc[0] != INCONCLUSIVE
    ]
    return {
        **{"verdict": verdict, "readings": len(outcomes)},
        **{"readings_holding": counts[HOLDS], "readings_failing": counts[FAILS]},
        "depends_on": ("; ".join(causes) or "several choices together") * (verdict == DEPENDS),
        "settled": " ".join(settled),
    }
