from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from naive_pairs import answered_pairs, known, naive_closure, pair_set, split_answers
from pairclust import Constraints, InconsistentConstraints
from pairclust.constraints.closure import Closure
from pairclust.constraints.links import from_blocks, known_blocks


def empty_closure(n, k):
    return Closure(known_blocks(Constraints(n)), k)


def check_chain(error, n, answers, k):
    """The chain holds given pairs only, and is a contradiction by itself."""
    chain = [(min(a, b), max(a, b), kind == "must") for a, b, kind in error.chain]
    assert set(chain) <= set(answers)
    assert len(set(chain)) == len(chain)
    assert naive_closure(n, *split_answers(chain), k) is None


@settings(max_examples=400)
@given(answered_pairs() | answered_pairs(truthful=False), st.booleans())
def test_closure_equals_the_pair_by_pair_closure(case, rule_3):
    n, k, answers = case
    k = k if rule_3 else None
    links = Constraints(n, *split_answers(answers))
    expected = naive_closure(n, *split_answers(answers), k)
    if expected is None:
        with pytest.raises(InconsistentConstraints) as caught:
            links.propagate(k)
        check_chain(caught.value, n, answers, k)
    else:
        closed = links.propagate(k)
        assert known(closed) == expected
        assert closed.n_known == sum(map(len, expected))
        assert closed.n_known == len(answers) + sum(closed.rule_counts.values())


@settings(max_examples=400)
@given(answered_pairs() | answered_pairs(truthful=False), st.booleans())
def test_answers_one_at_a_time_give_the_same_closure(case, rule_3):
    n, k, answers = case
    k = k if rule_3 else None
    closure, expected = empty_closure(n, k), naive_closure(n, *split_answers(answers), k)
    n_new = 0
    try:
        for a, b, same in answers:
            n_new += closure.graph.relation(a, b) == 0
            closure.answer(a, b, same)
    except InconsistentConstraints as error:
        assert expected is None
        check_chain(error, n, answers, k)
    else:
        assert known(from_blocks(closure.graph.blocks())) == expected
        assert n_new + sum(closure.rule_counts().values()) == sum(map(len, expected))
        assert closure.complete == (sum(map(len, expected)) == n * (n - 1) // 2)


@given(answered_pairs(max_items=25), st.randoms())
def test_neither_the_order_of_answers_nor_of_items_matters(case, rng):
    n, k, answers = case
    closed = Constraints(n, *split_answers(answers)).propagate(k)
    new = rng.sample(range(n), n)
    shuffled = [(new[b], new[a], same) for a, b, same in rng.sample(answers, len(answers))]
    expected = tuple(pair_set((new[a], new[b]) for a, b in pairs) for pairs in known(closed))
    renamed = Constraints(n, *split_answers(shuffled)).propagate(k)
    assert (known(renamed), renamed.rule_counts) == (expected, closed.rule_counts)
    closure = empty_closure(n, k)
    for answer in shuffled:
        closure.answer(*answer)
    assert known(from_blocks(closure.graph.blocks())) == expected


@given(answered_pairs(max_items=7))
def test_the_closure_holds_in_every_partition_that_fits(case):
    n, k, answers = case
    fitting = np.array(list(product(range(k), repeat=n)))
    for a, b, same in answers:
        fitting = fitting[(fitting[:, a] == fitting[:, b]) == same]
    must, cannot = known(Constraints(n, *split_answers(answers)).propagate(k))
    assert len(fitting) > 0
    assert all((fitting[:, a] == fitting[:, b]).all() for a, b in must)
    assert all((fitting[:, a] != fitting[:, b]).all() for a, b in cannot)


def test_the_papers_tetrahedron_with_each_rule_credited():
    cannot = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3)]
    links = Constraints(6, must_link=[(3, 4), (4, 5)], cannot_link=cannot)
    assert links.propagate().rule_counts == {1: 1, 2: 4, 3: 0}
    assert links.propagate(3).rule_counts == {1: 1, 2: 4, 3: 3}
    assert [links.propagate(k).relation(2, 5) for k in (3, 4)] == [1, 0]


def test_rule_3_among_26_classes_with_countless_cliques():
    classes = np.arange(26 * 4) % 26
    cannot = [(a, b) for a, b in combinations(range(104), 2) if classes[a] != classes[b]]
    links = Constraints(104, cannot_link=cannot)
    assert links.propagate(26).n_known == 104 * 103 // 2
    assert links.propagate(27).n_known == len(cannot)
    with pytest.raises(InconsistentConstraints, match="more than 25 clusters"):
        links.propagate(25)


def test_propagating_again_keeps_what_was_inferred():
    closed = Constraints(4, must_link=[(2, 3)], cannot_link=[(0, 1), (1, 2)]).propagate(2)
    again = closed.propagate()
    assert (known(again), again.rule_counts) == (known(closed), closed.rule_counts)
    assert closed.subset([0, 3]).propagate().relation(0, 1) == 1


def test_a_long_chain_comes_whole_in_order_and_under_the_users_names():
    n = 20_000
    steps = [(i, i + 1) for i in range(n - 1)]
    with pytest.raises(InconsistentConstraints) as caught:
        Constraints(n, steps, [(0, n - 1)]).propagate()
    assert caught.value.chain == [*((a, b, "must") for a, b in steps), (0, n - 1, "cannot")]
    message = caught.value.describe([f"item{i}" for i in range(n)])
    assert message.endswith("item0 cannot-link item19999")
    assert len(message) < 2000


def test_a_long_odd_cycle_needs_three_clusters():
    cycle = [(i, (i + 1) % 3001) for i in range(3001)]
    with pytest.raises(InconsistentConstraints, match="more than 2 clusters") as caught:
        Constraints(3001, cannot_link=cycle).propagate(2)
    assert pair_set(link[:2] for link in caught.value.chain) == pair_set(cycle)


def test_a_chain_through_tracks_names_pairs_that_the_tracks_give():
    links = Constraints.from_tracks([0, 0, 1, 1, 2, 2], [0, 1, 1, 2, 5, 6])
    links = links.with_pairs(must_link=[(1, 4), (5, 3)])
    with pytest.raises(InconsistentConstraints) as caught:
        links.propagate()
    must, cannot = known(links)
    check_chain(caught.value, 6, [(*p, p in must) for p in must | cannot], None)


def test_a_contradicting_answer_changes_nothing():
    closure = Closure(known_blocks(Constraints(4, [(0, 1)], [(1, 2)])))
    with pytest.raises(InconsistentConstraints, match="must-links join"):
        closure.answer(0, 2, True)
    assert known(from_blocks(closure.graph.blocks())) == ({(0, 1)}, {(0, 2), (1, 2)})


def test_past_the_work_limit_it_warns_and_keeps_what_it_proved():
    path = Constraints(200, cannot_link=[(i, i + 1) for i in range(199)])
    with pytest.warns(UserWarning, match="rule 3 stopped at its limit of 100 steps"):
        closure = Closure(known_blocks(path), 2, work_limit=100)
    must, cannot = known(from_blocks(closure.graph.blocks()))
    assert 0 < len(must) < len(path.propagate(2).must_link)
    assert all((a - b) % 2 == 0 for a, b in must)
    assert all((a - b) % 2 for a, b in cannot)


@pytest.mark.parametrize("k", [0, -1, 2.5, True, "3"])
def test_a_bad_number_of_clusters_is_refused(k):
    with pytest.raises(ValueError, match="n_clusters must be a whole number"):
        Constraints(3).propagate(k)


@pytest.mark.parametrize("k", [None, 1, 2])
def test_no_items(k):
    assert Constraints(0).propagate(k).n_known == 0
