"""A paper's claim, the tests that it is put to, and their table under one reading."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from pairclust.papers.common.markup import markdown_table, markdown_text, write_csv

HOLDS, FAILS, INCONCLUSIVE, NOT_TESTABLE = "holds", "fails", "inconclusive", "not testable"
MEASURED = "measured"
"""In place of a verdict, for a figure that no paper has published."""
CONFIDENCE = 0.95
_COLUMNS = [
    *("claim", "dataset", "measure", "published", "criterion"),
    *("ours", "low", "high", "runs", "verdict"),
]


@dataclass(frozen=True)
class Test:
    """That the mean of ``samples`` lies between the bounds. With none, it is only measured."""

    __test__ = False  # Not one of pytest's.

    dataset: str
    measure: str
    """What the samples are, with their unit."""
    published: str
    """The paper's figure, with the data set that it was measured on."""
    samples: ArrayLike = ()
    """One value a run; differences, to pair runs. Without any, the test cannot be made."""
    above: float = -np.inf
    below: float = np.inf
    lacks: str = ""
    """Why the test cannot be made."""

    def row(self) -> dict[str, Any]:
        """``margin`` is how far the mean lies inside the bounds."""
        bounds = {"above": self.above, "below": self.below}
        criterion = ", ".join(f"{word} {x:g}" for word, x in bounds.items() if np.isfinite(x))
        row = {"dataset": self.dataset, "measure": self.measure, "published": self.published}
        samples = np.asarray(self.samples, dtype=float)
        if self.lacks or not samples.size:
            return {**row, "criterion": self.lacks or criterion, "runs": 0, "verdict": NOT_TESTABLE}
        if not np.isfinite(samples).all():
            raise ValueError(f"{self.dataset}: a run has no value for {self.measure!r}")
        mean, low, high = interval(samples)
        if not criterion:
            verdict = MEASURED
        elif self.above < low and high < self.below:
            verdict = HOLDS
        else:
            verdict = FAILS if high <= self.above or low >= self.below else INCONCLUSIVE
        return {
            **row,
            **{"criterion": criterion, "ours": mean, "low": low, "high": high},
            **{"runs": samples.size, "verdict": verdict},
            "margin": min(mean - self.above, self.below - mean),
        }


class Claim(NamedTuple):
    text: str
    tests: Callable[[Any], Iterable[Test]]
    """From one reading's scores. The claim is true if all of them hold; keep them in one unit."""


def weakest(tests: Iterable[Test]) -> Test:
    """One that fails if any does, and holds only if all do. Arms that never differ come last."""

    def strength(test: Test) -> tuple[bool, bool, bool, float]:
        row = test.row()
        standing = row["verdict"] != FAILS, row["verdict"] == HOLDS
        return *standing, not np.any(test.samples), round(row["margin"], 9)

    return min(tests, key=strength)


def interval(samples: ArrayLike) -> tuple[float, float, float]:
    """The mean of one value a run, and Student's interval for it."""
    values = np.asarray(samples, dtype=float)
    mean, n = float(values.mean()), len(values)
    if n < 2:
        return mean, -np.inf, np.inf
    half = stdtrit(n - 1, (1 + CONFIDENCE) / 2) * values.std(ddof=1) / np.sqrt(n)
    return mean, mean - half, mean + half


def claims_table(claims: Iterable[Claim], scores: object) -> pd.DataFrame:
    rows = [{"claim": text, **test.row()} for text, tests in claims for test in tests(scores)]
    return pd.DataFrame(rows, columns=_COLUMNS)


def write_claims(stem: str | Path, table: pd.DataFrame, title: str, notes: list[str]) -> None:
    """``stem``.csv, and ``stem``.md with a table for each claim."""
    write_csv(table, f"{stem}.csv")
    parts = [f"# {markdown_text(title)}", *map(markdown_text, notes)]
    for claim, rows in table.groupby("claim", sort=False):
        cells = rows.assign(ours=list(map(estimate, rows["ours"], rows["low"], rows["high"])))
        cells = cells[["dataset", "measure", "published", "ours", "criterion", "verdict"]]
        headers = {"dataset": "data set", "ours": "ours [95% interval]", "verdict": "test"}
        parts += [f"## {markdown_text(claim)}", markdown_table(cells.rename(columns=headers))[:-1]]
    Path(f"{stem}.md").write_text("\n\n".join(parts) + "\n", encoding="utf-8")


def estimate(mean: float, low: float, high: float) -> str:
    return "" if np.isnan(mean) else "{} [{}, {}]".format(*rounded(mean, low, high))


def rounded(*numbers: float) -> list[str]:
    """With the digits that the largest of them deserves."""
    scale = max((abs(x) for x in numbers if np.isfinite(x)), default=0.0)
    digits = 0 if scale >= 200 else 1 if scale >= 2 else 3
    return [f"{x:z,.{digits}f}" for x in numbers]
