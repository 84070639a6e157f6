from collections import Counter
from itertools import combinations, islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.datasets import load_digits, make_blobs

from naive_pairs import naive_closure, pair_set, split_answers
from pairclust import Constraints
from pairclust.constraints.closure import Closure
from pairclust.constraints.links import known_blocks
from pairclust.questions.guided import GuidedQuestions
from pairclust.questions.random_pairs import distinct_questions, linked_questions, random_questions


def interview(questions, classes):
    asked = []
    while pair := questions.next_pair():
        asked.append(pair)
        questions.answer(*pair, classes[pair[0]] == classes[pair[1]])
    return asked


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


@given(st.integers(1, 8), st.integers(1, 4), st.booleans(), st.randoms(use_true_random=True))
def test_guided_offers_only_open_pairs_and_stops_only_when_none_is_left(n, k, rule_3, rng):
    classes, skip_rate = [rng.randrange(k) for _ in range(n)], rng.choice([0, 0.3, 0.7, 1])
    pairs, k = set(combinations(range(n), 2)), k if rule_3 else None
    answers = [(a, b, classes[a] == classes[b]) for a, b in sorted(pairs) if rng.random() < 0.15]
    features = np.array([[rng.randrange(3), 1.0] for _ in range(n)])
    questions = GuidedQuestions([features], Constraints(n, *split_answers(answers)), k)
    while True:
        pairs -= set.union(*naive_closure(n, *split_answers(answers), k))
        pair = questions.next_pair()
        assert pair == questions.next_pair()
        if pair is None:
            break
        assert pair_set([pair]) <= pairs
        pairs -= pair_set([pair])
        if rng.random() < skip_rate:
            questions.skip(*pair)
        else:
            answers.append((*pair, classes[pair[0]] == classes[pair[1]]))
            questions.answer(*answers[-1])
    assert pairs == set()


def test_guided_settles_digits_with_few_questions():
    X, classes = load_digits(return_X_y=True)
    questions = GuidedQuestions([X], Constraints(len(X)))
    assert len(interview(questions, classes)) <= 1.15 * len(X)
    assert questions.closure.complete


def test_guided_uses_a_telling_view_beside_a_wide_and_loud_one():
    X, classes = make_blobs(200, centers=8 * np.eye(5), random_state=0)
    noise = np.random.default_rng(0).normal(scale=1000, size=(200, 100))
    assert len(interview(GuidedQuestions([noise, X], Constraints(200)), classes)) < 240


def test_guided_resumes_from_earlier_answers():
    X, classes = make_blobs(90, centers=20 * np.eye(3), random_state=0)
    earlier = interview(GuidedQuestions([X], Constraints(90)), classes)[:40]
    links = Constraints(90, *split_answers([(a, b, classes[a] == classes[b]) for a, b in earlier]))
    n_unplaced = 90 - len(np.unique(earlier))
    assert len(interview(GuidedQuestions([X], links), classes)) == n_unplaced
