"""Principal components through the smaller Gram matrix. The caller subtracts the mean."""

from typing import Any

import numpy as np
from scipy import linalg, sparse

from pairclust.core.types import FloatArray

_RANK_TOLERANCE = 1e-11
_ROUGH_FROM = 1024


def principal_axes(rows: Any, count: int, *, rough: bool = False) -> tuple[FloatArray, FloatArray]:
    """The largest singular values and their right vectors as columns: from one up to the rank.

    ``rough`` allows a randomised solver, with a fixed seed, where rows and columns are both many.
    Sparse rows always take it.
    """
    if sparse.issparse(rows) or (rough and min(rows.shape) > max(_ROUGH_FROM, 4 * count)):
        from sklearn.utils.extmath import randomized_svd

        values, axes = randomized_svd(rows, count, n_iter=3, random_state=0)[1:]
        kept = _within_rank(values**2)
        return values[:kept], with_fixed_signs(axes[:kept].T)
    tall = rows.shape[0] > rows.shape[1]
    gram = rows.T @ rows if tall else rows @ rows.T
    squares, vectors = linalg.eigh(gram, driver="evd", overwrite_a=True, check_finite=False)
    kept = min(count, _within_rank(squares[::-1]))
    values = np.sqrt(np.maximum(squares[::-1][:kept], np.finfo(squares.dtype).tiny))
    vectors = np.ascontiguousarray(vectors[:, ::-1][:, :kept])
    return values, with_fixed_signs(vectors if tall else rows.T @ (vectors / values))


def principal_components(rows: Any, dimensions: int, *, rough: bool = False) -> FloatArray:
    """The rows' coordinates on their :func:`principal_axes`."""
    return rows @ principal_axes(rows, dimensions, rough=rough)[1]


def with_fixed_signs(vectors: FloatArray) -> FloatArray:
    """Each column with its entry of largest magnitude positive: the first, if several tie."""
    sizes = abs(vectors)
    leading = (sizes >= (1 - 1e-6) * sizes.max(axis=0)).argmax(axis=0)
    return np.where(vectors[leading, np.arange(len(leading))] < 0, -vectors, vectors)


def _within_rank(falling_squares: FloatArray) -> int:
    return max(1, int(np.count_nonzero(falling_squares > _RANK_TOLERANCE * falling_squares[0])))
