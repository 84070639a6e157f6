from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.datasets import load_digits, make_blobs
from sklearn.metrics import adjusted_rand_score

from naive_pairs import naive_closure, pair_set, split_answers
from pairclust import ConstrainedSpectral, Constraints, InconsistentConstraints, Questions
from pairclust.constraints.links import listed_votes

X, CLASSES = make_blobs(45, centers=8 * np.eye(3), shuffle=False, random_state=0)


def interview(questions, classes=CLASSES, wrong=(), limit=1000):
    """True answers, but for those whose numbers are in ``wrong``."""
    answers = []
    while len(answers) < limit and (pair := questions.next_pair()):
        answers.append((*pair, (classes[pair[0]] == classes[pair[1]]) != (len(answers) in wrong)))
        questions.answer(*answers[-1])
    return answers


def believed(questions):
    found = {row: i for i, (_, rows) in enumerate(questions.groups()) for row in rows}
    return adjusted_rand_score(CLASSES, [found[row] for row in range(len(CLASSES))])


@pytest.mark.parametrize(("error_rate", "checks"), [(0, 0), (None, 6)])
def test_about_one_question_an_item_settles_every_pair(error_rate, checks):
    questions = Questions(X, error_rate=error_rate)
    answers = interview(questions)
    assert len(answers) < 50 + checks
    assert questions.constraints.n_known == len(answers)
    assert questions.constraints.violations(CLASSES) == []
    assert (questions.constraints.propagate().n_known, questions.share_known) == (990, 1)


@pytest.mark.parametrize("error_rate", [0, None])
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
    questions = Questions(X[:4], Constraints(4, cannot_link=[(0, 1)]), 2, error_rate=0)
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
    assert len(interview(Questions(words, error_rate=0))) <= 50
    assert len(interview(Questions(words.toarray(), error_rate=0))) <= 50
    assert len(interview(Questions([sparse.csr_matrix(X), X.tolist(), words], error_rate=0))) <= 50


@pytest.mark.parametrize("error_rate", [0, "auto"])
def test_a_column_in_other_units_costs_no_question(error_rate):
    plain, loud = (
        interview(Questions(X * [1, unit, 1], None, 3, error_rate)) for unit in (1, 1024)
    )
    assert len(loud) <= len(plain)


def test_a_seed_draws_the_first_item():
    firsts = [Questions(X, random_state=seed).next_pair() for seed in (0, 0, 1)]
    assert firsts[0] == firsts[1] != firsts[2]


@pytest.mark.parametrize(("wrong", "k"), [(0, None), (1, 3), (3, None), (6, 3), (12, None)])
def test_one_wrong_answer_is_found_out(wrong, k):
    questions = Questions(X, n_clusters=k)
    answers = interview(questions, wrong={wrong})
    assert believed(questions) == 1
    assert len({frozenset(answer[:2]) for answer in answers}) == len(answers) < 70


def test_a_false_must_link_between_two_large_groups_is_checked():
    chain = [(a, a + 1) for a in range(44) if a != 29]
    questions = Questions(X, Constraints(45, chain, [(0, 44)]), error_rate=0.05)
    assert len(interview(questions)) < 45
    assert believed(questions) == 1


def test_an_early_slip_is_outvoted_though_the_features_agree_with_it():
    classes = np.where(np.arange(45) < 7, 3, CLASSES)
    must = [(0, 7), *((7, a) for a in range(8, 15)), *((0, a) for a in range(1, 4))]
    links = Constraints(45, must, [(7, a) for a in range(1, 4)])
    asked = interview(questions := Questions(X, links, error_rate=0.01), classes)
    assert pair_set([(0, 7)]) == set(questions.constraints.violations(classes)) and len(asked) < 70
    assert [*range(7)] in [sorted(rows) for _, rows in questions.groups()]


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
    questions = Questions(X, labels.with_pairs([(0, 44)], must_confidence=0.7), error_rate=0)
    assert [(a, same) for a, _, same in interview(questions)] == [(0, True)]


@settings(max_examples=25)
@given(st.integers(1, 7), st.integers(1, 4), st.booleans(), st.randoms(use_true_random=True))
def test_under_rules_only_open_pairs_are_asked_until_none_is_left(n, k, rule_3, rng):
    classes, skip_rate = [rng.randrange(k) for _ in range(n)], rng.choice([0, 0.3, 0.7, 1])
    pairs, k = set(combinations(range(n), 2)), k if rule_3 else None
    answers = [(a, b, classes[a] == classes[b]) for a, b in sorted(pairs) if rng.random() < 0.15]
    features = [[rng.randrange(3), 1.0] for _ in range(n)]
    questions = Questions(features, Constraints(n, *split_answers(answers)), k, error_rate=0)
    while True:
        pairs -= set.union(*naive_closure(n, *split_answers(answers), k))
        if (pair := questions.next_pair()) is None:
            break
        pairs.remove(*pair_set([pair]))
        if rng.random() < skip_rate:
            questions.skip(*pair)
        else:
            answers.append((*pair, classes[pair[0]] == classes[pair[1]]))
            questions.answer(*answers[-1])
    assert pairs == set()


@settings(max_examples=25)
@given(st.integers(1, 7), st.sampled_from([None, 1, 2]), st.randoms(use_true_random=True))
def test_no_replies_stop_the_checking_or_make_it_repeat_a_pair(n, k, rng):
    pairs = list(combinations(range(n), 2))
    given = [(*pair, rng.random() < 0.5) for pair in pairs * 2 if rng.random() < 0.15]
    start = Constraints(n, *split_answers(given))
    features = [[rng.randrange(3), 1.0] for _ in range(n)]
    questions = Questions(features, start, k, rng.choice(["auto", 0.3]))
    tied = {(a, b) for a, b, same in given if (a, b, not same) in given}
    left, skip_rate = set(pairs) - {answer[:2] for answer in given} | tied, rng.choice([0, 0.4, 1])
    while pair := questions.next_pair():
        assert pair == questions.next_pair()
        left.remove(tuple(sorted(pair)))
        if rng.random() < skip_rate:
            questions.skip(*pair)
        else:
            questions.answer(*pair, rng.random() < 0.5)
    groups = {row: i for i, (_, rows) in enumerate(questions.groups()) for row in rows}
    overruled = questions.constraints.violations([groups[row] for row in range(n)])
    assert skip_rate or overruled or questions.share_known == 1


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


def test_items_are_placed_skipped_renamed_and_taken_back():
    questions = Questions(X)
    for _ in range(3):
        row, names = questions.next_item()
        assert CLASSES[row] not in names
        questions.place(row, CLASSES[row])
    row, names = questions.next_item()
    assert (names[0], len(names)) == (CLASSES[row], 3)
    questions.skip(row)
    assert questions.next_item()[0] != row
    assert (questions.undo(), questions.next_item()[0]) == ((row, None), row)
    questions.rename(0, "first")
    groups = {name: sorted(rows) for name, rows in questions.groups()}
    assert groups == {"first": [*range(15)], 1: [*range(15, 30)], 2: [*range(30, 45)]}
    questions.undo()
    while item := questions.next_item():
        questions.place(item[0], CLASSES[item[0]])
    assert questions.labels == CLASSES.tolist()
    assert (questions.constraints.n_known, questions.share_moved) == (990, 0)


@pytest.mark.parametrize("named", [(0, 150, 300), (150, 300)])
def test_a_moved_item_takes_only_its_nearest_neighbours_along(named):
    many = make_blobs(450, centers=8 * np.eye(3), shuffle=False, random_state=0)[0]
    questions = Questions(many, labels=[row // 150 if row in named else None for row in range(450)])
    questions.groups()
    questions.place(3, 1)
    nearest = np.argsort(np.linalg.norm(many - many[3], axis=1))[:12]
    assert {3} <= set(dict(questions.groups())[1]) - set(range(150, 300)) <= set(nearest)


def test_the_share_moved_counts_the_items_that_changed_group():
    questions = Questions(X, labels=CLASSES)
    for row in range(10):
        assert questions.share_moved is None
        questions.place(row, 1 if row < 3 else 0)
    assert questions.share_moved == pytest.approx(3 / 45)


def test_people_are_asked_again_where_others_disagree():
    rows = [(0, 1, 1, "Ann"), (0, 1, 0, "Bo"), (2, 3, 1, "Ann"), (2, 3, 1, "Bo"), (4, 5, 0, "Bo")]
    rows += [(4, 6, 1, "Ann"), (5, 6, 1, "Ann")]
    links = Constraints.from_frame(pd.DataFrame(rows, columns=["a", "b", "same", "who"]), range(45))
    for who, again in [("Cy", {(0, 1), (4, 5)}), ("Ann", {(4, 5)}), ("Bo", set())]:
        asked = interview(questions := Questions(X, links, who=who), limit=4)
        assert pair_set(pair[:2] for pair in asked) & {row[:2] for row in rows} == again
        votes = listed_votes(questions.constraints)
        assert {votes.people[code] for code in votes.who[len(rows) :]} == {who}


def test_items_outside_the_sample_are_grouped_placed_and_asked_about(monkeypatch):
    monkeypatch.setattr("pairclust.questions.choice._SAMPLE", 20)
    questions = Questions(X, n_clusters=3)
    assert believed(questions) == 1
    for row in (0, 15, 30):
        questions.place(row, CLASSES[row])
    interview(questions)
    assert questions.constraints.propagate().n_known == 990


def test_digits_come_out_right_from_300_answers_of_which_15_are_wrong():
    digits, classes = load_digits(return_X_y=True)
    questions = Questions(digits)
    wrong = set(np.random.default_rng(0).choice(300, 15, replace=False).tolist())
    answers = interview(questions, classes, wrong, limit=300)
    assert len(np.unique([answer[:2] for answer in answers[:100]])) >= 50
    model = ConstrainedSpectral(10)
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
        (lambda: Questions(X, labels=["a"]), ValueError, "1 labels for 45"),
        (lambda: Questions(X).place(45, "a"), ValueError, "from 0 to 44"),
        (lambda: Questions(X).place(0, np.nan), ValueError, "needs a name"),
        (lambda: Questions(X).rename("a", "b"), ValueError, "no group is called 'a'"),
        (lambda: Questions(X).skip(3, 3), ValueError, "two items"),
        (lambda: Questions(X).answer(0, 1, "no"), TypeError, "True or False"),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()
