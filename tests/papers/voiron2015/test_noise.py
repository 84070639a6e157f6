from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from pairclust.papers.voiron2015.clusterers import affinity, paper_clusterers
from pairclust.papers.voiron2015.noise import (
    FALSE_SHARE,
    Answer,
    ConsistentAnswers,
    as_given,
    break_even,
    noise_runs,
    noisy_answers,
    statement,
)
from pairclust.papers.voiron2015.protocol import RANDOM, Arm, Experiment, interview
from pairclust.papers.voiron2015.readings import LOCAL, MEAN, WIDE, Graph

ARMS = [Arm(RANDOM, rules) for rules in (0, 2, 3)]


def experiment(k, budget=45, n=30):
    return Experiment(
        "made", np.random.default_rng(0).random((n, 2)), np.arange(n) % k, [budget], ARMS
    )


@pytest.mark.parametrize("arm", ARMS)
def test_without_errors_the_questions_are_the_papers(arm):
    links = as_given(30, noisy_answers(experiment(3), arm.rules, 0, seed=1, run=0))
    links = links.propagate(3 if arm.rules == 3 else None) if arm.rules else links
    (expected,) = interview(experiment(3), arm, seed=1, run=0).links
    assert np.array_equal(links.must_link, expected.must_link)
    assert np.array_equal(links.cannot_link, expected.cannot_link)


def test_the_annotator_errs_at_the_rate():
    answers = noisy_answers(experiment(3, 4000, 100), 0, 0.1, seed=1, run=0)
    assert np.mean([(a % 3 == b % 3) != same for a, b, same in answers]) == pytest.approx(0.1, 0.15)


def test_the_false_share_is_that_of_a_count_pair_by_pair():
    rows = noise_runs(experiment(3), [0], 1, {}, [0.2]).set_index("rules")
    assert list(rows["measure"]) == [FALSE_SHARE] * 2
    for rules, k in ((2, None), (3, 3)):
        answers = noisy_answers(experiment(3), rules, 0.2, seed=1, run=0)
        closed, asked = as_given(30, answers).propagate(k), {(a, b) for a, b, _ in answers}
        false = [
            (closed.relation(a, b) == 1) != (a % 3 == b % 3)
            for a, b in combinations(range(30), 2)
            if closed.relation(a, b) and (a, b) not in asked
        ]
        assert 0 < rows.loc[rules, "value"] == pytest.approx(100 * np.mean(false))


def test_an_answer_that_needs_a_fourth_class_is_dropped():
    # A hub and a ring of five around it, all cannot-linked, cannot be coloured with three.
    pairs = [(i, (i + 1) % 5) for i in range(5)] + [(5, 0), (5, 2), (5, 3), (5, 1), (5, 4)]
    consistent = ConsistentAnswers(6, 3)
    for a, b in pairs:
        consistent.take(Answer(a, b, False))
    assert [answer[:2] for answer in consistent.kept] == pairs[:-1]
    assert as_given(6, consistent.kept).propagate(3).relation(
        4, 5
    ) == consistent.closure.graph.relation(4, 5)


def test_cosc_is_scored_though_the_answers_contradict_each_other():
    two = experiment(2, 90)
    rows = noise_runs(two, [0], 1, paper_clusterers(two, [Graph(LOCAL, 5)], 1), [0, 0.3])
    cosc = rows[rows["measure"].str.startswith("COSC")].groupby("error_rate")["value"]
    assert cosc.count().tolist() == [3, 3]
    assert cosc.min()[0] == 1 > cosc.max()[0.3]


def test_where_propagation_stops_paying():
    gains = {("A", 2): [0.3, 0.1, -0.3], ("A", 3): [0.3, 0.2, 0.1], ("B", 2): [0, 0, 0]}
    gains["B", 3] = [-0.1, 0.1, -0.1]
    rows = pd.DataFrame(
        {"dataset": "d", "measure": method, "rules": rules, "error_rate": rate, "run": run}
        | {"value": 0.5 + gains.get((method, rules), [0] * 3)[place]}
        for method in "AB"
        for rules in (0, 2, 3)
        for place, rate in enumerate((0, 0.02, 0.1))
        for run in range(2)
    )
    table = break_even(rows)
    np.testing.assert_allclose(table["gone_at"], [4, np.nan, 0, 0])
    np.testing.assert_allclose(table["pays_to"], [2, 10, np.nan, np.nan])
    assert statement(table, 10) == (
        "For A, propagation stops paying at 4.0% wrong answers in 1 of 2 cases, and still has a "
        "mean gain at 10% in 1 of 2 cases. For B, propagation has no clear gain even without "
        "errors in 2 of 2 cases. A case is a data set with two rules or with three."
    )


@pytest.mark.parametrize(("width", "s"), [(MEAN, 4 / 3), (WIDE, np.std([0, 1, 3]))])
def test_one_kernel_width_for_all(width, s):
    near, far = np.exp(-np.array([1, 4]) / (2 * s**2))
    graph = affinity(np.array([[0.0], [1], [3]]), Graph(width, 1)).toarray()
    np.testing.assert_allclose(graph, [[0, near, 0], [near, 0, far], [0, far, 0]])
