import pickle

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import load_digits, make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from pairclust import ConstrainedSpectral, Constraints
from pairclust.methods import constrained_spectral

X, TRUTH = make_blobs(150, 4, centers=8 * np.eye(4)[:3], random_state=0)


def true_pairs(truth, count, seed=0):
    pairs = np.random.default_rng(seed).integers(len(truth), size=(count, 2))
    same = truth[pairs[:, 0]] == truth[pairs[:, 1]]
    return Constraints(len(truth), pairs[same], pairs[~same])


@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_checks():
    check_estimator(ConstrainedSpectral(2))


def test_it_clones_pickles_and_sits_in_a_pipeline():
    pipeline = clone(make_pipeline(StandardScaler(), ConstrainedSpectral(3)))
    pipeline.fit(X[:100], constrainedspectral__constraints=true_pairs(TRUTH[:100], 20))
    assert ari(TRUTH, pickle.loads(pickle.dumps(pipeline)).predict(X)) == 1


def test_shapes_that_are_not_round():
    moons, truth = make_moons(300, noise=0.06, random_state=0)
    model = ConstrainedSpectral(2).fit(moons, constraints=true_pairs(truth, 30))
    assert ari(truth, model.labels_) == 1


def test_moons_need_no_pairs():
    moons, truth = make_moons(300, noise=0.05, random_state=1)
    assert ari(truth, ConstrainedSpectral(2).fit_predict(moons)) == 1


def test_classes_that_differ_only_in_their_spread():
    truth = np.arange(400) % 2
    points = np.random.default_rng(0).normal(size=(400, 12)) * (1 + 2 * truth[:, None])
    labels = ConstrainedSpectral(2).fit_predict(points, constraints=true_pairs(truth, 40))
    assert ari(truth, labels) > 0.9


def test_pairs_choose_between_two_groupings():
    corner = np.arange(200) % 4
    points = 8 * np.c_[corner % 2, corner // 2] + np.random.default_rng(0).normal(size=(200, 2))
    for truth in (corner % 2, corner // 2):
        labels = ConstrainedSpectral(2).fit_predict(points, constraints=true_pairs(truth, 40))
        assert ari(truth, labels) > 0.97


@pytest.mark.parametrize("seed", range(3))
def test_satisfiable_pairs_are_all_kept_even_against_the_features(seed):
    links = true_pairs(np.random.default_rng(seed).integers(3, size=150), 400, seed)
    assert ConstrainedSpectral(3).fit(X, constraints=links).violations_ == []


def test_a_useless_view_costs_little():
    digits, truth = (part[:500] for part in load_digits(return_X_y=True))
    noise, links = np.random.default_rng(0).normal(size=(500, 64)), true_pairs(truth, 250)
    alone, both = (
        ConstrainedSpectral(10).fit(views, constraints=links) for views in (digits, [noise, digits])
    )
    assert ari(truth, both.labels_) > ari(truth, alone.labels_) - 0.05
    assert both.view_weights_[1] > 0.8


AWKWARD = {
    "tiny units": X * 1e-9,
    "huge units and an offset": X * 1e9 + 1e11,
    "a loud column of noise": np.c_[X, 1e4 * np.random.default_rng(1).normal(size=150)],
    "a constant column": np.c_[X, np.full(150, 7.0)],
    "a constant view": [X, np.ones((150, 3))],
}


@pytest.mark.parametrize("name", AWKWARD)
def test_units_and_constants_do_not_matter(name):
    assert ari(TRUTH, ConstrainedSpectral(3).fit_predict(AWKWARD[name])) == 1


def test_zero_rows_and_many_duplicates():
    labels = ConstrainedSpectral(3).fit_predict(np.r_[np.repeat(X, 20, axis=0), np.zeros((1, 4))])
    assert ari(np.repeat(TRUTH, 20), labels[:-1]) == 1


def test_labels_part_copies_of_one_row():
    labels = np.arange(20) % 5
    model = ConstrainedSpectral(5)
    model.fit(np.arange(20)[:, None] % 2, constraints=Constraints.from_labels(labels))
    assert ari(labels, model.labels_) == 1


def test_more_components_than_clusters_are_grouped_by_distance():
    centres = [[0, 0], [20, 0], [0, 20], [500, 500], [520, 500], [500, 520]]
    points, blob = make_blobs(240, centers=centres, random_state=0)
    assert ari(blob // 3, ConstrainedSpectral(2).fit_predict(points)) == 1


@pytest.mark.parametrize(("n", "k"), [(1, 1), (1, None), (2, 1), (2, 2), (9, 1), (9, 9)])
def test_the_smallest_cases(n, k):
    assert len(set(ConstrainedSpectral(k).fit_predict(X[:n]))) == (k or 1)


def test_k_is_estimated_and_the_pairs_can_raise_it():
    model = ConstrainedSpectral().fit(X)
    assert (model.n_clusters_, bool(model.k_evidence_)) == (3, True)
    five_apart = Constraints.from_tracks(np.arange(150), np.maximum(np.arange(150), 4))
    model.fit(X, constraints=five_apart)
    assert (model.n_clusters_ >= 5, model.violations_) == (True, [])


def test_numpys_global_state_is_left_alone():
    before = np.geterr(), np.random.get_state()[1].tolist()  # noqa: NPY002
    ConstrainedSpectral(3, random_state=None).fit(X)
    assert (np.geterr(), np.random.get_state()[1].tolist()) == before  # noqa: NPY002


@pytest.mark.parametrize("width", [2, 10])
def test_one_gaussian_cloud_is_one_cluster(width):
    cloud = np.random.default_rng(width).normal(size=(300, width))
    assert ConstrainedSpectral().fit(cloud).n_clusters_ == 1


MADE = {
    "two that touch": make_blobs(300, centers=[np.zeros(10), 4.5 * np.eye(10)[0]], random_state=0),
    "uneven": make_blobs([200, 100, 8, 4], centers=30 * np.eye(6)[:4], random_state=0),
    "uneven, in a row": make_blobs(
        [200, 100, 8, 4], centers=[[0, 0], [40, 0], [80, 0], [200, 0]], random_state=0
    ),
    "a hundred": make_blobs(1000, 16, centers=100, random_state=0),
}


@pytest.mark.parametrize("name", MADE)
def test_clusters_of_any_size_and_number_are_counted(name, request):
    points, blob = MADE[name]
    model = ConstrainedSpectral().fit(points)
    assert ari(blob, model.labels_) > 0.9
    if name == "uneven, in a row":
        reason = "a known miss: scaled columns put the 8 and the 4 beside the 100"
        request.applymarker(pytest.mark.xfail(reason=reason, strict=True))
    assert model.n_clusters_ == blob.max() + 1 == max(model.k_scores_, key=model.k_scores_.get)
    assert model.k_range_[0] <= model.n_clusters_ <= model.k_range_[1]


def test_a_few_far_items_do_not_hide_many_clusters_that_touch():
    rng = np.random.default_rng(5)
    centres = 2 * rng.normal(size=(120, 16))
    blob = rng.permutation(np.repeat(np.arange(120), (5, 10, 20) * 40))
    points = centres[blob] + rng.normal(size=(len(blob), 16))
    assert ari(blob, ConstrainedSpectral().fit_predict(points)) > 0.95


def test_labelled_rows_teach_classes_that_are_no_clusters():
    points = np.random.default_rng(0).uniform(-1, 1, (900, 4))
    truth = points[:, 0] * points[:, 1] > 0
    links = Constraints.from_labels(np.where(np.arange(600) < 120, truth[:600], np.nan))
    model = ConstrainedSpectral(2).fit(points[:600], constraints=links)
    theirs = SVC(C=10).fit(points[:120], truth[:120]).predict(points)
    for rows in (slice(120, 600), slice(600, 900)):
        assert ari(truth[rows], model.predict(points[rows])) > ari(truth[rows], theirs[rows]) - 0.1


def test_labels_spread_along_thin_shapes_that_wind_round_each_other():
    turns, arm = np.sqrt(np.linspace(4, 100, 600)), np.arange(600) % 4 // 2
    spirals = turns * np.exp(1j * (turns + np.pi * arm))
    points = np.column_stack([spirals.real, spirals.imag])
    labels = np.where(np.arange(300) % 15 == 0, arm[::2], np.nan)
    model = ConstrainedSpectral(2, n_neighbors=30)
    model.fit(points[::2], constraints=Constraints.from_labels(labels))
    assert ari(arm, model.predict(points)) == 1


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(2))
def test_many_pairs_tell_k_where_the_features_say_little(seed):
    truth = np.arange(300) % 3 // 2
    points = np.random.default_rng(seed).normal(truth[:, None] / 2, size=(300, 6))
    model = ConstrainedSpectral().fit(points, constraints=true_pairs(truth, 600, seed))
    assert model.n_clusters_ == 2


@pytest.mark.parametrize("webs", [[(0, 1)], [(0, 1), (2, 3)]])
def test_many_pairs_within_some_classes_neither_merge_nor_split_the_others(webs, request):
    points, blob = make_blobs(400, 4, centers=4, cluster_std=1.3, random_state=1)
    rng = np.random.default_rng(0)
    pairs = np.vstack([rng.choice(np.flatnonzero(np.isin(blob, web)), (600, 2)) for web in webs])
    same = np.equal(*blob[pairs.T])
    links = Constraints(400, pairs[same], pairs[~same])
    model = ConstrainedSpectral().fit(points, constraints=links)
    assert model.n_clusters_ == 4
    if len(webs) == 1:
        reason = "a known miss: one far item, in no pair, lies between two classes and is misplaced"
        request.applymarker(pytest.mark.xfail(reason=reason, strict=True))
    assert ari(blob, model.labels_) >= ari(blob, ConstrainedSpectral(4).fit_predict(points))


def test_labelled_rows_leave_room_for_a_class_without_labels():
    labels = [c if c < 2 and item < 45 else None for item, c in enumerate(TRUTH)]
    model = ConstrainedSpectral().fit(X, constraints=Constraints.from_labels(labels))
    assert ari(TRUTH, model.labels_) == 1


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("k", "rate"), [(4, 0), (None, "auto")])
def test_the_order_of_the_rows_does_not_matter(k, rate):
    rng = np.random.default_rng(0)
    points, truth = rng.normal(size=(120, 3)).round(), rng.integers(4, size=120)
    links, order = true_pairs(truth, 60), rng.permutation(120)
    model = ConstrainedSpectral(k, error_rate=rate)
    labels = model.fit_predict(points, constraints=links)
    assert (
        ari(labels[order], model.fit_predict(points[order], constraints=links.subset(order))) == 1
    )


def test_probabilities_doubt_items_between_the_clusters_and_far_from_all():
    model = ConstrainedSpectral(3).fit(np.r_[X, [[0, 0, 0, 40]]])
    chances = model.probabilities_
    assert chances.sum(axis=1) == pytest.approx(1)
    assert (chances.argmax(axis=1) == model.labels_).all()
    assert chances[-1].max() < 0.5 < 0.95 < np.median(chances.max(axis=1))
    between, far, inside = model.predict_proba([[4, 4, 0, 0], [90, 0, 0, 0], [8, 0, 0, 0]])
    assert max(between.max(), far.max()) < 0.9 < inside.max()


def test_sparse_rows_are_clustered_as_they_are():
    rng, topic = np.random.default_rng(0), np.arange(300) % 3
    words = rng.integers(60, size=(300, 20)) + 5000 * (topic[:, None] + 1) * (
        rng.random((300, 20)) < 0.6
    )
    counts = sparse.csr_matrix((np.ones(6000), words.ravel(), np.arange(301) * 20), (300, 20_000))
    model = ConstrainedSpectral(3).fit(counts[:240], constraints=true_pairs(topic[:240], 30))
    assert ari(topic, model.predict(counts)) == 1


def test_items_beyond_the_sample_are_placed_and_their_pairs_judged(monkeypatch):
    monkeypatch.setattr(constrained_spectral, "SAMPLE", 300)
    points, truth = make_moons(1500, noise=0.06, random_state=0)
    false = np.flatnonzero(truth == 0)[-1], np.flatnonzero(truth == 1)[-1]
    links = true_pairs(truth, 400).with_pairs([false])
    model = ConstrainedSpectral(error_rate="auto").fit(points, constraints=links)
    assert ari(truth, model.labels_) > 0.99
    assert [row[:2] for row in model.suspects_] == [tuple(sorted(false))]


def test_more_items_than_are_searched_whole():
    points, blob = make_blobs(5100, centers=9 * np.eye(3), random_state=0)
    links = Constraints.from_labels(np.where(np.arange(5100) < 4000, blob, np.nan))
    assert ari(blob, ConstrainedSpectral().fit_predict(points, constraints=links)) == 1


def test_pairs_in_the_place_of_y_are_refused():
    with pytest.raises(TypeError, match="constraints=links"):
        ConstrainedSpectral(3).fit(X, true_pairs(TRUTH, 10))


@pytest.mark.parametrize("code", [9999, -1e12])
def test_one_wild_cell_changes_nothing_else(code):
    wild = X.copy()
    wild[7, 0] = code
    assert ari(np.delete(TRUTH, 7), np.delete(ConstrainedSpectral(3).fit_predict(wild), 7)) == 1


@pytest.mark.parametrize("useless", [16, 17, 40])
def test_useless_columns_in_large_units_are_seen_through(useless):
    noise = 100 * np.random.default_rng(0).normal(size=(150, useless))
    model = ConstrainedSpectral(3).fit(np.c_[X, noise], constraints=true_pairs(TRUTH, 75))
    assert ari(TRUTH, model.labels_) > 0.95


def test_a_category_does_not_decide_by_being_one():
    category = np.eye(3)[np.random.default_rng(0).integers(3, size=150)]
    assert ari(TRUTH, ConstrainedSpectral(3).fit_predict(np.c_[X, category])) == 1


def test_near_copies_among_lone_items_are_the_only_clusters():
    rng = np.random.default_rng(1)
    records = rng.normal(size=(200, 10))
    points = np.r_[records, records[:25] + rng.normal(size=(25, 10)) / 30]
    links = Constraints(225, [(i, 200 + i) for i in range(8)], [(i, 60 + i) for i in range(8)])
    labels = ConstrainedSpectral().fit_predict(points, constraints=links)
    assert ari(np.r_[:200, :25], labels) == 1


def test_one_must_link_does_not_change_the_number_of_clusters_much():
    digits, truth = (part[:600] for part in load_digits(return_X_y=True))
    alone = ConstrainedSpectral().fit_predict(digits)
    paired = ConstrainedSpectral().fit_predict(digits, constraints=Constraints(600, [(0, 10)]))
    assert ari(truth, paired) > ari(truth, alone) - 0.05 > 0.6


def test_rare_far_classes_reach_the_sample(monkeypatch):
    monkeypatch.setattr(constrained_spectral, "SAMPLE", 400)
    points, blob = make_blobs([3000, 3000, 6, 9], centers=12 * np.eye(6)[:4], random_state=0)
    assert ari(blob, ConstrainedSpectral(4).fit_predict(points)) == 1


def test_too_many_clusters_are_refused_at_once():
    points = np.random.default_rng(0).normal(size=(20_000, 2))
    with pytest.raises(ValueError, match="at most 2,500 clusters, not 10,000"):
        ConstrainedSpectral(10_000).fit(points)


def test_probabilities_are_as_high_as_the_accuracy():
    gaps = []
    for seed in range(4):
        points, truth = make_blobs(300, centers=2.2 * np.eye(4)[:2], random_state=seed)
        model = ConstrainedSpectral(2).fit(points, constraints=true_pairs(truth, 150, seed))
        right = np.mean(model.labels_ == truth)
        gaps.append(model.probabilities_.max(axis=1).mean() - max(right, 1 - right))
    assert abs(np.mean(gaps)) < 0.05
