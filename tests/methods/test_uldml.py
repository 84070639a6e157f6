import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit
from sklearn.metrics import adjusted_rand_score, log_loss

from pairclust import ULDML, Constraints
from pairclust.methods.uldml import logistic_loss

TRUTH = np.arange(100) % 2
NOISE = np.random.default_rng(0).normal(size=(100, 3))
X = NOISE * [0.1, 4, 4] + np.outer(TRUTH, [2, 0, 0])
LINKS = Constraints(100, [(i, i + 2) for i in range(30)], [(i, i + 1) for i in range(30)])


def test_the_loss_and_its_gradient():
    parameters = np.random.default_rng(1).normal(0, 0.4, 7)
    must, cannot = LINKS.must_link, LINKS.cannot_link[:9]

    def expected(parameters):
        points, loss = NOISE @ parameters[:6].reshape(3, 2), 0.01 * sum(parameters[:6] ** 2)
        for pairs, same in ((must, 1), (cannot, 0)):
            squared = ((points[pairs[:, 0]] - points[pairs[:, 1]]) ** 2).sum(axis=1)
            loss += log_loss([same] * len(pairs), expit(parameters[6] - squared), labels=[0, 1])
        return loss

    loss, gradient = logistic_loss(parameters, NOISE, must, cannot, 0.01)
    assert loss == pytest.approx(expected(parameters))
    np.testing.assert_allclose(gradient, approx_fprime(parameters, expected), atol=1e-5)


def test_the_learnt_metric_also_sorts_items_that_have_no_link():
    method = ULDML(2, random_state=0)
    assert adjusted_rand_score(TRUTH, method.fit_predict(X)) < 0.1
    assert adjusted_rand_score(TRUTH, method.fit_predict(X, constraints=LINKS)) == 1


@pytest.mark.parametrize("kind", ["must", "cannot"])
def test_one_kind_of_link_keeps_the_pca_metric_and_says_so(kind):
    with pytest.warns(UserWarning, match="kept the PCA metric"):
        fitted = ULDML(2, random_state=0).fit(X, constraints=LINKS.only(kind))
    assert np.array_equal(fitted.embedding_, ULDML(2).fit(X).embedding_)


def test_too_many_pairs_are_refused():
    with pytest.raises(ValueError, match="at most 10,000,000"):
        ULDML(2).fit(np.zeros((5000, 1)), constraints=Constraints.from_tracks(np.zeros(5000)))
