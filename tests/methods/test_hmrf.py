from itertools import product

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from scipy.stats import multivariate_normal

from pairclust import HMRF, Constraints
from pairclust.core.scores import matched_accuracy
from pairclust.methods.hmrf import best_beta, gibbs_sweep, log_densities, spread_links


def test_tracks_overrule_the_features_of_their_stray_items():
    truth = np.arange(240) // 120
    X = np.random.default_rng(0).normal(size=(240, 2)) + np.outer(truth, [2, 0])
    links = Constraints.from_tracks(np.arange(240) // 12)
    assert matched_accuracy(truth, HMRF(2, random_state=0).fit_predict(X)) < 0.9
    assert matched_accuracy(truth, HMRF(2, random_state=0).fit_predict(X, constraints=links)) > 0.97


def test_links_spread_as_the_power_series_says():
    graph = (np.eye(6, k=1) + np.eye(6, k=-1)) / 2
    signs = np.zeros((6, 6))
    signs[[0, 5, 1, 3], [5, 0, 3, 1]] = 1, 1, -1, -1
    reach = sum(np.linalg.matrix_power(graph / 2, step) for step in range(60))
    expected = reach @ signs @ reach
    found = spread_links(graph, Constraints(6, [(0, 5)], [(1, 3)]))
    np.testing.assert_allclose(found, expected / abs(expected).max())


def test_sweeps_visit_each_labelling_as_often_as_the_model_says():
    rng = np.random.default_rng(0)
    weights = np.array([[0, 1.0, -0.5], [1.0, 0, 0.2], [-0.5, 0.2, 0]])
    densities, beta = rng.normal(size=(2, 3)), 0.8
    states = np.array(list(product((0, 1), repeat=3)))
    scores = [
        densities[y, range(3)].sum() + beta * weights[y == y[:, None]].sum() / 2 for y in states
    ]
    labels, visits = np.zeros(3, dtype=np.int64), np.zeros(8)
    support = np.eye(2)[:, labels] @ weights
    for noise in rng.gumbel(size=(20_000, 2, 3)):
        gibbs_sweep(labels, support, densities + noise, weights, beta)
        visits[labels @ [4, 2, 1]] += 1
    np.testing.assert_allclose(visits / 20_000, softmax(scores), atol=0.015)


def test_densities_against_scipy():
    rng = np.random.default_rng(0)
    points, shares = rng.normal(size=(30, 3)), rng.random((2, 30))
    for found, share in zip(log_densities(points, shares), shares, strict=True):
        mean, covariance = np.average(points, 0, share), np.cov(points.T, aweights=share, ddof=0)
        expected = multivariate_normal(mean, covariance).logpdf(points) + 1.5 * np.log(2 * np.pi)
        np.testing.assert_allclose(found, expected, atol=1e-4)


@pytest.mark.parametrize("start", [0.0, 1.0, 50.0])
@pytest.mark.parametrize("agreement", [-1.0, 0.5, 6.0])
def test_beta_against_a_line_search(start, agreement):
    rng = np.random.default_rng(0)
    support = rng.normal(size=(3, 50))
    posterior = softmax(agreement * support + rng.normal(size=(3, 50)), axis=0)
    best = minimize_scalar(
        lambda b: -np.vdot(posterior, log_softmax(b * support, 0)), bounds=(0, 50)
    )
    assert best_beta(support, posterior, start) == pytest.approx(best.x, abs=0.02)
