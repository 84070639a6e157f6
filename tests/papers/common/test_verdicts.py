from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread
from scipy import stats

from pairclust.papers.common.claims import Claim, Test, claims_table, interval
from pairclust.papers.common.curve import specification_curve
from pairclust.papers.common.readings import Choice, design
from pairclust.papers.common.verdicts import read_readings, readings_table, verdicts

CHOICES = [
    Choice("width", ("5", "10", "none")),
    Choice("centring", ("face", "column"), literal="column", departures=("off",)),
]
READINGS = design(CHOICES, 6)
UP, DOWN, UNSURE = [4, 5, 6], [-4, -5, -6], [-5, 1, 5]


def gains(scores):
    return (Test(name, "gain", "+3", samples, above=0) for name, samples in scores.items())


def table_of(scores_of, readings=READINGS):
    return readings_table([Claim("It gains", gains)], [(r, scores_of(r.values)) for r in readings])


def verdict_of(scores_of, readings=READINGS):
    return verdicts(table_of(scores_of, readings)).iloc[0]


def test_the_interval_is_students():
    samples = [1.0, 4.0, 2.5, 7.0]
    assert interval(samples)[1:] == pytest.approx(
        stats.ttest_1samp(samples, 0).confidence_interval()
    )


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        (Test("d", "m", "", UP, above=0), "holds"),
        (Test("d", "m", "", UP, below=0), "fails"),
        (Test("d", "m", "", UP, above=0, below=6), "inconclusive"),
        (Test("d", "m", "", [0, 0], above=0), "fails"),
        (Test("d", "m", "", [9], above=0), "inconclusive"),
        (Test("d", "m", "", UP), "measured"),
        (Test("d", "m", "", UP, above=0, lacks="genres"), "not testable"),
    ],
)
def test_one_test(test, expected):
    assert list(claims_table([Claim("c", lambda _: [test])], None)["verdict"]) == [expected]


def test_a_missing_run_is_refused():
    with pytest.raises(ValueError, match="a run has no value"):
        Test("d", "m", "", [1, np.nan], above=0).row()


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
    ("scores_of", "expected"),
    [
        (lambda _: {"a": UP, "b": UP}, ("holds", 6, 6, "")),
        (lambda _: {"a": UP, "b": UP, "c": DOWN}, ("fails", 6, 0, "")),
        (lambda _: {"a": UP, "b": UNSURE}, ("inconclusive", 6, 0, "")),
        (lambda v: {"a": DOWN if v["centring"] == "off" else UP}, ("holds", 6, 6, "")),
        (lambda v: {"a": DOWN if v["width"] == "10" else UP}, ("depends", 6, 4, "width")),
        (lambda v: {"a": UNSURE if v["width"] == "10" else UP}, ("holds", 6, 4, "")),
        (lambda v: {"a": UP if v["centring"] == "face" else UNSURE}, ("inconclusive", 6, 3, "")),
        (lambda _: {"a": UP, "b": []}, ("holds", 6, 6, "")),
        (lambda _: {"a": []}, ("not testable", 0, 0, "")),
        (lambda _: {}, ("not testable", 0, 0, "")),
    ],
)
def test_one_verdict_a_claim(scores_of, expected):
    found = verdict_of(scores_of)
    assert tuple(found[["verdict", "readings", "readings_holding", "depends_on"]]) == expected


def test_no_single_choice_is_blamed_for_an_interaction():
    readings = design([Choice("a", ("0", "1")), Choice("b", ("0", "1"))], 4)
    found = verdict_of(lambda v: {"d": UP if v["a"] == v["b"] else DOWN}, readings)
    assert found["depends_on"] == "several choices together"


def test_a_claim_that_is_run_under_a_configured_reading_alone_is_judged_there():
    readings = design(CHOICES, 6, {"width": "7"})
    found = verdict_of(lambda v: {"a": DOWN} if v["width"] == "7" else {}, readings)
    assert (found["verdict"], found["readings"]) == ("fails", 1)


def test_the_evidence_names_the_test_that_refutes_and_the_data_that_was_not_tested():
    found = verdict_of(lambda v: {"a": UP, "b": DOWN if v["width"] == "10" else UP, "c": []})
    assert found["evidence"] == (
        "Of 6 readings, holds in 4, fails in 2 (literal: holds), split by width. "
        "Weakest on b: gain is -5.0 to 5.0; needs above 0. Not tested on c."
    )


def test_the_evidence_names_the_choice_that_refutes_a_claim_which_never_holds():
    found = verdict_of(lambda v: {"a": DOWN if v["centring"] == "column" else UNSURE})
    assert found["verdict"] == "inconclusive"
    assert "(literal: fails), split by centring." in found["evidence"]


def test_the_evidence_says_why_a_mean_that_meets_the_criterion_is_not_enough():
    assert verdict_of(lambda _: {"a": UP, "b": [1, 5, 9]})["evidence"] == (
        "All 6 readings agree. Weakest on b: gain is 5.0, give or take 9.9; needs above 0."
    )


def test_a_choice_that_cannot_touch_a_claim_is_not_blamed_or_drawn(tmp_path):
    table = table_of(lambda v: {"a": DOWN if v["width"] == "10" else UP})
    specification_curve(tmp_path / "both", table, "")
    specification_curve(tmp_path / "one", table.assign(centring=""), "")
    both, one = (len(imread(tmp_path / f"{name}.png")) for name in ("both", "one"))
    assert one < both
    assert verdicts(table.assign(centring=""))["depends_on"].item() == "width"


def test_the_curves_table_gives_the_same_verdicts_when_it_is_read_back(tmp_path):
    table = table_of(lambda v: {"a": [1], "b": DOWN if v["width"] == "none" else UP, "c": []})
    specification_curve(tmp_path / "readings", table, "Made scores.")
    pd.testing.assert_frame_equal(
        verdicts(read_readings(tmp_path / "readings.csv")), verdicts(table)
    )
