"""Which items the search looks at, and in which order."""

import hashlib
from typing import Any

import numpy as np
from scipy import sparse

from pairclust.core.threads import row_blocks
from pairclust.core.types import BoolArray, FloatArray, IntArray
from pairclust.methods.constrained_spectral.evidence import Evidence


def rows_of(views: list[Any], items: IntArray | slice) -> list[Any]:
    return [view[items] for view in views]


def fingerprints(views: list[Any]) -> IntArray:
    """A number for each item, equal for equal features."""

    def digest(item: int) -> bytes:
        state = hashlib.blake2b(digest_size=8)
        for view in views:
            if sparse.issparse(view):
                cells = slice(*view.indptr[item : item + 2])
                state.update(view.indices[cells].astype(np.int64).tobytes() + b"|")
                state.update(view.data[cells].tobytes())
            else:
                state.update((view[item] + 0.0).tobytes())
        return state.digest()

    return np.frombuffer(b"".join(map(digest, range(views[0].shape[0]))), dtype=np.int64)


def canonical_order(views: list[Any], prints: IntArray, evidence: Evidence) -> IntArray:
    """An order that the features and the pairs decide, so that the order of the rows cannot.

    Items are ranked along a fixed direction, which neither units nor rounding disturb. Copies are
    ranked by the items that they are paired with.
    """
    _, firsts, copy_of = np.unique(prints, return_index=True, return_inverse=True)
    heights = np.sum([_heights(view) for view in views], axis=0)[firsts][copy_of]
    marks = np.unique(heights, return_inverse=True)[1]
    for _ in range(3):
        company = evidence.company(np.random.default_rng(0).integers(2**30, size=len(marks))[marks])
        marks = np.unique(marks * 2**32 + company % 2**32, return_inverse=True)[1]
    return np.lexsort((prints, marks))[np.random.default_rng(0).permutation(len(marks))]


def _heights(view: Any) -> FloatArray:
    direction = np.random.default_rng(0).uniform(1, 2, view.shape[1])
    if sparse.issparse(view):
        return view @ direction
    low, ranges = view.min(axis=0), np.ptp(view, axis=0)
    direction[ranges > 0] = direction[: np.count_nonzero(ranges)] / ranges[ranges > 0]
    blocks = row_blocks(len(view), 4096)
    return np.concatenate([((view[rows] - low) * direction).sum(axis=1) for rows in blocks])


def stand_ins(prints: IntArray, linked: BoolArray) -> IntArray:
    """For each item, itself or, if it is in no pair, its first copy, preferring one that is.

    Copies would otherwise be each other's only neighbours and come out as a cluster.
    """
    order = np.argsort(~linked, kind="stable")
    _, firsts, copy_of = np.unique(prints[order], return_index=True, return_inverse=True)
    return np.where(linked, np.arange(len(prints)), order[firsts][copy_of][np.argsort(order)])


def sample(evidence: Evidence, size: int) -> IntArray:
    """All the items if they are about ``size`` or fewer; else that many, half of them paired."""
    n_items = len(evidence.groups.labels)
    if n_items <= 1.25 * size:
        return np.arange(n_items)
    ends = np.unique(np.random.default_rng(0).permutation(evidence.tests.pairs)[: size // 4])
    return np.sort(np.r_[ends, np.setdiff1d(np.arange(n_items), ends)[: size - len(ends)]])
