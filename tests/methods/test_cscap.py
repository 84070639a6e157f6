import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import rbf_kernel

from pairclust import CSCAP, Constraints, InconsistentConstraints
from pairclust.methods.kernel import propagated_affinity

KERNEL = rbf_kernel(np.random.default_rng(0).normal(size=(12, 4)), gamma=0.3)
MUST = [(0, 1), (1, 2), (0, 2), (5, 6)]
CANNOT = [(0, 5), (2, 6), (3, 5), (8, 9)]


def posterior(cannot):
    """(K^-1 + M)^-1, as the method is defined."""
    e = np.eye(12)
    rows = np.array([e[a] - e[b] for a, b in MUST] + [e[a] + e[b] for a, b in cannot])
    return np.linalg.inv(np.linalg.inv(KERNEL) + rows.T @ rows / 1e-8)


@pytest.mark.parametrize("two_classes", [True, False])
def test_the_affinity_against_its_definition(two_classes):
    expected = posterior(CANNOT) if two_classes else np.min([posterior([c]) for c in CANNOT], 0)
    found = propagated_affinity(KERNEL, Constraints(12, MUST, CANNOT), two_classes)
    np.testing.assert_allclose(found, expected.clip(0), atol=1e-5)


def test_one_link_carries_the_neighbours_of_its_ends_along():
    corner = np.arange(40) // 10
    side, level = corner % 2, corner // 2
    X = np.c_[4 * side, 3 * level] + np.random.default_rng(0).normal(0, 0.1, (40, 2))
    method, links = CSCAP(2, sigma=1.5, random_state=0), Constraints(40, [(0, 10), (20, 30)])
    assert adjusted_rand_score(side, method.fit_predict(X)) == 1
    assert adjusted_rand_score(level, method.fit_predict(X, constraints=links)) == 1


def test_contradictory_links_are_an_error():
    with pytest.raises(InconsistentConstraints):
        CSCAP(3).fit(KERNEL, constraints=Constraints(12, [(0, 1), (1, 2)], [(0, 2)]))
