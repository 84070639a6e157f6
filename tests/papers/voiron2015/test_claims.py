"""Every claim on made scores: a world in which the paper is right, and one fault at a time."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pairclust.papers.common.claims import judge
from pairclust.papers.voiron2015.claims import CLAIMS, Scores, on_shared_samples
from pairclust.papers.voiron2015.protocol import LINKED, METHODS, RANDOM, Arm, Experiment, column
from pairclust.papers.voiron2015.readings import (
    SAME_SHARE,
    SAME_WAY,
    WIDE,
    graph_of,
    readings,
)
from pairclust.papers.voiron2015.studies import Plan

READINGS = readings(5)
ACTIVE, COSC = METHODS
UNDER_100, TWICE, AFTER_140, AFTER_20, AHEAD, AHEAD_AT_26, BEHIND, GAINS_MOST, FIFTH = CLAIMS[:9]
ACTIVE_GAIN, COSC_GAIN, NEVER_HURTS = CLAIMS[9:]


def experiment(name, k, budgets):
    arms = [Arm(RANDOM, rules) for rules in (0, 2, 3)]
    return Experiment(name, np.empty((k, 0)), np.arange(k), budgets, arms)


SMALL = [0, 50, 99, 160, 200, 4950]
PLAN = Plan(
    [experiment(name, 2, SMALL) for name in ("hard", "less hard", "easy")],
    *(experiment("disc", 3, SMALL), experiment("three", 3, SMALL)),
    *(experiment("all", 26, [0, 300, 400, 900, 1000]), experiment("equal", 26, [0])),
    experiment("digits", 10, [0]),
    noisy=[],
    has_genres=True,
    paper_budgets={SAME_WAY: 300, SAME_SHARE: 400},
)
# By classes and method: the ARI at each budget, with no rules, two and three.
CURVES = {
    (2, ACTIVE): ([0, 0, 0, 0, 0, 1], [0, 0.2, 0.5, 1, 1, 1], [0, 0.2, 1, 1, 1, 1]),
    (2, COSC): ([0, 0.5, 0.6, 0.9, 1, 1], [0, 0.5, 0.6, 1, 1, 1], [0, 0.5, 1, 1, 1, 1]),
    (3, ACTIVE): ([0, 0.3, 0.3, 0.3, 0.3, 1], [0, 0.4, 0.5, 0.8, 1, 1], [0, 0.4, 0.5, 1, 1, 1]),
    (3, COSC): ([0, 0.1, 0.1, 0.1, 0.1, 1], [0, 0.1, 0.2, 0.8, 1, 1], [0, 0.1, 0.2, 1, 1, 1]),
    (26, ACTIVE): ([0, 0.05, 0.05, 0.05, 0.1], *[[0, 0.375, 0.375, 0.375, 1]] * 2),
    (26, COSC): ([0, 0.5, 0.5, 0.5, 0.6], *[[0, 0.605, 0.605, 0.605, 1]] * 2),
}


@pytest.fixture(scope="module")
def world():
    rows = []
    for study, experiments in (("small", PLAN.study("small")), ("large", [PLAN.all_genres])):
        for p in experiments:
            for arm, rules in enumerate((0, 2, 3)):
                for place, budget in enumerate(p.budgets):
                    known = budget * (2 if rules and budget < p.budgets[-1] else 1)
                    row = {"study": study, "dataset": p.name, "rules": rules, "questions": budget}
                    row |= {"known": known, "settled": 160 if rules == 3 else 200}
                    for reading in READINGS:
                        for method in METHODS:
                            name = column(method, graph_of(reading, p.n_classes))
                            row[name] = float(CURVES[p.n_classes, method][arm][place])
                    rows.append(row | {"strategy": RANDOM})
    for dataset, strategy, rules, questions, known in [
        *(("disc", RANDOM, 2, 140, 1035), ("disc", RANDOM, 3, 140, 2191)),
        *(("less hard", RANDOM, 3, 20, 30), ("less hard", LINKED, 3, 20, 210)),
    ]:
        where = {"study": "counts", "dataset": dataset, "strategy": strategy, "rules": rules}
        rows.append(where | {"questions": questions, "known": known, "by_rule_3": 338})
    return pd.concat([pd.DataFrame(rows).assign(run=run) for run in range(3)], ignore_index=True)


def changed(world, where, name, value):
    rows = world.copy()
    rows.loc[rows.eval(where), [c for c in rows if c.startswith(name)]] = value
    return rows


def judged(rows, claims, plan=PLAN, among=READINGS[:1]):
    return judge(claims, [(r, Scores(rows, plan, r)) for r in among])


def found(rows, claims, plan=PLAN, among=READINGS[:1]):
    return judged(rows, claims, plan, among).verdicts


def test_the_papers_printed_numbers_pass_the_tests_that_ours_are_put_to(world):
    """The made curves pass through each number that it prints."""
    verdicts, effects, _ = judged(world, CLAIMS)
    assert list(verdicts["verdict"]) == ["holds"] * len(CLAIMS)
    printed = effects.dropna(subset="published").query("claim != @NEVER_HURTS.text")
    assert set(printed["published"]) == {100, 2, 20, 650, 21}
    assert list(printed["effect"]) == pytest.approx(list(printed["published"]), rel=0.02)


def test_twice_as_fast_is_an_average(world):
    rows = changed(world, "dataset == 'less hard' and questions >= 99", COSC, 1)
    assert list(judged(rows, [TWICE]).effects["verdict"]) == ["holds", "fails", "holds"]
    assert found(rows, [TWICE])["verdict"].item() == "holds"


@pytest.mark.parametrize(
    ("claim", "where", "name", "value"),
    [
        (UNDER_100, "dataset == 'easy' and questions == 99", ACTIVE, 0.9),
        (UNDER_100, "dataset == 'hard' and questions == 160", COSC, 0.9),  # It does not stay.
        (UNDER_100, "dataset == 'hard'", COSC, 0.5),  # It never gets there.
        (TWICE, "study == 'small' and questions >= 99", COSC, 1),
        (TWICE, "dataset == 'hard' and rules == 3", COSC, 0.5),
        (AFTER_140, "study == 'counts' and rules == 2", "known", 1400),
        (AFTER_140, "study == 'counts'", "by_rule_3", 200),
        (AFTER_20, "strategy == 'random linked'", "known", 30),
        (BEHIND, "dataset == 'three'", COSC, 1),
        (AHEAD, "study == 'small'", COSC, 0),
        (AHEAD_AT_26, "dataset == 'all'", COSC, 0),
        (GAINS_MOST, "dataset == 'hard' and rules == 0", ACTIVE, 0.7),
        (FIFTH, "dataset == 'disc' and rules == 3 and questions == 160", ACTIVE, 0.9),
        (FIFTH, "dataset == 'three' and rules == 3", COSC, 0.5),
        (ACTIVE_GAIN, "dataset == 'all' and rules == 2", ACTIVE, 0.2),
        (COSC_GAIN, "dataset == 'all' and rules == 2", COSC, 0.55),
        (NEVER_HURTS, "dataset == 'all' and rules == 2 and questions == 900", ACTIVE, 0),
    ],
)
def test_one_fault_fails_a_claim(world, claim, where, name, value):
    assert found(changed(world, where, name, value), [claim])["verdict"].item() == "fails"


def test_runs_that_all_take_under_100_questions_hold_however_they_spread(world):
    rows = changed(world, "dataset == 'hard' and questions == 50 and run == 0", METHODS, 1)
    assert found(rows, [UNDER_100])["verdict"].item() == "holds"
    rows = changed(rows, "dataset == 'hard' and questions == 99 and run == 1", COSC, 0.9)
    assert found(rows, [UNDER_100])["verdict"].item() == "inconclusive"


def test_a_set_that_is_solved_without_pairs_ranks_no_method(world):
    rows = changed(world, "dataset == 'less hard'", METHODS, 1)
    rows = changed(rows, "dataset == 'less hard' and questions == 50 and run == 0", ACTIVE, 0.96)
    assert list(found(rows, [AHEAD, GAINS_MOST])["verdict"]) == ["holds", "holds"]


def test_harm_is_looked_for_only_where_pairs_were_added(world):
    effects = judged(world, [NEVER_HURTS]).effects.set_index("dataset")
    assert not effects["case"].str.contains(r" (?:0|4,950) questions").any()
    assert effects.loc["all", "effect"] == pytest.approx(0.105)


def test_a_sure_loss_is_not_hidden_by_a_larger_unsure_one(world):
    arm = "dataset == 'all' and rules == 2"
    rows = changed(world, f"{arm} and questions == 300", COSC, 0.45)
    rows = changed(rows, f"{arm} and questions == 400 and run == 0", COSC, 0)
    assert found(rows, [NEVER_HURTS])["verdict"].item() == "fails"


@pytest.mark.parametrize(
    ("claim", "where", "name", "value"),
    [
        (COSC_GAIN, "dataset == 'all' and rules == 0", ("Active", "COSC"), -0.01),
        (TWICE, "study == 'small'", COSC, 1),
        (GAINS_MOST, "study != 'counts'", ("Active", "COSC"), 1),
    ],
)
def test_scores_that_leave_nothing_to_measure_decide_nothing(world, claim, where, name, value):
    assert found(changed(world, where, name, value), [claim])["verdict"].item() == "not testable"


def test_the_digits_say_nothing_on_genres(world):
    rows = changed(world, "dataset == 'all' and rules > 0", ACTIVE, 0)
    table = found(rows, [COSC_GAIN, NEVER_HURTS], PLAN._replace(has_genres=False))
    assert list(table["verdict"]) == ["not testable", "holds"]


@pytest.mark.parametrize(
    ("where", "name", "cause"),
    [("questions == 400", COSC, "budget"), ("questions > 0", f"COSC on {WIDE}", "kernel width")],
)
def test_each_reading_is_judged_on_its_own_graph_and_budget(world, where, name, cause):
    rows = changed(world, f"dataset == 'all' and rules == 2 and {where}", name, 0.5)
    (row,) = found(rows, [COSC_GAIN], among=READINGS).itertuples()
    assert (row.verdict, row.readings, row.depends_on) == ("depends", 12, cause)


def test_the_readings_share_their_runs_and_budgets(world):
    plan = PLAN._replace(all_genres=replace(PLAN.all_genres, budgets=[0, 9, 300, 400, 900, 1000]))
    rows = on_shared_samples(world, plan, {"small": 2, "large": 1})
    assert rows.groupby("study")["run"].nunique().to_dict() == {"counts": 3, "large": 1, "small": 2}
    assert set(rows.loc[rows["study"] == "large", "questions"]) == {300, 400, 900}
