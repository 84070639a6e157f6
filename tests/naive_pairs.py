"""Constraints as plain sets of pairs: the slow reference for the compact forms."""

from itertools import combinations

from hypothesis import strategies as st


def pair_set(pairs):
    return {(min(a, b), max(a, b)) for a, b in pairs}


def known(links):
    return pair_set(links.must_link.tolist()), pair_set(links.cannot_link.tolist())


def naive_closure(n, must, cannot, k=None):
    """The paper's rules on single pairs. None stands for a contradiction."""
    must, cannot = pair_set(must), pair_set(cannot)
    while not must & cannot:
        before = len(must) + len(cannot)
        for a, b in combinations(range(n), 2):
            others = [c for c in range(n) if c not in (a, b)]
            sides = [pair_set([(a, c), (b, c)]) for c in others]
            if any(two <= must for two in sides):
                must.add((a, b))
            if any(two & must and two & cannot for two in sides):
                cannot.add((a, b))
            common = [c for c, two in zip(others, sides, strict=True) if two <= cannot]
            if k and any(set(combinations(q, 2)) <= cannot for q in combinations(common, k - 1)):
                must.add((a, b))
        if len(must) + len(cannot) == before:
            return must, cannot
    return None


@st.composite
def answered_pairs(draw, max_items=9, truthful=True):
    """(n, k, answers), where an answer is (a, b, same). Truthful ones fit a k-partition."""
    n, k = draw(st.integers(2, max_items)), draw(st.integers(1, 4))
    rng = draw(st.randoms(use_true_random=True))
    classes = [rng.randrange(k) for _ in range(n)]
    kept = {True: rng.choice([0, 0.15, 0.4]), False: rng.choice([0.3, 0.6, 0.8])}
    answers = []
    for a, b in combinations(range(n), 2):
        same = classes[a] == classes[b] if truthful else rng.random() < 0.3
        if rng.random() < kept[same]:
            answers.append((a, b, same))
    rng.shuffle(answers)
    return n, k, answers


def split_answers(answers):
    return [(a, b) for a, b, s in answers if s], [(a, b) for a, b, s in answers if not s]
