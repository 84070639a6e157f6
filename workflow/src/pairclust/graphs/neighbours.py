"""Exact nearest neighbours, and the graph that joins each item to them."""

from functools import cache
from typing import Any

import numpy as np
from scipy import sparse

from pairclust.core.threads import parallel_map, row_blocks
from pairclust.core.types import FloatArray, IntArray

_BLOCK_ENTRIES = 2**23
_FAR = 1e30
_TIED_BITS = 20
"""Distances that differ only in their last bits, about 2e-10 of them, are tied."""


def neighbour_graph(found: IntArray, weights: Any, n_items: int | None = None) -> sparse.csr_array:
    """A row of ``weights`` for each row of ``found``: the edges in one direction only."""
    starts = np.arange(len(found) + 1) * found.shape[1]
    entries = np.broadcast_to(weights, found.shape).flatten(), found.flatten(), starts
    return sparse.csr_array(entries, shape=(len(found), len(found) if n_items is None else n_items))


def nearest_neighbours(
    X: FloatArray,
    n_neighbors: int,
    queries: FloatArray | None = None,
    *,
    groups: IntArray | None = None,
) -> tuple[IntArray, FloatArray]:
    """For each row, the nearest other rows of ``X`` and their Euclidean distances, nearest first.

    With ``queries``, the rows of ``X`` nearest to each of those. There are fewer columns if ``X``
    has too few rows. With ``groups``, a number from 0 for each row, the rest of a row's group is
    passed over too. Ties follow a fixed shuffle, so that a file sorted by class favours no class.

    Matrix products, with a bound on their rounding error, only make a shortlist. It is ranked by
    differences in double precision.
    """
    points = np.asarray(X, dtype=np.float64)
    asked = points if queries is None else np.asarray(queries, dtype=np.float64)
    owners = np.arange(len(points)) if groups is None else groups
    passed_over = int(np.bincount(owners).max(initial=0)) if queries is None else 0
    count = min(n_neighbors, len(points) - passed_over)
    if count < 1 or len(asked) == 0:
        shape = len(asked), max(count, 0)
        return np.empty(shape, dtype=np.int64), np.empty(shape)
    centre = np.median(points[:: 1 + len(points) // 1000], axis=0)
    extremes = (end(axis=0) for rows in (points, asked) for end in (rows.min, rows.max))
    scale = float(max(abs(extreme - centre).max() for extreme in extremes)) or 1.0
    shuffled = np.random.default_rng(0).permutation(len(points))

    @cache
    def sieve(careful: bool) -> _Sieve:
        items = _few_copies(points, shuffled, count + passed_over) if careful else shuffled
        return _Sieve(points, items, centre, scale, owners, np.float64 if careful else np.float32)

    def search(rows: slice) -> tuple[IntArray, FloatArray]:
        block, barred = (asked[rows] - centre) / scale, owners[rows] if queries is None else None
        for careful in (False, True):
            most = np.inf if careful else len(block) * (4 * count + 32)
            if shortlist := sieve(careful).shortlist(block, barred, count, most):
                break
        assert shortlist
        row, place = shortlist
        item, distances = sieve(careful).items[place], np.empty(len(row))
        for part in row_blocks(len(row), 1 + 2**16 // points.shape[1]):
            steps = (points[item[part]] - asked[rows][row[part]]) / scale
            distances[part] = np.sqrt(np.einsum("ij,ij->i", steps, steps))
        distances[distances < 1e-14 * np.linalg.norm(block, axis=1)[row]] = 0
        ranks = (distances.view(np.int64) + (1 << _TIED_BITS - 1)) >> _TIED_BITS
        firsts = np.searchsorted(row, np.arange(len(block)))
        best = np.lexsort((place, ranks, row))[firsts[:, None] + np.arange(count)]
        return item[best], np.maximum.accumulate(distances[best], axis=1) * scale

    sieve(False)
    blocks = row_blocks(len(asked), int(np.clip(_BLOCK_ENTRIES // len(points), 64, 512)))
    pieces = parallel_map(search, blocks, description="neighbours")
    return np.vstack([piece[0] for piece in pieces]), np.vstack([piece[1] for piece in pieces])


class _Sieve:
    """Lower bounds on squared distances, all from one product: (x, |x|^2, 1) . (-2y, 1, |y|^2)."""

    def __init__(
        self,
        points: FloatArray,
        items: IntArray,
        centre: FloatArray,
        scale: float,
        owners: IntArray,
        precision: Any,
    ) -> None:
        self.items = items
        self._error = 2 * (points.shape[1] + 4) * float(np.finfo(precision).eps)
        self._depth = int(np.clip(len(items) // 256, 1, 32))
        padded = len(items) + -len(items) % self._depth
        self._factors = np.zeros((padded, points.shape[1] + 2), dtype=precision)
        self._factors[len(items) :, -1] = _FAR
        for part in row_blocks(len(items), 4096):
            rows = (points[items[part]] - centre) / scale
            squares = (1 - self._error) * np.einsum("ij,ij->i", rows, rows)
            self._factors[part] = np.column_stack([-2 * rows, np.ones(len(rows)), squares])
        self._members = neighbour_graph(owners[items, None], True, owners.max() + 1).T.tocsr()

    def shortlist(
        self, block: FloatArray, barred: IntArray | None, count: int, most: float
    ) -> tuple[IntArray, IntArray] | None:
        """The rows and places in ``items`` of all pairs that may be nearest, unless too many."""
        squares = np.einsum("ij,ij->i", block, block)
        factors = np.column_stack([block, (1 - self._error) * squares, np.ones(len(block))])
        bounds = factors.astype(self._factors.dtype) @ self._factors.T
        if barred is not None:
            bounds[self._members[barred].nonzero()] = _FAR
        stacks = bounds.reshape(len(block), self._depth, -1)
        least = stacks.min(axis=1)  # Selecting among the stacks' minima is many times quicker.
        reach = np.full(len(block), _FAR)
        if count <= least.shape[1]:
            reach[:] = np.partition(least, count - 1)[:, count - 1]
        # A bound is short by at most 2 error (|x|^2 + |y|^2), and |y|^2 <= 2 |x|^2 + 2 d^2.
        reach += 6 * self._error * squares + 1e6 * float(np.finfo(bounds.dtype).tiny)
        reach = np.minimum(reach * (1 + 8 * self._error + 1e-9), _FAR / 2)
        row, column = np.nonzero(least <= reach[:, None])
        if len(row) > most:
            return None
        hit, level = np.nonzero(stacks[row, :, column] <= reach[row, None])
        return row[hit], level * least.shape[1] + column[hit]


def _few_copies(points: FloatArray, items: IntArray, most: int) -> IntArray:
    """Without the copies of a row after its first ``most``, which could never be chosen."""
    rows = np.ascontiguousarray(points[items]).view(f"V{8 * points.shape[1]}").ravel()
    order = np.argsort(rows, kind="stable")
    surplus = order[most:][rows[order[most:]] == rows[order[:-most]]]
    return np.delete(items, surplus)
