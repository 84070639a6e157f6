import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import make_moons
from sklearn.metrics import adjusted_rand_score

from pairclust import SpectralLearning
from pairclust.graphs.neighbours import nearest_neighbours, neighbour_graph

NOISE = np.random.default_rng(0).normal(size=(1100, 3))
SIDES = np.arange(1100)[:, None] % 2
CASES = {
    "plain": NOISE,
    "far apart": NOISE + 1e4 * SIDES,
    "beyond double products": NOISE + 1e10 * SIDES,
    "one outlier": np.r_[NOISE[1:], [[1e25, 0, 0]]],
    "tiny": 1e-100 * NOISE,
    "grid with copies": NOISE.round(),
    "all alike": np.ones((600, 2)),
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("group_size", [1, 250])
def test_neighbours_are_those_of_brute_force(case, group_size):
    X = CASES[case]
    groups = np.arange(len(X)) // group_size
    found, distances = nearest_neighbours(X, 7, groups=groups)
    truth = np.where(groups[:, None] == groups, np.inf, cdist(X, X))
    np.testing.assert_allclose(distances, np.sort(truth)[:, :7], rtol=1e-9)
    np.testing.assert_allclose(np.take_along_axis(truth, found, 1), distances, rtol=1e-9)
    assert (np.diff(np.sort(found)) > 0).all()


def test_queries_may_lie_anywhere_and_ask_for_every_row():
    queries = np.r_[NOISE[:3], [[1e6, 0, 0]]]
    found, distances = nearest_neighbours(NOISE, 2000, queries)
    np.testing.assert_allclose(distances, np.sort(cdist(queries, NOISE)), rtol=1e-9)
    assert found[:3, 0].tolist() == [0, 1, 2]


def test_far_apart_half_moons_are_told_apart_above_three_thousand_items():
    X, classes = make_moons(1502, noise=0.04, random_state=0)
    labels = SpectralLearning(4, n_neighbors=10, random_state=0).fit_predict(np.r_[X, X + 1e4])
    assert adjusted_rand_score(np.r_[classes, classes + 2], labels) == 1


def test_ties_favour_neither_the_first_rows_nor_the_last_bits():
    X = np.eye(200)
    found = nearest_neighbours(X, 40)[0]
    assert 0.3 < (found < 100).mean() < 0.7
    turned = X @ np.linalg.qr(np.random.default_rng(0).normal(size=(200, 200)))[0]
    assert np.array_equal(nearest_neighbours(turned, 40)[0], found)


def test_the_graph_has_a_row_for_each_query():
    graph = neighbour_graph(np.array([[2, 0]]), np.array([[0.5, 0.25]]), 3)
    assert graph.toarray().tolist() == [[0.25, 0, 0.5]]
