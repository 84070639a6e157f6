"""What all five of the face paper's baselines must do."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.utils.estimator_checks import check_estimator

from pairclust import CSC, CSCAP, HMRF, MIVFC, ULDML, Constraints

BASELINES = [CSC, CSCAP, MIVFC, ULDML, HMRF]
RANDOM = np.random.default_rng(0).normal(size=(12, 5))
AWKWARD = {
    "one item": RANDOM[:1],
    "two items": RANDOM[:2],
    "zeros": np.zeros((12, 5)),
    "duplicates": np.repeat(RANDOM[:3], 4, axis=0),
    "one column": RANDOM[:, :1],
    "constant columns": RANDOM * [1, 0, 0, 1, 0] + 7,
    "far apart": RANDOM + 1e6 * (np.arange(12) // 4)[:, None],
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("method", BASELINES)
def test_scikit_learns_checks(method):
    excused = {"check_clustering": "two features are too few for a joint histogram"}
    quick = {"n_sweeps": 3, "n_init": 1} if method is HMRF else {}
    check_estimator(method(2, **quick), expected_failed_checks=excused if method is MIVFC else None)


@pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::UserWarning")
@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("method", BASELINES)
def test_awkward_data_gets_labels(method, name):
    n = len(AWKWARD[name])
    linked = Constraints.from_tracks(np.arange(n) // 2, np.arange(n) % 6)
    for k in {1, min(2, n), min(3, n), max(n - 1, 1), n}:
        for links in (None, linked):
            labels = method(k, random_state=0).fit(AWKWARD[name], constraints=links).labels_
            assert labels.shape == (n,)
            assert labels.max() < k
            assert k < n or len(set(labels)) == n


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("method", [CSC, CSCAP])
def test_a_precomputed_kernel_gives_the_same_labels(method, layout):
    X, truth = make_blobs(60, cluster_std=3.0, random_state=0)
    links = Constraints(60, [(0, int(np.flatnonzero(truth == truth[0])[1]))])
    own = method(3, sigma=2.0, random_state=0).fit(X, constraints=links)
    given = method(3, affinity="precomputed", random_state=0)
    given.fit(layout(rbf_kernel(X, gamma=1 / 8)), constraints=links)
    assert np.array_equal(own.labels_, given.labels_)


@pytest.mark.parametrize("method", [CSC, CSCAP])
def test_a_disconnected_indefinite_graph_falls_into_its_parts(method):
    parts = np.arange(18) // 6
    graph = (parts == parts[:, None]) - np.eye(18)
    fitted = method(3, affinity="precomputed", random_state=0).fit(graph)
    assert adjusted_rand_score(parts, fitted.labels_) == 1


@pytest.mark.parametrize("method", [CSC, CSCAP, MIVFC, HMRF])
def test_too_many_items_are_refused(method):
    with pytest.raises(ValueError, match="at most 5,000 items"):
        method(2).fit(np.zeros((5001, 1)))
