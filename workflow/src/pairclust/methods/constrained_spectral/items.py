"""Which items the model is fitted on, and in which order."""

from hashlib import blake2b
from typing import Any

import numpy as np
from scipy.sparse import issparse

from pairclust.core.threads import row_blocks
from pairclust.core.types import IntArray
from pairclust.graphs.neighbours import nearest_neighbours
from pairclust.methods.constrained_spectral.pairs import Evidence
from pairclust.methods.constrained_spectral.spaces import Space

BLOCK_ROWS = 20_000


def fingerprints(views: list[Any]) -> IntArray:
    """A number for each item, equal for equal features."""
    rows = [np.split(np.c_[v.indices, v.data], v.indptr[1:-1]) if issparse(v) else v for v in views]
    cells = (b"|".join((part + 0.0).tobytes() for part in row) for row in zip(*rows, strict=True))
    return np.frombuffer(b"".join(blake2b(row, digest_size=8).digest() for row in cells), np.int64)


def distinct_items(
    views: list[Any], prints: IntArray, evidence: Evidence, k: int
) -> tuple[IntArray, IntArray]:
    """Rows in a shuffled order that their first order cannot change; and each row's place there.

    Copies that are in no pair count once, or they would be each other's only neighbours.
    """
    (_, firsts, copy_of), heights = np.unique(prints, True, True), np.zeros(len(prints))
    for view in views:  # Positions along a direction that neither units nor rounding disturb.
        ranges = np.ones(view.shape[1]) if issparse(view) else np.ptp(view, axis=0)
        heights += view @ ((2 + np.sin(np.cumsum(ranges > 0))) / np.where(ranges, ranges, np.inf))
    marks, rng = np.unique(heights[firsts], False, True)[1][copy_of], np.random.default_rng(0)
    listed, groups = evidence.listed, evidence.groups.labels
    for _ in range(3):  # Copies are told apart by the items that they are paired with.
        codes = rng.integers(2**20, size=len(marks))[marks]
        partners = codes[listed.pairs[:, ::-1]] * (2 + listed.same[:, None])
        sums = np.bincount(listed.pairs.ravel(), partners.ravel(), len(marks))
        sums = (sums + np.bincount(groups, codes)[groups]).astype(np.int64)
        marks = np.unique(marks * 2**32 + sums % 2**32, return_inverse=True)[1]
    order = rng.permutation(np.lexsort((prints, marks)))
    linked, copy_of = evidence.linked[order], copy_of[order]
    by_link, every = np.argsort(~linked, kind="stable"), np.arange(len(order))
    stand_ins = np.where(linked, every, by_link[np.unique(copy_of[by_link], True)[1]][copy_of])
    enough = len(np.unique(groups[order[stand_ins]])) >= k  # Or else k needs the copies apart.
    kept, places = np.unique(stand_ins if enough else every, return_inverse=True)
    return order[kept], places[np.argsort(order)]


def sample(views: list[Any], rows: IntArray, known: Evidence, space: Space, size: int) -> IntArray:
    """Places in ``rows``, with some pairs, every label, and far items that may be a rare class."""
    if len(rows) <= 1.25 * size:
        return np.arange(len(rows))
    some = space(views, rows[: size // 8])
    blocks = (space(views, rows[block]) for block in row_blocks(len(rows), BLOCK_ROWS))
    far = np.concatenate([nearest_neighbours(some, 3, block)[1][:, -1] for block in blocks])
    pairs, labelled = np.unique(known.listed.pairs, axis=0), np.flatnonzero(known.groups.linked)
    chosen = np.r_[np.argsort(-far, kind="stable")[: size // 20], pairs[: size // 4].ravel()]
    chosen = np.unique(np.r_[chosen, labelled[: size // 4], known.groups.firsts[known.anchors]])
    return np.union1d(chosen, np.arange(max(size - len(chosen), size // 2)))
