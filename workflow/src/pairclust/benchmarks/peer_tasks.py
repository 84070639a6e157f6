"""What every tool in the comparison is given: a data set and draws of pairs, stored once."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pairclust.constraints.links import Constraints
from pairclust.core.types import FloatArray, IntArray


class Draw(NamedTuple):
    items: IntArray
    """The rows of the data set that take part."""
    pairs: dict[str, IntArray]
    """For each budget, pairs of places in ``items``."""


class Trial(NamedTuple):
    draw: int
    budget: str
    views: list[FloatArray]
    truth: IntArray
    links: Constraints

    @property
    def k(self) -> int:
        return len(np.unique(self.truth))


def random_pairs(n_items: int, count: int, rng: np.random.Generator) -> IntArray:
    """Different pairs, each as likely as any other."""
    total = n_items * (n_items - 1) // 2
    places = rng.choice(total, min(count, total), replace=False)
    seconds = ((1 + np.sqrt(1 + 8 * places)) // 2).astype(np.int64)
    return np.column_stack([places - seconds * (seconds - 1) // 2, seconds])


def random_draw(items: IntArray, shares: Sequence[float], rng: np.random.Generator) -> Draw:
    count = len(items)
    return Draw(items, {f"{s:g}n": random_pairs(count, round(s * count), rng) for s in shares})


def true_links(pairs: IntArray, truth: IntArray) -> Constraints:
    same = truth[pairs[:, 0]] == truth[pairs[:, 1]]
    return Constraints(len(truth), pairs[same], pairs[~same])


def save_task(
    path: str | Path, views: Sequence[FloatArray], truth: IntArray, draws: Sequence[Draw]
) -> None:
    arrays: dict[str, Any] = {f"view {number}": view for number, view in enumerate(views)}
    for number, draw in enumerate(draws):
        arrays[f"items {number}"] = draw.items
        arrays |= {f"pairs {number} {budget}": pairs for budget, pairs in draw.pairs.items()}
    np.savez(path, truth=truth, **arrays)


def trials(path: str | Path) -> Iterator[Trial]:
    with np.load(path) as stored:
        views = [stored[key].astype(np.float64) for key in stored if key.startswith("view")]
        for key in stored:
            if key.startswith("pairs"):
                _, draw, budget = key.split()
                items = stored[f"items {draw}"]
                truth = stored["truth"][items]
                links = true_links(stored[key], truth)
                yield Trial(int(draw), budget, [view[items] for view in views], truth, links)
