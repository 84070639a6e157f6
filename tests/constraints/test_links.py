from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from naive_pairs import answered_pairs, known, pair_set, split_answers
from pairclust import Constraints, InconsistentConstraints
from pairclust.constraints.links import known_blocks


@st.composite
def track_links(draw):
    faces = draw(st.lists(st.tuples(st.sampled_from("abcd"), st.integers(0, 6)), min_size=2))[:12]
    tracks, frames = zip(*faces, strict=True)
    seen = {track: {f for t, f in faces if t == track} for track in tracks}
    pairs = list(combinations(range(len(faces)), 2))
    must = {(a, b) for a, b in pairs if tracks[a] == tracks[b]}
    cannot = {(a, b) for a, b in pairs if seen[tracks[a]] & seen[tracks[b]]} - must
    return Constraints.from_tracks(tracks, frames), must, cannot


@st.composite
def pair_links(draw):
    n, _, answers = draw(answered_pairs(truthful=False))
    must, cannot = split_answers(answers)
    return Constraints(n, must, [(b, a) for a, b in cannot * 2]), set(must), set(cannot)


any_links = track_links() | pair_links()


@given(any_links)
def test_every_view_of_the_pairs_agrees_with_the_lists(case):
    links, must, cannot = case
    assert known(links) == (must, cannot)
    assert links.n_known == len(must) + len(cannot)
    signs = np.zeros((links.n_items, links.n_items))
    for a, b in combinations(range(links.n_items), 2):
        signs[a, b] = signs[b, a] = ((a, b) in must) - ((a, b) in cannot)
        assert links.relation(a, b) == links.relation(b, a) == signs[a, b]
    for kind, sign in (("must", 1), ("cannot", -1)):
        assert np.array_equal(known_blocks(links).matrix(kind) @ np.eye(len(signs)), signs == sign)


@given(any_links, st.randoms())
def test_subset_and_only(case, rng):
    links, *lists = case
    chosen = rng.sample(range(links.n_items), rng.randint(0, links.n_items))
    must, cannot = (
        pair_set((chosen.index(a), chosen.index(b)) for a, b in pairs if {a, b} <= set(chosen))
        for pairs in lists
    )
    assert known(links.subset(chosen)) == (must, cannot)
    assert known(links.subset(chosen).only("must")) == (must, set())
    assert known(links.only("cannot").subset(chosen)) == (set(), cannot)
    assert known(links.subset(chosen).only("cannot").propagate()) == (set(), cannot)


@given(any_links, st.randoms())
def test_with_pairs(case, rng):
    links, must, cannot = case
    pair = tuple(sorted(rng.sample(range(links.n_items), 2)))
    for name, opposite, expected in (
        ("must_link", cannot, (must | {pair}, cannot)),
        ("cannot_link", must, (must, cannot | {pair})),
    ):
        more = links.with_pairs(**{name: [pair]})
        assert known(more) == expected
        if pair in opposite:
            with pytest.raises(InconsistentConstraints, match="both ways"):
                more.propagate()
    assert known(links) == (must, cannot)


@given(any_links, st.randoms())
def test_violations(case, rng):
    links, must, cannot = case
    labels = [rng.choice([-1, 5, 9]) for _ in range(links.n_items)]
    together = {(a, b) for a, b in must | cannot if labels[a] == labels[b]}
    assert links.violations(labels) == sorted((must - together) | (cannot & together))


def test_violations_of_a_closure_are_given_pairs_only():
    closed = Constraints(3, must_link=[(0, 1), (1, 2)]).propagate()
    assert closed.violations([0, 0, 1]) == [(1, 2)]


def test_tracks_without_frames_give_must_links_only():
    assert known(Constraints.from_tracks(["x", "y", "x"])) == ({(0, 2)}, set())


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Constraints(3, [(0, 3)]), r"\(0, 3\)"),
        (lambda: Constraints(3, [(-1, 2)]), "from 0 to 2"),
        (lambda: Constraints(3, [(0, 1.5)]), "whole numbers"),
        (lambda: Constraints(3, [(0, 1, 2)]), "must be pairs"),
        (lambda: Constraints(3, [(0, 1), (2,)]), "must be pairs"),
        (lambda: Constraints(3, cannot_link=[(1, 1)]), "differ from itself"),
        (lambda: Constraints(3, [(0, 1)], [(1, 0)], 1, 1), "both ways"),
        (lambda: Constraints(3).subset([0, 0]), "at most once"),
        (lambda: Constraints(3).only("maybe"), "kind must be"),
        (lambda: Constraints(3).violations([0, 1]), "2 labels for 3 items"),
        (lambda: Constraints.from_tracks([0, np.nan]), "no value for item 1"),
        (lambda: Constraints.from_tracks([0, 1], [0]), "1 frames"),
    ],
)
def test_bad_input_is_named(build, message):
    with pytest.raises(ValueError, match=message):
        build()
