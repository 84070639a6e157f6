"""Ways to choose questions. Answer each pair in the closure before taking the next.

Random questions filter one stream of uniform pairs, so arms with equal seeds ask the same ones
until one of them can infer an answer that the other cannot.
"""

from collections.abc import Iterator

import numpy as np

from pairclust.constraints.closure import Closure
from pairclust.constraints.pairs import pair_keys
from pairclust.core.types import FloatArray, IntArray

Pair = tuple[int, int]

_DRAWS_AN_ITEM = 8


def distinct_questions(n_items: int, rng: np.random.Generator) -> Iterator[Pair]:
    """Every pair once, in random order: the questions of someone who infers nothing."""
    asked: set[Pair] = set()
    while 2 * len(asked) < n_items * (n_items - 1):
        for a, b in _draw(n_items, rng).tolist():
            if (a, b) not in asked:
                asked.add((a, b))
                yield a, b


def random_questions(closure: Closure, rng: np.random.Generator) -> Iterator[Pair]:
    """Pairs drawn uniformly from those still unknown, until none is left."""
    while not closure.complete:
        pairs, groups = _draw(closure.n_items, rng), closure.graph.blocks()
        # Near the end nearly every draw is known, so those are dropped in bulk.
        ends = groups.labels[pairs]
        apart = np.isin(pair_keys(ends, groups.count), pair_keys(groups.cannot, groups.count))
        for a, b in pairs[~apart & (ends[:, 0] != ends[:, 1])].tolist():
            if closure.graph.relation(a, b) == 0:
                yield a, b


def linked_questions(closure: Closure, rng: np.random.Generator) -> Iterator[Pair]:
    """Pairs of one item that was asked about and one that was not; then any unknown pair."""
    order = rng.permutation(closure.n_items).tolist()
    for n_linked in range(1, len(order)):
        a, b = sorted((order[rng.integers(n_linked)], order[n_linked]))
        if closure.graph.relation(a, b) == 0:
            yield a, b
    yield from random_questions(closure, rng)


def guided_questions(closure: Closure, features: FloatArray) -> Iterator[Pair]:
    """Not the paper's: the item farthest from all placed ones, with each class, nearest first."""
    placed, remoteness = np.empty(0, np.int64), np.full(len(features), np.inf)
    for _ in features:
        item = int(remoteness.argmax())
        distances = np.linalg.norm(features - features[item], axis=1)
        nearest = placed[np.argsort(distances[placed], kind="stable")]
        firsts = np.unique(closure.graph.labels[nearest], return_index=True)[1]
        for other in nearest[np.sort(firsts)].tolist():
            if closure.graph.relation(item, other) == 0:
                yield item, other
        placed, remoteness = np.append(placed, item), np.minimum(remoteness, distances)
        remoteness[item] = -1


def _draw(n_items: int, rng: np.random.Generator) -> IntArray:
    a, b = rng.integers(n_items, size=(2, _DRAWS_AN_ITEM * n_items))
    return np.column_stack((np.minimum(a, b), np.maximum(a, b)))[a != b]
