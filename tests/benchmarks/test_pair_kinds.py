from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from benchmarks.comparison.pairs import (
    KINDS,
    Request,
    random_pairs,
    without_contradictions,
)
from pairclust import Constraints, InconsistentConstraints

TRUTH = np.repeat([0, 1, 2], [20, 50, 30])
X = np.random.default_rng(0).normal(size=(100, 2)) + TRUTH[:, None]


def drawn(kind, amount, noise=0.0, seed=0):
    pairs = KINDS[kind](Request(X, TRUTH, amount, noise, np.random.default_rng(seed)))
    assert (pairs.ends[:, 0] < pairs.ends[:, 1]).all()
    assert len(np.unique(pairs.ends, axis=0)) == len(pairs.ends)
    return pairs


def wrong(pairs):
    rows = zip(pairs.ends.tolist(), pairs.same, strict=True)
    return {(a, b) for (a, b), same in rows if (TRUTH[a] == TRUTH[b]) != same}


def test_every_pair_is_as_likely_as_any_other():
    rng = np.random.default_rng(0)
    counts = Counter(tuple(pair) for _ in range(1000) for pair in random_pairs(5, 3, rng).tolist())
    assert set(counts) == set(combinations(range(5), 2))
    assert all(abs(count - 300) < 60 for count in counts.values())


def test_more_noise_flips_more_of_the_same_pairs():
    true, some, more = (drawn("random", 2, noise) for noise in (0, 0.05, 0.3))
    assert np.array_equal(true.ends, more.ends)
    assert [len(wrong(pairs)) for pairs in (true, some, more)] == [0, 10, 60]
    assert wrong(some) < wrong(more)
    assert more.broken_by(TRUTH).sum() == 60


def test_look_alike_errors_join_the_nearest_items_of_two_classes():
    pairs = drawn("look-alikes", 2, 0.1)
    gap = {
        (a, b): np.linalg.norm(X[a] - X[b])
        for a, b in combinations(range(100), 2)
        if TRUTH[a] != TRUTH[b]
    }
    nearest = {min((pair for pair in gap if item in pair), key=gap.get) for item in range(100)}
    assert len(pairs.ends) == 200
    assert wrong(pairs) == set(sorted(nearest, key=gap.get)[:20])


@pytest.mark.parametrize(("noise", "sizes"), [(0, [15, 25]), (1, [1, 40])])
def test_one_false_link_bridges_halves_of_the_two_largest_classes(noise, sizes):
    pairs = drawn("bridge", 0.5, noise)
    _, groups = connected_components(coo_array((pairs.same, pairs.ends.T), shape=(100, 100)))
    assert sorted(np.bincount(groups))[-2:] == sizes
    assert len(wrong(pairs)) == noise


def test_uneven_pairs_are_true_and_of_their_kind():
    kinds = ("around one class", "only must-links", "only cannot-links")
    around, must, cannot = (drawn(kind, 1) for kind in kinds)
    assert all(len(pairs.ends) == 100 and not wrong(pairs) for pairs in (around, must, cannot))
    assert any((TRUTH[around.ends] == label).any(axis=1).all() for label in range(3))
    assert must.same.all()
    assert not cannot.same.any()
    assert len(drawn("a handful", 5).ends) == 5


@pytest.mark.parametrize(("share", "counts"), [(0.1, [2, 5, 3]), (0.01, [1, 1, 1])])
def test_labelled_rows_hold_every_class(share, counts):
    pairs = drawn("labelled", share)
    assert np.bincount(TRUTH[pairs.labelled]).tolist() == counts
    assert list(map(tuple, pairs.ends)) == list(combinations(pairs.labelled, 2))


def test_a_pair_is_right_as_often_as_its_confidence_says():
    pairs = drawn("confidences", 100, 0.5)
    assert len(pairs.ends) == 4950
    right, doubtful = ~pairs.broken_by(TRUTH), pairs.confidence < 0.75
    assert right[doubtful].mean() == pytest.approx(0.625, abs=0.03)
    assert right[~doubtful].mean() == pytest.approx(0.875, abs=0.03)
    assert not wrong(drawn("confidences", 20, 1))
    assert len(drawn("drawn", 15).ends) == 105


def test_only_pairs_that_contradict_earlier_ones_are_dropped():
    pairs = drawn("random", 2, 0.2)
    links, expected = Constraints(100), []
    for pair, same in zip(pairs.ends.tolist(), pairs.same, strict=True):
        longer = links.with_pairs(*(([pair], []) if same else ([], [pair])))
        try:
            longer.propagate()
        except InconsistentConstraints:
            continue
        links = longer
        expected.append(pair)
    assert len(expected) < 200
    assert without_contradictions(pairs, 100).ends.tolist() == expected
