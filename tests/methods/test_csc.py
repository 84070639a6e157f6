import numpy as np
import pytest
from scipy import linalg
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import rbf_kernel

from pairclust import CSC, Constraints
from pairclust.methods.csc import feasible_cuts


@pytest.mark.parametrize("equal_tracks", [False, True])
def test_the_symmetric_form_finds_what_qz_finds(equal_tracks):
    rng = np.random.default_rng(0)
    affinity = rbf_kernel(rng.normal(size=(30, 3))) - np.eye(30)
    roots = np.sqrt(affinity.sum(axis=1))
    laplacian = np.eye(30) - affinity / np.outer(roots, roots)
    if equal_tracks:  # The top eigenvalues tie, and only the margin makes anything feasible.
        surplus = np.kron(np.eye(10), np.ones((3, 3))) - (3 - 1e-6) * np.eye(30)
    else:
        signs = np.triu(rng.choice([-1, 0, 0, 0, 1], (30, 30)), 1)
        surplus = signs + signs.T - 2.5 * np.eye(30)

    expected = linalg.eig(laplacian, surplus)[1].real
    expected /= np.linalg.norm(expected, axis=0)
    costs, margins = (np.diag(expected.T @ matrix @ expected) for matrix in (laplacian, surplus))
    order = [i for i in np.argsort(costs) if margins[i] > 0 and costs[i] > 1e-10]

    found, found_costs = feasible_cuts(laplacian, surplus, roots)
    assert len(order) > 5
    np.testing.assert_allclose(found_costs, costs[order], atol=1e-6)
    np.testing.assert_allclose(abs((found * expected[:, order]).sum(axis=0)), 1, atol=1e-6)


def test_links_rule_out_the_cheapest_cut():
    corner = np.arange(40) // 10
    side, level = corner % 2, corner // 2
    X = np.c_[5 * side, 3 * level] + np.random.default_rng(0).normal(0, 0.3, (40, 2))
    links = Constraints.from_tracks(level, np.zeros(40))
    assert adjusted_rand_score(side, CSC(2, random_state=0).fit_predict(X)) == 1
    assert adjusted_rand_score(level, CSC(2, random_state=0).fit_predict(X, constraints=links)) == 1
