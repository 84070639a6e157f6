"""The default method on pairs that may be wrong."""

import numpy as np
import pytest
from sklearn.datasets import load_iris, load_wine, make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score as ari

from drawn_pairs import KINDS, Request
from pairclust import ConstrainedLinkage, ConstrainedSpectral, Constraints
from pairclust.constraints.errors import DoubtfulPairs, InconsistentConstraints

WINE, CULTIVAR = load_wine(return_X_y=True)


def drawn(kind, amount, noise=0.0, seed=0, X=WINE, truth=CULTIVAR):
    return KINDS[kind](Request(X, truth, amount, noise, np.random.default_rng(seed)))


def fitted(pairs, X=WINE, k=3, **settings):
    links = Constraints(len(X), pairs.must, pairs.cannot)
    return ConstrainedSpectral(k, **settings).fit(X, constraints=links)


@pytest.mark.parametrize(("rate", "k"), [("auto", 3), ("auto", None), (0.1, 3)])
def test_wrong_pairs_are_overruled_counted_and_named(rate, k):
    pairs = drawn("random", 2, 0.1)
    model = fitted(pairs, k=k, error_rate=rate)
    wrong = set(map(tuple, pairs.ends[pairs.broken_by(CULTIVAR)].tolist()))
    found = wrong & {(a, b) for a, b, _ in model.suspects_}
    chances = [chance for *_, chance in model.suspects_]
    assert ari(CULTIVAR, model.labels_) > 0.96
    assert model.error_rate_ == pytest.approx(0.1, abs=0.03)
    assert len(found) >= max(0.8 * len(chances), 0.7 * len(wrong))
    assert chances == sorted(chances, reverse=True)
    assert chances[-1] > 0.5


@pytest.mark.parametrize("noise", ["coin", "shuffled"])
def test_pure_noise_does_no_harm(noise):
    X, truth = make_moons(200, noise=0.06, random_state=0)
    pairs = drawn("random", 1, 0.5 * (noise == "coin"), X=X, truth=truth)
    pairs = pairs._replace(same=np.random.default_rng(1).permutation(pairs.same))
    assert ari(truth, fitted(pairs, X, 2, error_rate="auto").labels_) >= 0.98


@pytest.mark.filterwarnings("ignore")
def test_false_must_links_do_not_merge_many_classes_that_few_true_ones_join():
    X, truth = make_blobs(480, 24, centers=40, cluster_std=3.5, random_state=0)
    pairs = drawn("random", 1, 0.05, X=X, truth=truth)
    alone = ari(truth, ConstrainedSpectral(40).fit_predict(X))
    assert ari(truth, fitted(pairs, X, 40).labels_) > alone - 0.05 > 0.9


def test_one_false_must_link_does_not_join_two_large_groups():
    pairs = drawn("bridge", 0.5, 1)
    model = fitted(pairs, error_rate="auto")
    assert ari(CULTIVAR, model.labels_) > 0.9
    assert [list(row[:2]) for row in model.suspects_] == [pairs.ends[-1].tolist()]
    with pytest.warns(DoubtfulPairs, match="1 of 65 pairs were overruled") as caught:
        default = fitted(pairs)
    assert caught[0].message.culprits == [(*pairs.ends[-1].tolist(), "must")]
    assert ari(CULTIVAR, default.labels_) > 0.9
    strict = fitted(pairs, error_rate=0)
    assert (strict.violations_, strict.suspects_, strict.error_rate_) == ([], [], 0)


def test_rules_refuse_the_contradictions_that_the_default_overrules():
    pairs = drawn("random", 2, 0.05)
    with pytest.raises(InconsistentConstraints, match="error_rate='auto'"):
        fitted(pairs, error_rate=0)
    with pytest.warns(DoubtfulPairs) as caught:
        model = fitted(pairs)
    culprits = caught[0].message.culprits
    assert sorted(row[:2] for row in culprits) == model.violations_
    assert (
        np.mean([(CULTIVAR[a] == CULTIVAR[b]) != (kind == "must") for a, b, kind in culprits]) > 0.8
    )
    assert ari(CULTIVAR, model.labels_) > 0.96


BLOBS, BLOB = make_blobs([60] * 3, centers=9 * np.eye(3), shuffle=False, random_state=0)
CORRECTIONS = {
    "one": ([(0, 60)], []),
    "a chain": ([(0, 1), (1, 61), (61, 62), (62, 63)], []),
    "of both kinds": ([(0, 60), (61, 120)], [(5, 6), (130, 131)]),
    "a dozen": ([(i, 60 + i) for i in range(12)], []),
}


@pytest.mark.parametrize("k", [3, None])
@pytest.mark.parametrize("true_pairs", [0, 40])
@pytest.mark.parametrize("name", CORRECTIONS)
def test_corrections_hold_and_move_only_their_own_items(name, true_pairs, k):
    must, cannot = CORRECTIONS[name]
    others = np.flatnonzero(np.arange(180) % 60 >= 20)
    ends = np.random.default_rng(0).permutation(others)[: 2 * true_pairs].reshape(-1, 2)
    same = np.equal(*BLOB[ends.T])
    links = Constraints(180, ends[same], ends[~same]).with_pairs(must, cannot)
    model = ConstrainedSpectral(k).fit(BLOBS, constraints=links)
    assert model.violations_ == []
    assert ari(BLOB[others], model.labels_[others]) == 1


def test_a_contradiction_costs_one_pair_and_leaves_a_correction_standing():
    links = Constraints(180, [(0, 60), (10, 11), (11, 12)], [(10, 12)])
    with pytest.warns(DoubtfulPairs):
        assert ConstrainedSpectral(3).fit(BLOBS, constraints=links).violations_ == [(10, 12)]


def test_each_persons_reliability_is_the_share_of_their_right_answers():
    rng = np.random.default_rng(0)
    ends = rng.permuted(np.tile(np.arange(178), (400, 1)), axis=1)[:, :2]
    who = np.where(np.arange(400) % 2, "hasty", "careful")
    true = np.equal(*CULTIVAR[ends.T])
    same = true | (rng.random(400) < np.where(who == "hasty", 0.4, 0.03))
    answers = {"a": ends[:, 0], "b": ends[:, 1], "same": same, "who": who}
    model = ConstrainedSpectral(3).fit(
        WINE, constraints=Constraints.from_frame(answers, range(178))
    )
    right = {name: np.mean((same == true)[who == name]) for name in ("careful", "hasty")}
    assert model.reliability_ == pytest.approx(right, abs=0.03)
    assert ari(CULTIVAR, model.labels_) > 0.94


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("load", [load_wine, load_iris])
@pytest.mark.parametrize("kind", ["around one class", "only must-links", "only cannot-links"])
def test_true_pairs_of_any_kind_neither_hurt_nor_warn(load, kind):
    X, truth = load(return_X_y=True)
    scores = [ari(truth, fitted(drawn(kind, 1, 0, seed, X, truth), X).labels_) for seed in range(3)]
    assert np.mean(scores) >= ari(truth, ConstrainedSpectral(3).fit_predict(X)) - 0.02


def test_rules_hold_beside_votes_and_votes_add_up():
    X = np.random.default_rng(0).normal(size=(40, 2)) + 9 * (np.arange(40) % 2)[:, None]
    links = Constraints(40, [(0, 1), (2, 3), *[(4, 5)] * 9], (), [1, 0.7, *[0.95] * 9])
    labels = ConstrainedSpectral(2, error_rate="auto").fit_predict(X, constraints=links)
    assert [labels[a] == labels[a + 1] for a in (0, 2, 4)] == [True, False, True]


def test_other_methods_say_that_they_ignore_confidences():
    with pytest.warns(UserWarning, match="cannot use confidences"):
        ConstrainedLinkage(3).fit(WINE, constraints=Constraints(len(WINE), [(0, 1)], (), 0.8))
