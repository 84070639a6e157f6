"""Principal components through the smaller Gram matrix."""

import numpy as np
from scipy import linalg

from pairclust.core.types import FloatArray

_RANK_TOLERANCE = 1e-11


def principal_components(rows: FloatArray, dimensions: int) -> FloatArray:
    """Coordinates on the leading right singular vectors, at most as many as the rank.

    The caller subtracts the mean.
    """
    few_rows = rows.shape[0] <= rows.shape[1]
    gram = rows @ rows.T if few_rows else rows.T @ rows
    values, vectors = linalg.eigh(gram, driver="evd", overwrite_a=True, check_finite=False)
    rank = np.count_nonzero(values > _RANK_TOLERANCE * values[-1])
    kept = np.arange(len(values))[::-1][: max(1, min(dimensions, int(rank)))]
    if few_rows:
        return np.ascontiguousarray(vectors[:, kept] * np.sqrt(abs(values[kept])))
    return rows @ vectors[:, kept]
