import numpy as np
import pytest
from scipy import linalg
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import rbf_kernel

from pairclust import CSC, Constraints
from pairclust.methods.kernel import NarrowCuts, feasible_cuts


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


def blobs_and_true_pairs(k, n_must, n_cannot):
    X, truth = make_blobs(150, centers=[[0, 0], [8, 0], [0, 8]][:k], random_state=0)
    pairs = np.random.default_rng(0).permutation(150).reshape(-1, 2)
    same = truth[pairs[:, 0]] == truth[pairs[:, 1]]
    return X, truth, Constraints(150, pairs[same][:n_must], pairs[~same][:n_cannot])


def test_the_authors_threshold_admits_only_vectors_on_the_linked_items():
    """Their recipe by QZ, with none of our code: the collapse is the method's."""
    X, truth, links = blobs_and_true_pairs(3, 8, 0)
    affinity = rbf_kernel(X, gamma=0.05) - np.eye(150)
    roots = np.sqrt(affinity.sum(axis=1))
    signs = np.zeros((150, 150))
    signs[tuple(links.must_link.T)] = signs[tuple(links.must_link.T[::-1])] = 1
    surplus = signs - (linalg.svdvals(signs)[2:4].mean() - 1e-6) * np.eye(150)
    vectors = linalg.eig(np.eye(150) - affinity / np.outer(roots, roots), surplus)[1].real
    vectors /= np.linalg.norm(vectors, axis=0)
    feasible = vectors[:, np.diag(vectors.T @ surplus @ vectors) >= 0]
    assert feasible.shape[1] >= 2
    assert ((feasible[links.must_link.ravel()] ** 2).sum(axis=0) > 1 - 1e-5).all()
    with pytest.warns(NarrowCuts):
        labels = CSC(3, sigma=10**0.5, random_state=0).fit_predict(X, constraints=links)
    assert adjusted_rand_score(truth, labels) < 0.1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("k", [2, 3])
@pytest.mark.parametrize(("n_must", "n_cannot"), [(6, 0), (13, 0), (0, 10), (15, 30)])
def test_few_pairs_warn_and_the_remedy_works(k, n_must, n_cannot):
    X, truth, links = blobs_and_true_pairs(k, n_must, n_cannot)
    if n_must < 15 or k > 2:
        with pytest.warns(NarrowCuts, match="slack=2"):
            CSC(k, random_state=0).fit(X, constraints=links)
    labels = CSC(k, slack=2, width=0.25, random_state=0).fit_predict(X, constraints=links)
    assert adjusted_rand_score(truth, labels) == 1
