from contextlib import nullcontext
from importlib.util import find_spec

import numpy as np
import pytest
from sklearn.datasets import load_wine, make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale

from benchmarks.comparison import peers
from benchmarks.comparison.pairs import KINDS, Request
from benchmarks.comparison.trial import Trial

NEEDS = "needs the peers: pip install --no-deps -r envs/peers.txt"


def trial_on(X, truth, kind, amount):
    return Trial([X], truth, KINDS[kind](Request(X, truth, amount, 0, np.random.default_rng(0))), 0)


@pytest.fixture
def hard_wine():
    """Three weak columns, so that the pairs matter and some are broken."""
    X, truth = load_wine(return_X_y=True)
    return scale(X[::2, [2, 4, 7]]), truth[::2]


@pytest.fixture
def global_seed():
    state = np.random.get_state()  # noqa: NPY002
    yield np.random.seed
    np.random.set_state(state)  # noqa: NPY002


@pytest.mark.parametrize("amount", [0.1, 1])
@pytest.mark.parametrize(
    ("tool", "setting", "w"),
    [("PCKMeans", "w = 1", 1), ("PCKMeans", "w = columns", 3), ("MPCKMeans", "w = 1", 1)],
)
def test_quick_pairwise_kmeans_gives_the_packages_labels(
    hard_wine, global_seed, tool, setting, w, amount
):
    with np.errstate():
        name = "active_semi_clustering.semi_supervised.pairwise_constraints"
        package = pytest.importorskip(name, reason=NEEDS)
    trial = trial_on(*hard_wine, "random", amount)
    global_seed(0)
    links = {"ml": trial.pairs.must.tolist(), "cl": trial.pairs.cannot.tolist()}
    expected = getattr(package, tool)(3, w=w).fit(trial.X, **links).labels_
    global_seed(0)
    assert peers.SETTINGS[tool][setting](trial).tolist() == expected.tolist()


@pytest.mark.parametrize("setting", peers.SETTINGS["E2CP"])
def test_quick_e2cp_gives_the_packages_partition(hard_wine, monkeypatch, setting):
    pytest.importorskip("spectralcluster", reason=NEEDS)
    e2cp, trial = peers.SETTINGS["E2CP"][setting], trial_on(*hard_wine, "random", 2)
    quick = e2cp(trial)
    assert adjusted_rand_score(quick, e2cp(trial_on(*hard_wine, "random", 0))) < 1
    monkeypatch.setattr(peers.quick_loops, "in_e2cp", nullcontext)
    assert adjusted_rand_score(quick, e2cp(trial)) == 1


def test_the_learnt_metric_finds_a_direction_that_noise_hides():
    rng = np.random.default_rng(0)
    truth = np.repeat([0, 1], 100)
    X = np.column_stack([truth + 0.05 * rng.normal(size=200), 2 * rng.normal(size=200)])
    X = X @ [[0.6, 0.8], [-0.8, 0.6]]
    without, with_pairs = (trial_on(X, truth, "random", amount) for amount in (0, 1))
    for cluster in peers.SETTINGS["metric-k-means"].values():
        assert adjusted_rand_score(truth, cluster(without)) < 0.1
        assert adjusted_rand_score(truth, cluster(with_pairs)) == 1


@pytest.mark.parametrize("tool", ["SVM", "LabelSpreading"])
def test_classifiers_learn_from_the_labelled_rows_alone(tool):
    X, truth = load_wine(return_X_y=True)
    trial = trial_on(scale(X), truth, "labelled", 0.1)
    known = trial.pairs.labelled
    hidden = trial._replace(truth=np.where(np.isin(range(len(X)), known), truth, 0))
    found = [classify(hidden) for classify in peers.SETTINGS[tool].values()]
    assert all(np.array_equal(labels[known], truth[known]) for labels in found)
    assert max((labels == truth).mean() for labels in found) > 0.9


@pytest.mark.filterwarnings("ignore")
@pytest.mark.skipif(not find_spec("mvlearn"), reason=NEEDS)
def test_mvlearn_runs_on_what_the_peers_file_installs():
    X, truth = make_blobs(60, centers=9 * np.eye(4)[:2], random_state=0)
    trial = trial_on(X, truth, "random", 0)._replace(views=[X, X[:, :2]])
    labels = peers.SETTINGS["mvlearn"]["co-regularised, Gaussian"](trial)
    assert adjusted_rand_score(truth, labels) == 1
