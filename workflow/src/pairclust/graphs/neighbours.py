"""Exact nearest neighbours by blocked matrix products."""

from typing import Any

import numpy as np
from numba import njit

from pairclust.core.threads import parallel_map, row_blocks
from pairclust.core.types import FloatArray, IntArray

_QUERY_ROWS = 512
_TILE_COLUMNS = 1024
_STRIDE = 64
_DOUBLE_PRECISION_ITEMS = 3000


def nearest_neighbours(
    X: FloatArray,
    n_neighbors: int,
    queries: FloatArray | None = None,
    *,
    groups: IntArray | None = None,
) -> tuple[IntArray, FloatArray]:
    """For each row, the nearest other rows of ``X`` and their Euclidean distances, nearest first.

    With ``queries``, the rows of ``X`` nearest to each of those. There are fewer columns if ``X``
    has too few rows. Large sets are ranked in single precision; distances are always double.
    With ``groups``, a number from 0 for each row, the rest of a row's group is passed over too.
    """
    points = np.ascontiguousarray(X, dtype=np.float64)
    asked = points if queries is None else np.ascontiguousarray(queries, dtype=np.float64)
    owners = np.arange(len(points)) if groups is None else groups.astype(np.int64)
    barred = owners if queries is None else np.full(len(asked), -1)
    passed_over = int(np.bincount(owners).max(initial=0)) if queries is None else 0
    count = min(n_neighbors, len(points) - passed_over)
    if count < 1 or len(asked) == 0:
        shape = len(asked), max(count, 0)
        return np.empty(shape, dtype=np.int64), np.empty(shape)
    precision: Any = np.float64 if len(points) <= _DOUBLE_PRECISION_ITEMS else np.float32
    centre = np.median(points[:: 1 + len(points) // 1000], axis=0)
    scale = float(np.maximum(points.max(axis=0) - centre, centre - points.min(axis=0)).max()) or 1.0
    tiles = [
        (tile.start, ((points[tile] - centre) / scale).astype(precision))
        for tile in row_blocks(len(points), _TILE_COLUMNS)
    ]
    half_norms = [np.einsum("ij,ij->i", tile, tile) / 2 for _, tile in tiles]

    def search(rows: slice) -> tuple[IntArray, FloatArray]:
        block = ((asked[rows] - centre) / scale).astype(precision)
        best = np.full((len(block), count), -np.inf, dtype=precision)
        found = np.zeros((len(block), count), dtype=np.int64)
        for (start, tile), halves in zip(tiles, half_norms, strict=True):
            _keep_best(block @ tile.T, halves, start, owners, barred[rows], best, found)
        distances = _distances(asked[rows], points, found, scale)
        order = np.lexsort((found, distances))
        return np.take_along_axis(found, order, 1), np.take_along_axis(distances, order, 1)

    pieces = parallel_map(search, row_blocks(len(asked), _QUERY_ROWS), description="neighbours")
    return np.vstack([piece[0] for piece in pieces]), np.vstack([piece[1] for piece in pieces])


@njit(cache=True, nogil=True)
def _keep_best(
    products: FloatArray,
    halves: FloatArray,
    start: int,
    owners: IntArray,
    barred: IntArray,
    best: FloatArray,
    found: IntArray,
) -> None:
    """Merge a tile into each row's sorted list. The nearest has the largest x.y - |y|^2 / 2."""
    last = best.shape[1] - 1
    for row in range(len(products)):
        for first in range(0, len(halves), _STRIDE):
            values, offsets = products[row, first : first + _STRIDE], halves[first:]
            worst, hits = best[row, last], 0
            for column in range(len(values)):  # Branch-free, so that it is vectorised.
                hits += values[column] - offsets[column] > worst
            if hits == 0:
                continue
            for column in range(len(values)):
                score, item = values[column] - offsets[column], start + first + column
                if score > best[row, last] and owners[item] != barred[row]:
                    place = last
                    while place > 0 and best[row, place - 1] < score:
                        best[row, place] = best[row, place - 1]
                        found[row, place] = found[row, place - 1]
                        place -= 1
                    best[row, place], found[row, place] = score, item


@njit(cache=True, nogil=True, fastmath={"reassoc"})
def _distances(asked: FloatArray, points: FloatArray, found: IntArray, scale: float) -> FloatArray:
    distances, shrink = np.empty(found.shape), 1.0 / scale
    for row in range(len(found)):
        for place in range(found.shape[1]):
            here, there, total = asked[row], points[found[row, place]], 0.0
            for column in range(len(here)):
                total += ((here[column] - there[column]) * shrink) ** 2
            distances[row, place] = np.sqrt(total) * scale
    return distances
