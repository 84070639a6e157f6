"""Kinds of pairs, each drawn from a data set's true classes."""

from collections.abc import Callable
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pairclust.core.types import FloatArray, IntArray


class Pairs(NamedTuple):
    ends: IntArray
    """A row (a, b) for each pair, with a < b."""
    same: NDArray[np.bool_]

    @property
    def must(self) -> IntArray:
        return self.ends[self.same]

    @property
    def cannot(self) -> IntArray:
        return self.ends[~self.same]

    def broken_by(self, labels: IntArray) -> NDArray[np.bool_]:
        return answered(self.ends, labels).same != self.same


class Request(NamedTuple):
    X: FloatArray
    truth: IntArray
    amount: float
    """Pairs for each item, unless the kind says otherwise."""
    noise: float
    """The share of wrong pairs, unless the kind says otherwise."""
    rng: np.random.Generator

    @property
    def n_pairs(self) -> int:
        return round(self.amount * len(self.truth))


def random_pairs(n_items: int, count: int, rng: np.random.Generator) -> IntArray:
    """Different pairs, each as likely as any other."""
    total = n_items * (n_items - 1) // 2
    places = rng.choice(total, min(count, total), replace=False)
    seconds = ((1 + np.sqrt(1 + 8 * places)) // 2).astype(np.int64)
    return np.column_stack([places - seconds * (seconds - 1) // 2, seconds])


def answered(ends: IntArray, truth: IntArray) -> Pairs:
    return Pairs(ends, truth[ends[:, 0]] == truth[ends[:, 1]])


def _random(asked: Request) -> Pairs:
    ends, same, *_ = answered(random_pairs(len(asked.truth), asked.n_pairs, asked.rng), asked.truth)
    flipped = asked.rng.permutation(len(ends)) < round(asked.noise * len(ends))
    return Pairs(ends, same ^ flipped)


def _bridge(asked: Request) -> Pairs:
    """A tree of must-links on ``amount`` of each of the two largest classes; noise joins them."""
    groups, ends = [], []
    for label in np.argsort(-np.bincount(asked.truth), kind="stable")[:2]:
        members = asked.rng.permutation(np.flatnonzero(asked.truth == label))
        members = members[: ceil(asked.amount * len(members))]
        groups.append(members)
        ends += [(members[asked.rng.integers(i)], members[i]) for i in range(1, len(members))]
    if asked.noise:
        ends.append((asked.rng.choice(groups[0]), asked.rng.choice(groups[1])))
    return Pairs(np.sort(ends), np.ones(len(ends), dtype=bool))


def _among(allowed: NDArray[np.bool_], asked: Request) -> Pairs:
    ends = np.argwhere(np.triu(allowed, 1))
    return answered(
        asked.rng.choice(ends, min(asked.n_pairs, len(ends)), replace=False), asked.truth
    )


def _around_one_class(asked: Request) -> Pairs:
    inside = asked.truth == asked.rng.choice(np.unique(asked.truth))
    return _among(inside[:, None] | inside, asked)


KINDS: dict[str, Callable[[Request], Pairs]] = {
    "random": _random,
    "bridge": _bridge,
    "around one class": _around_one_class,
    "only must-links": lambda asked: _among(asked.truth[:, None] == asked.truth, asked),
    "only cannot-links": lambda asked: _among(asked.truth[:, None] != asked.truth, asked),
}
