"""Confidences, labels and data frames."""

import math
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import BaseEstimator
from sklearn.model_selection import GridSearchCV, KFold, cross_validate

from naive_pairs import known
from pairclust import ConstrainedLinkage, Constraints, InconsistentConstraints
from pairclust.constraints.links import combined, listed_votes, rules_and_votes
from pairclust.files.links import read_links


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
    links = Constraints(2, [(0, 1)], [(0, 1)])
    assert [len(rules_and_votes(links, rate)[1]) for rate in (None, "auto", 0)] == [2, 2, 0]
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


def signed(links):
    votes = listed_votes(links)
    names = [(*votes.people, None)[code] for code in votes.who]
    return set(zip(map(tuple, votes.pairs.tolist()), votes.same.tolist(), names, strict=True))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("dtype", [object, "string", "category", "file"])
def test_each_pair_keeps_its_person(dtype, tmp_path):
    rows = [(0, 1, -1, "Ann"), (2, 2, 1, "Cy"), (1, 0, 1, "Bo"), (1, 2, 1, None), (2, 3, 1, "ann")]
    frame = pd.DataFrame(rows, columns=["a", "b", "relation", "Who"])
    frame.to_csv(path := tmp_path / "links.csv", index=False)
    if dtype == "file":
        links = read_links(path, list("0123"))
    else:
        links = Constraints.from_frame(frame.astype({"Who": dtype}))
    must = {((0, 1), True, "Bo"), ((1, 2), True, None), ((2, 3), True, "Ann")}
    assert signed(links) == signed(links.propagate()) == must | {((0, 1), False, "Ann")}
    assert signed(links.only("must")) == must
    assert signed(links.subset([3, 2])) == {((0, 1), True, "Ann")}
    assert signed(links.with_pairs([(0, 3)])) == signed(links) | {((0, 3), True, None)}
    more = Constraints.from_frame({"a": [0, 1], "b": [3, 3], "same": [1, 1], "who": ["Di", "Ann"]})
    assert signed(combined(more, links)) == signed(more) | signed(links)


def test_a_pair_with_a_person_is_a_vote_unless_its_confidence_is_1():
    pairs = {"a": [0, 1], "b": [1, 2], "same": [1, 1], "who": [7, 7], "confidence": [None, 1]}
    rules, votes = rules_and_votes(Constraints.from_frame(pairs), 0)
    assert (known(rules)[0], votes.pairs.tolist(), votes.people) == ({(1, 2)}, [[0, 1]], (7,))


class PairRecorder(BaseEstimator):
    """Scores the number of its must-links that join rows 3 apart in the whole table."""

    def __init__(self, gap=3):
        self.gap = gap

    def fit(self, X, y=None, *, constraints):
        self.gaps_ = abs(np.diff(X[constraints.must_link, 0])).ravel()
        return self

    def score(self, X, y=None):
        return (self.gaps_ == self.gap).sum()


def test_pairs_follow_their_rows_under_cross_validation():
    X, folds = np.arange(12)[:, None], KFold(3, shuffle=True, random_state=0)
    links = Constraints(12, [(row, row + 3) for row in range(9)])
    kept = [np.isin(rows + 3, rows).sum() for rows, _ in folds.split(X)]
    scores = cross_validate(PairRecorder(), X, cv=folds, params={"constraints": links})
    assert scores["test_score"].tolist() == kept
    search = GridSearchCV(PairRecorder(), {"gap": [2, 3]}, cv=folds).fit(X, constraints=links)
    assert search.cv_results_["mean_test_score"].tolist() == [0, np.mean(kept)]
