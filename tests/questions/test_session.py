from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.datasets import load_digits, make_blobs
from sklearn.metrics import adjusted_rand_score

from naive_pairs import split_answers
from pairclust import ConstrainedSpectral, Constraints, InconsistentConstraints, Questions

X, CLASSES = make_blobs(45, centers=8 * np.eye(3), shuffle=False, random_state=0)


def interview(questions, classes=CLASSES, wrong=(), limit=1000):
    """True answers, but for those whose numbers are in ``wrong``."""
    answers = []
    while len(answers) < limit and (pair := questions.next_pair()):
        answers.append((*pair, (classes[pair[0]] == classes[pair[1]]) != (len(answers) in wrong)))
        questions.answer(*answers[-1])
    return answers


def believed(questions):
    return adjusted_rand_score(CLASSES, questions._chooser.tally.classes)


def test_without_an_error_rate_about_one_question_an_item_settles_every_pair():
    questions = Questions(X)
    answers = interview(questions)
    assert len(answers) < 50
    assert questions.constraints.n_known == len(answers)
    assert questions.constraints.violations(CLASSES) == []
    assert (questions.constraints.propagate().n_known, questions.share_known) == (990, 1)


@pytest.mark.parametrize("error_rate", [0, "auto"])
def test_undo_takes_back_answers_and_skips(error_rate):
    questions = Questions(X, error_rate=error_rate)
    assert questions.undo() is None
    *_, last = interview(questions, limit=5)
    skipped = questions.next_pair()
    questions.skip(*skipped)
    assert questions.next_pair() != skipped
    assert (questions.undo(), questions.next_pair()) == ((*skipped, None), skipped)
    assert (questions.undo(), questions.next_pair()) == (last, last[:2])
    assert questions.constraints.relation(*last[:2]) == 0
    interview(questions)
    assert questions.share_known == 1


@pytest.mark.parametrize("last", [(0, 1, True), (0, 2, False)])
def test_an_impossible_answer_is_refused_and_the_rest_go_on(last):
    questions = Questions(X[:4], Constraints(4, cannot_link=[(0, 1)]), n_clusters=2)
    questions.answer(1, 2, False)
    with pytest.raises(InconsistentConstraints):
        questions.answer(*last)
    assert questions.constraints.n_known == 2
    assert len(interview(questions, [0, 1, 0, 1])) == 1


@pytest.mark.parametrize("error_rate", [0, 0.01])
def test_tracks_are_placed_whole_and_labels_need_no_question(error_rate):
    tracks = Questions(X, Constraints.from_tracks(np.arange(45) // 5), error_rate=error_rate)
    answers = interview(tracks)
    assert all(a // 5 != b // 5 for a, b, _ in answers)
    assert len(answers) <= 18
    assert tracks.constraints.propagate().n_known == 990
    labels = Constraints.from_labels([None, *CLASSES[1:].tolist()])
    assert [(a, same) for a, _, same in interview(Questions(X, labels, None, error_rate))] == [
        (0, True)
    ]


def test_wide_sparse_rows_and_several_views():
    words = np.random.default_rng(0).random((45, 300)) < 0.3
    words = sparse.csr_array(words & (np.arange(300) // 100 == CLASSES[:, None]))
    assert len(answers := interview(Questions(words))) <= 50
    assert interview(Questions(words.toarray())) == answers
    assert len(interview(Questions([sparse.csr_matrix(X), X.tolist(), words]))) <= 50


@pytest.mark.parametrize("error_rate", [0, "auto"])
def test_a_column_in_other_units_changes_no_question(error_rate):
    plain, loud = (
        interview(Questions(X * [1, unit, 1], None, 3, error_rate)) for unit in (1, 1024)
    )
    assert plain == loud


def test_a_seed_draws_the_first_item():
    firsts = [Questions(X, random_state=seed).next_pair() for seed in (0, 0, 1)]
    assert firsts[0] == firsts[1] != firsts[2]


@pytest.mark.parametrize(("wrong", "k"), [(0, None), (1, 3), (3, None), (6, 3), (12, None)])
def test_one_wrong_answer_is_found_out(wrong, k):
    questions = Questions(X, n_clusters=k, error_rate=0.05)
    answers = interview(questions, wrong={wrong})
    assert believed(questions) == 1
    assert len({frozenset(answer[:2]) for answer in answers}) == len(answers) < 70


def test_a_false_must_link_between_two_large_groups_is_checked():
    chain = [(a, a + 1) for a in range(44) if a != 29]
    questions = Questions(X, Constraints(45, chain, [(0, 44)]), error_rate=0.05)
    assert len(interview(questions)) < 45
    assert believed(questions) == 1


def test_a_class_split_in_two_by_wrong_answers_is_joined():
    stars = [
        (first, a)
        for first, end in ((0, 7), (7, 15), (15, 30), (30, 45))
        for a in range(first + 1, end)
    ]
    apart = [*combinations((0, 7, 15, 30), 2), (0, 8)]
    questions = Questions(X, Constraints(45, stars, apart), error_rate="auto")
    assert len(interview(questions)) < 15
    assert believed(questions) == 1


def test_a_pair_of_low_confidence_is_checked_though_answers_are_rules():
    labels = Constraints.from_labels([None, *CLASSES[1:].tolist()])
    questions = Questions(X, labels.with_pairs([(0, 44)], must_confidence=0.7))
    assert [(a, same) for a, _, same in interview(questions)] == [(0, True)]


@settings(max_examples=25)
@given(st.integers(1, 7), st.sampled_from([None, 1, 2]), st.randoms(use_true_random=True))
def test_no_replies_stop_the_checking_or_make_it_repeat_a_pair(n, k, rng):
    pairs = list(combinations(range(n), 2))
    given = [(*pair, rng.random() < 0.5) for pair in pairs * 2 if rng.random() < 0.15]
    start = Constraints(n, *split_answers(given), must_confidence=np.nan)
    features = [[rng.randrange(3), 1.0] for _ in range(n)]
    questions = Questions(features, start, k, rng.choice(["auto", 0.3]))
    left, skip_rate = set(pairs) - {answer[:2] for answer in given}, rng.choice([0, 0.4, 1])
    while pair := questions.next_pair():
        assert pair == questions.next_pair()
        left.remove(tuple(sorted(pair)))
        if rng.random() < skip_rate:
            questions.skip(*pair)
        else:
            questions.answer(*pair, rng.random() < 0.5)
    assert skip_rate or questions.share_known == 1


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize(("error_rate", "replies"), [(0, 56), ("auto", 65)])
def test_an_item_that_is_always_skipped_does_not_hold_up_the_rest(side, error_rate, replies):
    questions = Questions(X, error_rate=error_rate)
    unclear = questions.next_pair()[side]
    for _ in range(replies):
        a, b = questions.next_pair()
        if unclear in (a, b):
            questions.skip(a, b)
        else:
            questions.answer(a, b, CLASSES[a] == CLASSES[b])
    assert questions.constraints.propagate().n_known == 44 * 43 // 2


def test_digits_come_out_right_from_300_answers_of_which_15_are_wrong():
    digits, classes = load_digits(return_X_y=True)
    questions = Questions(digits, error_rate="auto")
    wrong = set(np.random.default_rng(0).choice(300, 15, replace=False).tolist())
    interview(questions, classes, wrong, limit=300)
    model = ConstrainedSpectral(10, error_rate="auto")
    model.fit(digits, constraints=questions.constraints)
    assert adjusted_rand_score(classes, model.labels_) >= 0.92


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Questions([X, X[1:]]), ValueError, r"\[45, 44\] rows"),
        (lambda: Questions([[0], [np.nan]]), ValueError, "NaN"),
        (lambda: Questions(X, Constraints(3)), ValueError, "on 3 items"),
        (lambda: Questions(X, [(0, 1)]), TypeError, "must be a Constraints"),
        (lambda: Questions(X, n_clusters=0), ValueError, "n_clusters"),
        (lambda: Questions(X, error_rate=5), ValueError, "error_rate"),
        (lambda: Questions(X).answer(0, 45, True), ValueError, "from 0 to 44"),
        (lambda: Questions(X).skip(3, 3), ValueError, "two items"),
        (lambda: Questions(X).answer(0, 1, "no"), TypeError, "True or False"),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()
