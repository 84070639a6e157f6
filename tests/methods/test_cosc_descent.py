from itertools import combinations

import cvxpy as cp
import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

from pairclust.constraints.pairs import pair_matrix
from pairclust.methods.cosc.descent import (
    CutGraph,
    best_threshold,
    components,
    descend,
    inner_solution,
    ratio_and_subgradient,
)

SIZE = 12


@pytest.fixture(params=range(4))
def case(request):
    rng = np.random.default_rng(request.param)
    pairs = rng.permutation(list(combinations(range(SIZE), 2))).astype(np.uint32)
    volumes = rng.uniform(1, 5, SIZE)
    return CutGraph(pairs[:25], rng.random(25), pairs[22:28], volumes, np.zeros(SIZE)), rng


def ratio(graph, gamma, f):
    gaps = abs(f[:, None] - f)
    cost = graph.weights @ gaps[*graph.edges.T] + gamma * (np.ptp(f) - gaps[*graph.cannot.T]).sum()
    return cost * graph.volumes.sum() / (graph.volumes @ gaps @ graph.volumes / 2)


@pytest.mark.parametrize("c", [0.0, 1.5, 100.0])
def test_the_inner_solution_is_cvxpys(case, c):
    graph, rng = case
    pull = rng.normal(scale=3, size=SIZE)
    pull -= pull.mean()
    f, (i, j) = cp.Variable(SIZE), graph.edges.T
    cost = graph.volumes @ f**2 / 2 + graph.weights @ cp.abs(f[i] - f[j]) - pull @ f
    cp.Problem(cp.Minimize(cost + c * (cp.max(f) - cp.min(f)))).solve(cp.CLARABEL)
    ours = inner_solution(graph, graph.volumes, pull, c, np.zeros(25), 2000)[0]
    assert ours == pytest.approx(f.value, abs=1e-4)
    assert ours.any() == (c < 100)


def test_descent_and_thresholding_never_raise_the_ratio(case):
    graph, rng = case
    start = rng.normal(size=SIZE)
    before = ratio_and_subgradient(graph, 0.3, start, np.argsort(start))[0]
    assert before == pytest.approx(ratio(graph, 0.3, start))
    f = descend(graph, 0.3, start, np.zeros(25))
    assert best_threshold(graph, 0.3, f)[0] - 1e-9 <= ratio(graph, 0.3, f) < before


def test_the_best_threshold_is_the_best_of_all_between_distinct_values(case):
    graph, rng = case
    f = rng.integers(6, size=SIZE).astype(float)
    penalised, cut, broken, threshold = best_threshold(graph, 0.3, f)
    side, (i, j) = 1.0 * (f > threshold), graph.cannot.T
    lowest = min(ratio(graph, 0.3, 1.0 * (f > t)) for t in np.unique(f)[:-1])
    assert [penalised, ratio(graph, 0.3, side)] == pytest.approx([lowest, lowest])
    assert (cut, broken) == (pytest.approx(ratio(graph, 0, side)), (side[i] == side[j]).sum())


@pytest.mark.parametrize("n_edges", [0, 100, 200, 600])
def test_components_are_scipys(n_edges):
    edges = np.random.default_rng(n_edges).integers(300, size=(n_edges, 2), dtype=np.uint32)
    graph = CutGraph(edges, np.ones(n_edges), edges[:0], np.ones(300), np.zeros(300))
    assert np.array_equal(components(graph), connected_components(pair_matrix(edges, 300))[1])
