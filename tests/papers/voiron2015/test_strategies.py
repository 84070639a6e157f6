from collections import Counter
from itertools import combinations, islice

import numpy as np
import pytest
from scipy import stats

from pairclust import Constraints
from pairclust.constraints.closure import Closure
from pairclust.constraints.links import known_blocks
from pairclust.papers.voiron2015.questions import (
    distinct_questions,
    guided_questions,
    linked_questions,
    random_questions,
)


def test_without_inference_every_pair_comes_once():
    asked = distinct_questions(9, np.random.default_rng(0))
    assert sorted(asked) == list(combinations(range(9), 2))


def test_random_questions_are_uniform_over_the_unknown_pairs():
    closure = Closure(known_blocks(Constraints(6, [(0, 1), (1, 2)], [(2, 3)])))
    counts = Counter(islice(random_questions(closure, np.random.default_rng(0)), 3000))
    assert set(counts) == set(combinations(range(6), 2)) - set(combinations(range(4), 2))
    assert stats.chisquare(list(counts.values())).pvalue > 0.01


@pytest.mark.parametrize("strategy", [random_questions, linked_questions])
@pytest.mark.parametrize("seed", range(3))
def test_two_classes_take_one_question_fewer_than_items(strategy, seed):
    closure = Closure(known_blocks(Constraints(30)), 2)
    n_asked = 0
    for a, b in strategy(closure, np.random.default_rng(seed)):
        closure.answer(a, b, a % 2 == b % 2)
        n_asked += 1
    assert (n_asked, closure.complete) == (29, True)


def test_linked_questions_add_one_item_each_and_then_fall_back():
    closure, seen = Closure(known_blocks(Constraints(20))), set()
    for a, b in linked_questions(closure, np.random.default_rng(0)):
        assert len(seen) in (0, 20) or (a in seen) != (b in seen)
        seen |= {a, b}
        closure.answer(a, b, a % 4 == b % 4)
    assert closure.complete


def test_guided_questions_go_to_the_farthest_item_and_try_the_nearest_class_first():
    places, classes = np.array([[0], [1], [10], [7], [7]]), "aabbc"
    closure, asked = Closure(known_blocks(Constraints(5))), []
    for a, b in guided_questions(closure, places):
        closure.answer(a, b, classes[a] == classes[b])
        asked.append((a, b))
    assert asked == [(2, 0), (3, 2), (1, 0), (4, 3), (4, 1)]
    assert closure.complete
