"""What wrong pairs do to each tool, and how well the tolerant fit finds them."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import pandas as pd

from benchmarks.comparison.pages.common import (
    Page,
    Target,
    best_settings,
    by_group,
    by_set,
    label,
    mean,
    of,
    section,
)
from benchmarks.comparison.pages.wrong_pair_figures import (
    NAMES,
    ari_figure,
    reliability_figure,
)
from benchmarks.comparison.plan import (
    A_TENTH_WRONG,
    BRIDGE,
    CURVE,
    LOOK_ALIKES,
    MANY,
    NO_PAIRS,
    OURS,
    SHORT_CURVE,
    SOME,
    TOLERANT,
    Case,
)
from benchmarks.comparison.trial import CHANCE_BINS

_METHOD = (
    "Means over draws and then over data sets, with k given; n is the number of items. Tolerant is "
    '`error_rate="auto"` and strict is the default. With 50% wrong, the pairs are pure noise. The '
    "strict fit refuses pairs that contradict each other, so it gets the pairs in random order, "
    "less each that contradicts the earlier ones. E2CP gets them all. PCKMeans gets the best of "
    "its settings in each cell, two of which take all pairs without their closure. The figures for "
    "[PCCC's protocol](pccc.md#uncertain-pairs) and [for speed](speed.md) stand apart."
)
_WARNINGS = (
    "Shares of the strict fits. Refused: the pairs as given hold a contradiction. Warned: the fit "
    "on the rest gives the warning about doubtful pairs. Silent: neither."
)
_SUSPECTS = (
    "The tolerant fit's estimate of the rate, the share of its suspects that are wrong pairs, and "
    "the share of the wrong pairs that are among its suspects."
)
_ANSWERS = (
    "`ask -k 10` on the digits, with `--error-rate auto` where answers may be wrong, and then the "
    "tolerant fit."
)
_MARGIN = 0.02


def page(rows: pd.DataFrame, stem: str) -> Page:
    rows = best_settings(rows).assign(
        precision=lambda r: r["caught"] / r["suspects"],
        recall=lambda r: r["caught"] / r["wrong"],
        silent=lambda r: (1 - r["refused"]) * (1 - r["warned"]),
    )
    asked = rows["kind"] == "ask with k"
    answers = rows[asked].groupby(["noise", "pairs"])["ari"]
    answers = answers.agg(ARI="mean", lowest="min", draws="count").reset_index()
    rows, groups = rows[~asked], by_group(rows[~asked])
    scores = _means(rows, ["ari"]).pivot_table("ari", ["group", "pairs"], "tool", sort=False)
    bins = pd.DataFrame(row for group, own in groups for row in _reliability(group, own))
    ari_figure(rows, f"{stem}-ari")
    reliability_figure(bins, f"{stem}-reliability")
    targets = [
        (f"{group}: {text}", met)
        for group, own in groups
        for text, met in _targets(own, bins[bins["group"] == group])
    ]
    strict = _means(rows[rows["tool"] == OURS], ["refused", "warned", "silent"])
    found = _means(rows[rows["tool"] == TOLERANT], ["rate", "precision", "recall"])
    table = rows.pivot_table("ari", ["group", "dataset", "pairs"], "tool", sort=False)
    shown = [label(case) for case in (NO_PAIRS, MANY, A_TENTH_WRONG, CURVE[-1])]
    sets = rows[rows["tool"].isin([OURS, TOLERANT]) & rows["pairs"].isin(shown)]
    sets = sets.assign(column=sets["pairs"] + ": " + sets["tool"].map(NAMES))
    sections = [
        section(
            "ARI",
            "![ARI against the share of wrong pairs](wrong-pairs-ari.png)",
            scores.rename(columns=NAMES).reset_index(),
        ),
        section("Finding the wrong pairs", _SUSPECTS, found.drop(columns="tool")),
        section("The strict fit's warning", _WARNINGS, strict.drop(columns="tool")),
        section("Probabilities", "![The reliability plot](wrong-pairs-reliability.png)", bins),
        section("Answers to `ask`", _ANSWERS, answers.drop(columns="noise")),
        section(
            "By data set",
            "ARI. `wrong-pairs.csv` has every case and tool.",
            sets.pivot_table("ari", ["group", "dataset"], "column", sort=False).reset_index(),
        ),
    ]
    targets += _ask_targets(answers[answers["noise"] > 0].set_index("pairs")["ARI"])
    return Page("Pairs that may be wrong", _METHOD, table.reset_index(), targets, sections)


def _means(rows: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    return pd.DataFrame(
        {"group": group, "pairs": label(case), "tool": tool}
        | {column: mean(cell, column) for column in columns}
        for group, own in by_group(rows)
        for case in (NO_PAIRS, *SHORT_CURVE, *CURVE, LOOK_ALIKES, BRIDGE)
        for tool in NAMES
        if len(cell := of(own, tool, case))
    )


def _reliability(group: str, rows: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Items pooled over data sets, each of which counts one draw's worth."""
    fits = of(rows, TOLERANT, A_TENTH_WRONG)
    for number, edges in enumerate(pairwise(CHANCE_BINS)):
        items, stated, right = (
            by_set(fits, f"{name} {number}").sum() for name in ("items", "stated", "right")
        )
        if items:
            row = {"group": group, "chance": "{:g} to {:g}".format(*edges), "items": round(items)}
            yield row | {"stated": stated / items, "right": right / items}


def _targets(rows: pd.DataFrame, bins: pd.DataFrame) -> Iterator[Target]:
    def tolerant(case: Case, column: str = "ari") -> float:
        return mean(of(rows, TOLERANT, case), column)

    none, true = (mean(of(rows, OURS, case)) for case in (NO_PAIRS, MANY))
    for case in CURVE[1:3]:
        kept = (tolerant(case) - none) / (true - none) if true > none else float("nan")
        yield f"{label(case)}: keeps 75% of the true pairs' gain ({kept:.0%})", kept >= 0.75
    for name, cases in (
        ("n/2 or 2n pairs, up to pure noise", SHORT_CURVE + CURVE),
        ("errors on look-alikes", [LOOK_ALIKES]),
        ("a false bridge", [BRIDGE]),
    ):
        least = min(map(tolerant, cases)) - none
        yield f"{name}: at most {_MARGIN} below no pairs ({least:+.3f})", least >= -_MARGIN
    gap = min(tolerant(case) - mean(of(rows, OURS, case)) for case in (SOME, MANY))
    yield f"true pairs: at most {_MARGIN} below the strict fit ({gap:+.3f})", gap >= -_MARGIN

    name = label(A_TENTH_WRONG)
    rate, precision, recall = (tolerant(A_TENTH_WRONG, c) for c in ("rate", "precision", "recall"))
    yield f"{name}: the rate within 0.03 ({rate:.3f})", abs(rate - A_TENTH_WRONG.noise) <= 0.03
    yield f"{name}: 80% of the suspects are wrong pairs ({precision:.0%})", precision >= 0.8
    yield f"{name}: the suspects hold 70% of the wrong pairs ({recall:.0%})", recall >= 0.7
    right = bins.loc[bins["chance"] == "0.85 to 0.95", "right"].mean()
    yield (
        f"items given about 0.9 are right 85 to 95% of the time ({right:.0%})",
        0.85 <= right <= 0.95,
    )
    warned = mean(of(rows, OURS, SOME, MANY), "warned")
    yield f"true pairs set off the warning in at most 2% of fits ({warned:.1%})", warned <= 0.02


def _ask_targets(scores: pd.Series) -> Iterator[Target]:
    if len(scores):
        last, fall = scores.iloc[-1], (scores.cummax() - scores).max()
        yield f"ask, {scores.index[-1]}: ARI 0.92 ({last:.3f})", last >= 0.92
        yield f"ask: more answers cost at most {_MARGIN} ({fall:.3f})", fall <= _MARGIN
