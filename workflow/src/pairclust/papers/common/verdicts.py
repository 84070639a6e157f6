"""The rule that gives a claim one verdict, from its tests under every reading."""

from collections.abc import Iterable, Sequence
from math import isfinite
from pathlib import Path
from typing import Any

import pandas as pd

from pairclust.papers.common.claims import (
    FAILS,
    HOLDS,
    INCONCLUSIVE,
    MEASURED,
    NOT_TESTABLE,
    Claim,
    Test,
    rounded,
)
from pairclust.papers.common.readings import DEFAULT, LITERAL, Reading

DEPENDS = "depends"
EXPLAINED = 0.25
RULE = (
    "A **test** takes one measure on one data set once a run, as a difference between arms that "
    "share the run's random draws wherever two are compared. It holds if the whole of Student's "
    "95% interval for the mean meets its criterion, fails if none of it does, and is inconclusive "
    "otherwise. Intervals cover the random draws, not the choice of data set, and are not "
    "corrected for the number of tests.\n\n"
    "A **reading** settles everything that the paper leaves open. Under one reading a claim is as "
    "good as its weakest test: it fails if one data set or rival refutes it, and holds only if "
    "every test that can be made holds. The readings are declared beforehand, with each value of "
    "a choice equally frequent. One that contradicts the paper is a departure, and has no vote.\n\n"
    "A claim **depends** if it holds under one reading and fails under another. It then depends on "
    f"each choice that alone explains {EXPLAINED:.0%} of the variance of those outcomes, counted "
    "as 1, 0 and -1. Otherwise it **holds** or **fails** if it does so under more than half of the "
    "readings, and is **inconclusive** if not. It is **not testable** if the data allow no test."
    "\n\nWherever the readings disagree, the **evidence** names such choices too. It then gives "
    "the test that most often decides where the claim does worst, and the range of its mean "
    "across the readings."
)
_NO_ONE_CAUSE = "several choices together"
_STANDING = {FAILS: -1, INCONCLUSIVE: 0, HOLDS: 1, NOT_TESTABLE: 2}
_TEST_COLUMNS = ["dataset", "measure", "criterion", "ours", "low", "high", "runs", "margin"]


def readings_table(
    claims: Sequence[Claim], scored: Iterable[tuple[Reading, object]]
) -> pd.DataFrame:
    """A row for each claim, reading and test. ``decides`` marks a reading's weakest test.

    A claim is left out under a reading for whose scores it has no test.
    """
    scored, rows = list(scored), []
    for text, tests in claims:
        found = [(reading, test.row()) for reading, scores in scored for test in tests(scores)]
        if any(row["verdict"] == MEASURED for _, row in found):
            found = [(r, row) for r, row in found if row["verdict"] not in (MEASURED, NOT_TESTABLE)]
        elif not found:
            found = [(scored[0][0], Test("", "", "", lacks="its data were left out").row())]
        for reading, row in found:
            where = {"reading": reading.name, "marks": " ".join(reading.marks)}
            rows.append({"claim": text, **where, "votes": reading.votes, **reading.values, **row})
    columns = ["claim", "reading", "marks", "votes", *scored[0][0].values, *_TEST_COLUMNS]
    table = pd.DataFrame(rows, columns=[*columns, "verdict"]).rename(columns={"ours": "effect"})
    ranked = table.assign(standing=table["verdict"].map(_STANDING), margin=table["margin"].round(9))
    ranked = ranked.sort_values(["standing", "margin"], kind="stable")
    return table.assign(decides=~ranked.duplicated(["claim", "reading"]))


def read_readings(file: str | Path) -> pd.DataFrame:
    """Labels such as ``none`` and ``5`` stay text."""
    table = pd.read_csv(file, dtype=str, keep_default_na=False)
    numbers = {c: pd.to_numeric(table[c]) for c in ("effect", "low", "high", "runs", "margin")}
    return table.assign(**numbers, **{c: table[c] == "True" for c in ("votes", "decides")})


def choice_names(table: pd.DataFrame) -> list[str]:
    return list(table.loc[:, "votes":"dataset"].columns[1:-1])


def curve_points(rows: pd.DataFrame) -> pd.DataFrame:
    """One claim's deciding tests, from the least favourable reading to the most."""
    points = rows[rows["decides"] & (rows["verdict"] != NOT_TESTABLE)]
    return points.sort_values("margin", kind="stable").reset_index(drop=True)


def verdicts(table: pd.DataFrame) -> pd.DataFrame:
    """One row a claim, by ``RULE``."""
    claims = table.groupby("claim", sort=False)
    return pd.DataFrame({"claim": claim, **_verdict(rows)} for claim, rows in claims)


def _verdict(rows: pd.DataFrame) -> dict[str, Any]:
    made = rows[rows["verdict"] != NOT_TESTABLE]
    # A claim that was run under a configured reading alone is judged there.
    tests = made[made["votes"] if made["votes"].any() else made["marks"].str.contains(DEFAULT)]
    outcomes = tests[tests["decides"]]
    holding, failing = (int((outcomes["verdict"] == word).sum()) for word in (HOLDS, FAILS))
    if outcomes.empty:
        verdict = NOT_TESTABLE
    elif holding and failing:
        verdict = DEPENDS
    elif 2 * max(holding, failing) > len(outcomes):
        verdict = HOLDS if holding else FAILS
    else:
        verdict = INCONCLUSIVE
    return {
        "verdict": verdict,
        "readings": len(outcomes),
        "readings_holding": holding,
        "depends_on": ("; ".join(_causes(outcomes)) or _NO_ONE_CAUSE) if verdict == DEPENDS else "",
        "evidence": _evidence(rows, tests, verdict),
    }


def _causes(outcomes: pd.DataFrame) -> list[str]:
    standing = outcomes["verdict"].map(_STANDING)
    shares = {
        name: round(standing.groupby(outcomes[name]).transform("mean").var() / standing.var(), 9)
        for name in choice_names(outcomes)
    }
    return sorted((n for n in shares if shares[n] >= EXPLAINED), key=lambda n: -shares[n])


def _evidence(rows: pd.DataFrame, tests: pd.DataFrame, verdict: str) -> str:
    if verdict == NOT_TESTABLE:
        return f"No test: {rows['criterion'].iloc[0]}."
    outcomes = tests[tests["decides"]]
    counts = outcomes["verdict"].value_counts()
    parts = []
    if len(outcomes) > 1 and len(counts) == 1:
        parts.append(f"All {len(outcomes)} readings agree.")
    elif len(outcomes) > 1:
        tally = ", ".join(f"{word} in {count}" for word, count in counts.items())
        literal = outcomes.loc[outcomes["marks"].str.contains(LITERAL), "verdict"]
        said = "".join(f" (literal: {word})" for word in literal)
        split = f", split by {' and '.join(causes)}" if (causes := _causes(outcomes)) else ""
        parts.append(f"Of {len(outcomes)} readings, {tally}{said}{split}.")
    # The test that most often decides, among the readings that go worst.
    worst = outcomes[outcomes["verdict"] == min(counts.index, key=_STANDING.__getitem__)]
    dataset, measure = worst.groupby(["dataset", "measure"], sort=False).size().idxmax()
    same = tests[(tests["dataset"] == dataset) & (tests["measure"] == measure)]
    reach = (worst["high"] - worst["effect"])[worst.index.intersection(same.index)].median()
    *ends, doubt = rounded(same["effect"].min(), same["effect"].max(), reach)
    span = " to ".join(dict.fromkeys(ends))
    if worst["verdict"].iloc[0] == INCONCLUSIVE:
        span += f", give or take {doubt}" if isfinite(reach) else ", in a single run"
    parts.append(f"Weakest on {dataset}: {measure} is {span}; needs {same['criterion'].iloc[0]}.")
    if untested := list(rows.loc[~rows["dataset"].isin(tests["dataset"]), "dataset"].unique()):
        parts.append(f"Not tested on {' or '.join(untested)}.")
    return " ".join(parts)
