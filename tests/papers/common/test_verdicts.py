from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pairclust.papers.common.claims import Claim, Effect, interval, judge
from pairclust.papers.common.readings import Choice, design

CHOICES = [
    Choice("width", ("5", "10", "none")),
    Choice("centring", ("face", "column"), literal="column", departures=("off",)),
]
READINGS = design(CHOICES, 6)
UP, DOWN, UNSURE, LEVEL = [4, 5, 6], [-4, -5, -6], [-5, 1, 5], [-0.1, 0, 0.1]


def gains(scores):
    """A list is one comparison and a dictionary several. A name with a ? has no vote."""
    for name, values in scores.items():
        samples = pd.DataFrame(values) if isinstance(values, dict) else pd.Series(values)
        yield Effect(name, samples if values else None, no_vote="made up" * ("?" in name))


def judged(scores_of, readings=READINGS, **terms):
    claim = Claim("It gains", "gain", gains, **terms)
    return judge([claim], [(reading, scores_of(reading.values)) for reading in readings])


def test_the_interval_is_students_and_for_an_average_welchs():
    a, b = np.array([1.0, 4.0, 2.5, 7.0]), np.array([3.0, 3.5, 9.0, 20.0, 1.0, 2.0])
    assert interval(a)[1:] == pytest.approx(stats.ttest_1samp(a, 0).confidence_interval())
    half_sum = stats.ttest_ind(a / 2, -b / 2, equal_var=False)
    assert interval(a, b)[1:] == pytest.approx(half_sum.confidence_interval())


@pytest.mark.parametrize(
    ("scores", "terms", "verdict"),
    [
        ({"a": UP, "b": UP}, {}, "holds"),
        ({"a": UP}, {"above": 9}, "fails"),
        ({"a": UP}, {"below": 6}, "inconclusive"),
        ({"a": [0, 0]}, {}, "fails"),
        ({"a": [9]}, {}, "inconclusive"),
        ({"a": UP, "b": UNSURE}, {}, "inconclusive"),
        ({"a": [19, 20, 21], "b": DOWN}, {}, "fails"),
        ({"a": [19, 20, 21], "b": DOWN}, {"on_average": True}, "holds"),
        ({"a": [-19, -20, -21], "b": UP}, {"on_average": True}, "fails"),
        ({"a": UP, "b?": [-19, -20, -21]}, {"on_average": True}, "holds"),
        ({"a": DOWN, "b?": UP, "c?": []}, {}, "fails"),
        ({"a": {"x": UP, "y": [-90, 0, 1], "z": DOWN}}, {}, "fails"),  # The sure loss counts.
        ({"a?": UP}, {}, "not testable"),
        ({}, {}, "not testable"),
    ],
)
def test_the_data_sets_give_one_verdict(scores, terms, verdict):
    assert judged(lambda _: scores, **terms).verdicts["verdict"].item() == verdict


def test_a_missing_run_is_refused():
    with pytest.raises(ValueError, match="a run has no value"):
        judged(lambda _: {"a": [1, np.nan]})


def test_a_design_is_balanced_and_its_choices_are_not_entangled():
    choices = [Choice(f"c{i}", tuple("abcd"[:n]), "b") for i, n in enumerate([3, 4, 2, 2, 3, 2, 2])]
    rows = [reading.values for reading in design(choices, 24)]
    assert len({tuple(row.values()) for row in rows}) == 24
    for name, values, *_ in choices:
        assert Counter(row[name] for row in rows) == dict.fromkeys(values, 24 // len(values))
    for a, b in combinations(choices, 2):
        counts = pd.crosstab([row[a.name] for row in rows], [row[b.name] for row in rows])
        assert np.abs(counts - 24 / counts.size).max(axis=None) <= 1


def test_the_marks_of_a_design():
    marked = {r.marks: (*r.values.values(), r.votes) for r in READINGS if r.marks}
    assert marked == {
        ("default",): ("5", "face", True),
        ("literal",): ("5", "column", True),
        ("departure",): ("5", "off", False),
    }
    *declared, configured = design(CHOICES, 6, {"width": "7"})
    assert [r.values for r in declared] == [r.values for r in READINGS]
    assert (configured.marks, configured.votes) == (("default",), False)
    with pytest.raises(ValueError, match="'width' equally often"):
        design(CHOICES, 8)


@pytest.mark.parametrize(
    ("values_of", "expected"),
    [
        (lambda v: DOWN if v["centring"] == "off" else UP, ("holds", 6, 6, "")),
        (lambda v: DOWN if v["width"] == "10" else UP, ("depends", 6, 4, "width")),
        (lambda v: UP if v["width"] == "10" else DOWN, ("depends", 6, 2, "width")),
        (lambda v: LEVEL if v["width"] == "10" else UP, ("holds", 6, 4, "")),
        (lambda v: DOWN if v["centring"] == "face" else LEVEL, ("fails", 6, 0, "")),
        (lambda v: DOWN if v["centring"] == "face" else UNSURE, ("depends", 6, 0, "centring")),
        (lambda v: DOWN if (*v.values(),) == ("5", "face") else UP, ("holds", 6, 5, "")),
    ],
)
def test_the_readings_give_one_verdict(values_of, expected):
    found = judged(lambda values: {"a": values_of(values)}).verdicts.iloc[0]
    assert tuple(found[["verdict", "readings", "readings_holding", "depends_on"]]) == expected


def test_an_effect_is_the_mean_of_the_voting_readings_run_by_run():
    shifts = {"face": 0, "column": 3, "off": 100}
    found = judged(lambda v: {"a": [x + shifts[v["centring"]] for x in UP]})
    assert tuple(found.effects.loc[0, ["effect", "low", "high"]]) == pytest.approx(
        interval([5.5, 6.5, 7.5])
    )


def test_the_choice_that_refutes_a_claim_is_named_unless_it_cannot_touch_it():
    def scores_of(values):
        return {"a": DOWN if values["centring"] == "column" else LEVEL}

    named = judged(scores_of).verdicts["settled"].item()
    assert named == "It fails under every reading with centring = column."
    assert not judged(scores_of, ignores=("centring",)).verdicts["settled"].item()


def test_no_single_choice_is_blamed_for_an_interaction():
    readings = design([Choice("a", ("0", "1")), Choice("b", ("0", "1"))], 4)
    found = judged(lambda v: {"d": UP if v["a"] == v["b"] else DOWN}, readings)
    assert found.verdicts["depends_on"].item() == "several choices together"
