"""What Spectral Learning and COSC have in common."""

from contextlib import nullcontext

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import check_estimator

from pairclust import COSC, Constraints, SpectralLearning
from pairclust.graphs.affinity import DisconnectedGraph, gaussian_graph

pytestmark = pytest.mark.parametrize("method", [SpectralLearning, COSC])
ISLANDS = np.arange(60) // 15
X = np.random.default_rng(0).normal(size=(60, 2)) + 100 * ISLANDS[:, None]


@pytest.mark.filterwarnings("ignore:the graph falls")
def test_scikit_learns_checks(method):
    results = check_estimator(method(3), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 30


@pytest.mark.parametrize("k", [2, 3, 4, 5])
@pytest.mark.filterwarnings("error")
def test_a_disconnected_graph_is_cut_between_its_components_first(method, k):
    with pytest.warns(DisconnectedGraph, match="4 components") if k < 4 else nullcontext():
        labels = method(k, random_state=0).fit_predict(X)
    assert len(set(labels)) == k
    assert len(set(zip(labels, ISLANDS, strict=True))) == max(k, 4)


@pytest.mark.filterwarnings("error")
def test_must_links_say_which_components_belong_together(method):
    links = Constraints(60, must_link=[(0, 30), (15, 45)], cannot_link=[(0, 15)])
    labels = method(2, random_state=0).fit_predict(X, constraints=links)
    assert adjusted_rand_score(ISLANDS % 2, labels) == 1


@pytest.mark.filterwarnings("error")
def test_complete_knowledge_overrules_the_features(method):
    classes = np.arange(60) % 3
    links = Constraints(60, [(i, i + 3) for i in range(57)], [(0, 1), (0, 2), (1, 2)]).propagate()
    assert np.array_equal(method(3, random_state=0).fit_predict(X, constraints=links), classes)


def test_a_precomputed_graph_may_have_any_scale_and_diagonal(method):
    W = 1024 * gaussian_graph(X, 5).toarray() + 5000 * np.eye(60)
    given = method(6, affinity="precomputed", random_state=0).fit_predict(W)
    assert np.array_equal(given, method(6, random_state=0).fit_predict(X))


@pytest.mark.parametrize(("size", "k"), [(1, 1), (2, 1), (2, 2), (3, 2), (9, 2), (9, 4), (9, 9)])
@pytest.mark.filterwarnings("ignore:the graph falls")
def test_identical_items_and_graphs_without_edges(method, size, k):
    assert len(set(method(k, random_state=0).fit_predict(np.zeros((size, 2))))) == k
    empty = method(k, affinity="precomputed", random_state=0).fit_predict(np.zeros((size, size)))
    assert len(set(empty)) == k


@pytest.mark.parametrize("setting", [{"affinity": "rbf"}, {"n_neighbors": 0}])
def test_a_bad_setting_is_named(method, setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        method(2, **setting).fit(X)
