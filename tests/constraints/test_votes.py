"""Confidences, labels and data frames."""

import math
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from naive_pairs import known
from pairclust import ConstrainedLinkage, Constraints, InconsistentConstraints
from pairclust.constraints.links import combined, listed_votes, rules_and_votes


def test_nothing_is_inferred_from_an_uncertain_pair():
    links = Constraints(5, [(0, 1), (1, 2), (2, 3)], [(3, 4)], must_confidence=[0.9, 1, None])
    must = {(0, 1), (1, 2), (2, 3), (1, 3)}
    assert known(links.propagate()) == (must, {(1, 4), (2, 4), (3, 4)})


def test_uncertain_pairs_repeat_and_contradict_each_other():
    links = Constraints(2, [(0, 1), (1, 0)], [(0, 1)], must_confidence=0.8, cannot_confidence=1)
    assert listed_votes(links.propagate().subset([1, 0])).confidence.tolist() == [0.8, 0.8, 1]


def test_a_pair_given_both_ways_is_refused_once_it_is_a_rule():
    with pytest.raises(InconsistentConstraints, match=r"both ways.*error_rate"):
        Constraints(2, [(0, 1)], [(0, 1)], 1, 1)
    links = Constraints(2, [(0, 1)], [(0, 1)], must_confidence=math.nan)
    assert len(rules_and_votes(links, "auto")[1]) == 2
    for use in (links.propagate, lambda: ConstrainedLinkage(1).fit(np.eye(2), constraints=links)):
        with pytest.raises(InconsistentConstraints, match="both ways"):
            use()


def test_an_error_rate_takes_back_what_was_inferred_from_unrated_pairs():
    closed = Constraints.from_tracks([0, 0, 1, 2]).with_pairs([(1, 2)]).propagate()
    assert known(rules_and_votes(closed, 0)[0])[0] == {(0, 1), (0, 2), (1, 2)}
    assert known(rules_and_votes(closed, 0.1)[0])[0] == {(0, 1)}


@pytest.mark.parametrize("confidence", [0.4, 90, [0.9, 0.9], "high"])
def test_a_bad_confidence_is_named(confidence):
    with pytest.raises(ValueError, match="cannot_confidence"):
        Constraints(2, cannot_link=[(0, 1)], cannot_confidence=confidence)


def test_a_method_that_cannot_use_confidences_says_so():
    links = Constraints(3, [(0, 2)], must_confidence=0.6)
    with pytest.warns(UserWarning, match="ConstrainedLinkage cannot use confidences"):
        labels = ConstrainedLinkage(2).fit_predict([[0], [1], [9]], constraints=links)
    assert labels.tolist() == [0, 1, 0]


@pytest.mark.parametrize(
    "kind", [list, np.array, pd.Series, lambda v: pd.Series(v, dtype="string")]
)
def test_labels(kind):
    links = Constraints.from_labels(kind(["cat", None, "cat", "dog", math.nan, "nan"]))
    assert known(links) == ({(0, 2)}, {(0, 3), (2, 3), (0, 5), (2, 5), (3, 5)})


@given(
    st.lists(st.tuples(st.integers(0, 2), st.integers(0, 1), st.booleans()), min_size=2), st.data()
)
def test_labels_tracks_and_pairs_together_equal_their_listed_pairs(items, data):
    items = items[:10]
    every = list(combinations(range(len(items)), 2))
    pairs = data.draw(st.lists(st.sampled_from(every), max_size=4))
    same = [(a, b) for a, b in pairs if items[a][0] == items[b][0]]
    parts = [
        Constraints.from_labels([person if labelled else None for person, _, labelled in items]),
        Constraints.from_tracks([2 * person + track for person, track, _ in items]),
        Constraints(len(items), same, set(pairs) - set(same)),
    ]
    must, cannot = (set().union(*kind) for kind in zip(*map(known, parts), strict=True))
    links, listed = combined(*parts), Constraints(len(items), must, cannot)
    assert (known(links), links.n_known) == ((must, cannot), len(must | cannot))
    assert known(links.propagate(3)) == known(listed.propagate(3))
    assert links.propagate().rule_counts == listed.propagate().rule_counts


def test_many_labelled_rows_with_many_pairs_are_never_listed():
    # Listed, these 5,000 million pairs would not fit in memory.
    rows = np.arange(100_000)
    links = Constraints.from_labels([*rows % 2, None]).with_pairs(np.c_[rows[2:], rows[:-2]])
    assert links.propagate().n_known == links.n_known == 100_000 * 99_999 // 2
    assert links.violations([*rows % 2, 0]) == []


def test_a_data_frame_of_pairs():
    rows = [("y", "x", "same", 0.8), ("z", "y", "CL", None)]
    frame = pd.DataFrame(rows, columns=["a", "b", "relation", "confidence"])
    links = Constraints.from_frame(frame, ids=pd.Index(list("wxyz")))
    assert (links.n_items, known(links)) == (4, ({(1, 2)}, {(2, 3)}))
    np.testing.assert_array_equal(listed_votes(links).confidence, [0.8, np.nan])
