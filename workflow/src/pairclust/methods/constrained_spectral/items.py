"""Which items the model is fitted on, and in which order."""

from hashlib import blake2b
from typing import Any

import numpy as np
from scipy import sparse

from pairclust.core.threads import row_blocks
from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.neighbours import nearest_neighbours
from pairclust.methods.constrained_spectral.evidence import Evidence
from pairclust.methods.constrained_spectral.spaces import Space

BLOCK_ROWS = 20_000


def rows_of(views: list[Any], items: IntArray | slice) -> list[Any]:
    return [view[items] for view in views]


def fingerprints(views: list[Any]) -> IntArray:
    """A number for each item, equal for equal features."""

    def cells(view: Any, item: int) -> bytes:
        if not sparse.issparse(view):
            return (view[item] + 0.0).tobytes()
        filled = slice(*view.indptr[item : item + 2])
        return view.indices[filled].astype(np.int64).tobytes() + view.data[filled].tobytes()

    rows = (b"|".join(cells(view, item) for view in views) for item in range(views[0].shape[0]))
    return np.frombuffer(b"".join(blake2b(row, digest_size=8).digest() for row in rows), np.int64)


def distinct_items(
    views: list[Any], prints: IntArray, evidence: Evidence, k: int
) -> tuple[IntArray, IntArray]:
    """Rows in a shuffled order that their first order cannot change; and each row's place there.

    Copies that are in no pair count once, or they would be each other's only neighbours.
    """
    _, firsts, copy_of = np.unique(prints, return_index=True, return_inverse=True)
    marks = np.unique(np.sum([_heights(v) for v in views], axis=0)[firsts], return_inverse=True)[1][
        copy_of
    ]
    pairs, groups = evidence.listed.pairs, evidence.groups.labels
    for _ in range(3):  # Copies are told apart by the items that they are paired with.
        codes = np.random.default_rng(0).integers(2**20, size=len(marks))[marks]
        partners = codes[pairs[:, ::-1]] * (2 + evidence.listed.same[:, None])
        sums = np.bincount(pairs.ravel(), partners.ravel(), len(marks))
        sums = (sums + np.bincount(groups, codes)[groups]).astype(np.int64)
        marks = np.unique(marks * 2**32 + sums % 2**32, return_inverse=True)[1]
    order = np.lexsort((prints, marks))[np.random.default_rng(0).permutation(len(marks))]
    linked = evidence.linked[order]
    by_link = np.argsort(~linked, kind="stable")
    first_copies = by_link[np.unique(copy_of[order[by_link]], return_index=True)[1]]
    stand_ins = np.where(linked, np.arange(len(order)), first_copies[copy_of[order]])
    kept, places = np.unique(stand_ins, return_inverse=True)
    if k > len(np.unique(groups[order[kept]])):  # So many clusters need the copies apart.
        kept = places = np.arange(len(order))
    return order[kept], places[np.argsort(order)]


def _heights(view: Any) -> FloatArray:
    """Positions along a fixed direction, which neither units nor rounding disturb."""
    if sparse.issparse(view):
        return view @ (2 + np.sin(np.arange(view.shape[1])))
    low, ranges = view.min(axis=0), np.ptp(view, axis=0)
    direction = (2 + np.sin(np.cumsum(ranges > 0))) / np.where(ranges > 0, ranges, 1)
    blocks = row_blocks(len(view), BLOCK_ROWS)
    return np.concatenate([((view[rows] - low) * direction).sum(axis=1) for rows in blocks])


def sample(
    views: list[Any], rows: IntArray, evidence: Evidence, space: Space, size: int
) -> IntArray:
    """Places in ``rows``: all if they are few. Else about ``size``, with some of the pairs, every
    label, and the items farthest from the rest, so that a rare class is not missed.
    """
    if len(rows) <= 1.25 * size:
        return np.arange(len(rows))
    known = space(rows_of(views, rows[: size // 8]))
    blocks = (space(rows_of(views, rows[block])) for block in row_blocks(len(rows), BLOCK_ROWS))
    far = np.concatenate([nearest_neighbours(known, 3, block)[1][:, -1] for block in blocks])
    chosen = np.r_[
        np.argsort(-far, kind="stable")[: size // 20],
        np.random.default_rng(0).permutation(evidence.listed.pairs)[: size // 4].ravel(),
        np.flatnonzero(evidence.groups.linked)[: size // 4],
        evidence.groups.firsts[evidence.anchors],
    ]
    return np.union1d(chosen, np.arange(max(size - len(np.unique(chosen)), size // 2)))
