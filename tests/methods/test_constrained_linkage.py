from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import AgglomerativeClustering
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from pairclust import ConstrainedLinkage, Constraints, InconsistentConstraints


@pytest.mark.parametrize("linkage", ["average", "ward"])
@pytest.mark.parametrize("cut", [{"n_clusters": 7}, {"n_clusters": None, "distance_threshold": 2}])
def test_without_links_it_is_plain_linkage(linkage, cut):
    X = np.random.default_rng(0).normal(size=(600, 3))
    expected = AgglomerativeClustering(linkage=linkage, **cut).fit(X).labels_
    found = ConstrainedLinkage(linkage=linkage, **cut).fit(X).labels_
    assert adjusted_rand_score(expected, found) == 1


@pytest.mark.parametrize("seed", range(5))
def test_it_merges_as_the_naive_algorithm_does(seed):
    rng = np.random.default_rng(seed)
    X, tracks, frames = (
        rng.normal(size=(40, 2)),
        rng.integers(25, size=40),
        rng.integers(30, size=40),
    )
    clusters = [np.flatnonzero(tracks == track) for track in np.unique(tracks)]
    while True:
        distance, a, b = min(
            (np.inf if set(frames[p]) & set(frames[q]) else cdist(X[p], X[q]).mean(), a, b)
            for (a, p), (b, q) in combinations(enumerate(clusters), 2)
        )
        if distance >= 1.8:
            break
        clusters[a] = np.r_[clusters[a], clusters.pop(b)]
    links = Constraints.from_tracks(tracks, frames)
    labels = ConstrainedLinkage(distance_threshold=1.8).fit(X, constraints=links).labels_
    assert {frozenset(np.flatnonzero(labels == c)) for c in labels} == set(map(frozenset, clusters))


@given(st.integers(0, 10**6), st.integers(1, 4), st.integers(3, 18))
def test_k_is_met_exactly_when_brute_force_can_meet_it(seed, k, n_pairs):
    rng = np.random.default_rng(seed)
    cannot = rng.permutation(list(combinations(range(7), 2)))[:n_pairs]
    every = np.array(list(product(range(k), repeat=7)))
    feasible = (every[:, cannot[:, 0]] != every[:, cannot[:, 1]]).all(axis=1).any()
    model, X, links = ConstrainedLinkage(k), rng.normal(size=(7, 2)), Constraints(7, (), cannot)
    if feasible:
        labels = model.fit(X, constraints=links).labels_
        assert len(set(labels)) == k
        assert (labels[cannot[:, 0]] != labels[cannot[:, 1]]).all()
    else:
        with pytest.raises(InconsistentConstraints) as caught:
            model.fit(X, constraints=links)
        assert {(a, b) for a, b, _ in caught.value.chain} <= set(map(tuple, cannot))


@pytest.mark.parametrize(("k", "n_pairs"), [(2, 900), (3, 2400), (5, 9000)])
def test_planted_links_are_kept_when_the_features_say_nothing(k, n_pairs):
    rng = np.random.default_rng(1)
    truth, pairs = rng.integers(k, size=500), rng.integers(500, size=(n_pairs, 2))
    links = Constraints(500, cannot_link=pairs[truth[pairs[:, 0]] != truth[pairs[:, 1]]])
    model = ConstrainedLinkage(k).fit(rng.normal(size=(500, 2)), constraints=links)
    assert model.violations_ == []
    assert len(set(model.labels_)) == k


@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
@pytest.mark.parametrize("k", [2, 6])
def test_it_finds_the_number_of_blobs_at_any_scale(k, scale):
    X, truth = make_blobs(200, n_features=8, centers=k, random_state=0)
    assert adjusted_rand_score(truth, ConstrainedLinkage().fit(X * scale).labels_) == 1


def test_identical_items_are_one_cluster():
    assert not ConstrainedLinkage().fit(np.ones((5, 2))).labels_.any()


def test_two_cuts_at_once_are_refused():
    with pytest.raises(ValueError, match="not both"):
        ConstrainedLinkage(2, distance_threshold=1).fit(np.eye(3))


def test_three_overlapping_tracks_with_only_their_cannot_links_need_three_clusters():
    links = Constraints.from_tracks([0, 0, 1, 1, 2, 2], [0, 1, 0, 1, 0, 1]).only("cannot")
    with pytest.raises(InconsistentConstraints) as caught:
        ConstrainedLinkage(2).fit(np.arange(6.0)[:, None], constraints=links)
    named = [(a, b) for a, b, _ in caught.value.chain]
    assert {links.relation(a, b) for a, b in named} == {-1}
    with pytest.raises(InconsistentConstraints):
        Constraints(6, cannot_link=named).propagate(2)
