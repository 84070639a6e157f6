"""Lists of unordered pairs: (m, 2) arrays, smaller index first, sorted, without repeats."""

from typing import Any

import numpy as np
from scipy import sparse

from pairclust.core.types import IntArray


def no_pairs() -> IntArray:
    return np.empty((0, 2), dtype=np.int64)


def checked_pairs(pairs: Any, n_items: int, name: str) -> IntArray:
    """A caller's pairs as an array, or an error that names the first bad one."""
    listed = pairs if isinstance(pairs, np.ndarray) else list(() if pairs is None else pairs)
    if len(listed) == 0:
        return no_pairs()
    try:
        array = np.asarray(listed)
    except ValueError:
        raise ValueError(f"{name} must be pairs (a, b), but its entries differ in length") from None
    if array.ndim != 2 or array.shape[1] != 2:
        raise ValueError(f"{name} must be pairs (a, b), but has the shape {array.shape}")
    if array.dtype.kind not in "iuf" or np.any(array != np.floor(array)):
        raise ValueError(f"{name} must hold row numbers, which are whole numbers")
    outside = ((array < 0) | (array >= n_items)).any(axis=1)
    if outside.any():
        a, b = array[outside][0]
        raise ValueError(f"{name} has the pair ({a}, {b}), but items run from 0 to {n_items - 1}")
    return array.astype(np.int64)


def pair_keys(pairs: IntArray, count: int) -> IntArray:
    """One integer for each unordered pair of ``count`` things."""
    first, second = pairs[:, 0].astype(np.int64), pairs[:, 1].astype(np.int64)
    return np.minimum(first, second) * count + np.maximum(first, second)


def canonical_pairs(pairs: IntArray, count: int) -> IntArray:
    """Ordered and without repeats; pairs of a thing with itself are dropped."""
    keys = np.sort(pair_keys(pairs[pairs[:, 0] != pairs[:, 1]], count))
    keys = keys[np.diff(keys, prepend=-1) != 0]
    return np.column_stack(np.divmod(keys, max(count, 1)))


def pair_matrix(pairs: IntArray, count: int) -> sparse.csr_array:
    """The symmetric 0/1 matrix of canonical pairs."""
    rows, columns = np.r_[pairs[:, 0], pairs[:, 1]], np.r_[pairs[:, 1], pairs[:, 0]]
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=(count, count))


def matrix_pairs(matrix: sparse.sparray) -> IntArray:
    """The canonical pairs of a symmetric matrix's non-zero entries."""
    return canonical_pairs(np.column_stack(sparse.triu(matrix, 1).nonzero()), matrix.shape[0])


def membership(labels: IntArray, count: int) -> sparse.csr_array:
    """The 0/1 matrix with a row for each item and a column for each label."""
    n_items = len(labels)
    return sparse.csr_array(
        (np.ones(n_items), labels, np.arange(n_items + 1)), shape=(n_items, count)
    )
