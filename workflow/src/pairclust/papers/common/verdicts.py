"""The rule that turns repeated measurements into a verdict on a paper's claim."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

HOLDS, FAILS, INCONCLUSIVE, NOT_TESTABLE = "holds", "fails", "inconclusive", "not testable"
MEASURED = "measured"
"""In place of a verdict, for a figure that no paper has published."""
CONFIDENCE = 0.95


@dataclass(frozen=True)
class Claim:
    """One row of ``claims.csv``."""

    claim: str
    dataset: str
    measure: str
    """What ``ours`` is, with its unit."""
    published: str
    """The paper's figure, with the data set that it was measured on."""
    criterion: str
    """Where the measure lies if the claim is true."""
    ours: float = np.nan
    low: float = np.nan
    high: float = np.nan
    runs: int = 0
    verdict: str = NOT_TESTABLE


def interval(samples: ArrayLike) -> tuple[float, float, float]:
    """The mean of one value a run, and Student's interval for it. Pass differences to pair runs."""
    values = np.asarray(samples, dtype=float)
    mean = float(values.mean())
    if len(values) < 2:
        return mean, -np.inf, np.inf
    half = stats.t.ppf((1 + CONFIDENCE) / 2, len(values) - 1) * stats.sem(values)
    return mean, mean - half, mean + half


def verdict(low: float, high: float, above: float = -np.inf, below: float = np.inf) -> str:
    """Holds if the interval is wholly inside the open range, fails if wholly outside it."""
    if above < low and high < below:
        return HOLDS
    return FAILS if high <= above or low >= below else INCONCLUSIVE


def judge(
    claim: str,
    dataset: str,
    measure: str,
    published: str,
    samples: ArrayLike,
    *,
    above: float = -np.inf,
    below: float = np.inf,
) -> Claim:
    """The verdict on a claim that the mean of ``samples`` lies between the bounds."""
    mean, low, high = interval(samples)
    bounds = [f"{word} {x:g}" for word, x in (("above", above), ("below", below)) if np.isfinite(x)]
    outcome = verdict(low, high, above, below) if bounds else MEASURED
    runs = np.size(samples)
    return Claim(
        claim, dataset, measure, published, ", ".join(bounds), mean, low, high, runs, outcome
    )


def claims_frame(claims: Iterable[Claim]) -> pd.DataFrame:
    return pd.DataFrame(map(asdict, claims), columns=[field.name for field in fields(Claim)])
