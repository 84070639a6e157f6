"""The work that the protocol saves changes no score."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from pairclust import COSC
from pairclust.core.seeds import derive_seed
from pairclust.papers.voiron2015.clusterers import affinity, paper_clusterers
from pairclust.papers.voiron2015.protocol import (
    RANDOM,
    Arm,
    Experiment,
    column,
    interview,
    score_runs,
)
from pairclust.papers.voiron2015.readings import LOCAL, WIDE, Graph

ARMS = [Arm(RANDOM, rules) for rules in (0, 2, 3)]


def made(k):
    features = np.random.default_rng(0).random((30, 2))
    return Experiment("made", features, np.arange(30) % k, [8, 25, 200, 300], ARMS, ["COSC"])


@pytest.mark.parametrize("k", [2, 3])
def test_shared_fits_score_as_separate_ones(k):
    experiment, graphs = made(k), [Graph(LOCAL, 5), Graph(WIDE, 10)]
    rows = score_runs(experiment, [0], 1, paper_clusterers(experiment, graphs, 2))
    states = [links for arm in ARMS for links in interview(experiment, arm, 1, 0).links]
    seed = derive_seed(1, "clustering", "made", 0)
    model = COSC(k, affinity="precomputed", n_starts=2, random_state=seed)
    for graph in graphs:
        matrix = affinity(experiment.features, graph)
        found = [model.fit(matrix, constraints=links).labels_ for links in states]
        expected = [adjusted_rand_score(experiment.classes, labels) for labels in found]
        assert list(rows[column("COSC", graph)]) == pytest.approx(expected)


def test_three_rules_settle_two_classes_in_one_question_an_item():
    whole = interview(made(2), ARMS[2], 1, 0)
    assert whole.settled == 29
    assert [links.n_known for links in whole.links[2:]] == [435, 435]
    assert np.isnan(interview(replace(made(2), budgets=[8], settles=False), ARMS[2], 1, 0).settled)
