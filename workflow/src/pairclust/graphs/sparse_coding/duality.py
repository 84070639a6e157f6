"""The dual point z of a code, and the gap that certifies it."""

import numpy as np

from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.sparse_coding.loops import dot, inlined, l1, largest_magnitude, subtract_rows


@inlined
def split_residual(residual: FloatArray, delta: float) -> tuple[IntArray, FloatArray, float]:
    """Where e is not zero, z, and |e|_1."""
    clipped, outliers = residual.copy(), np.empty(len(residual), np.int64)
    count, excess = 0, 0.0
    for p in range(len(residual)):
        if abs(residual[p]) > delta:
            clipped[p] = delta if residual[p] > 0 else -delta
            excess += abs(residual[p]) - delta
            outliers[count] = p
            count += 1
    return outliers[:count], clipped, excess


@inlined
def fill_pulls(
    columns: FloatArray,
    gram: FloatArray,
    item: int,
    support: IntArray,
    code: FloatArray,
    outliers: IntArray,
    residual: FloatArray,
    clipped: FloatArray,
    pull: FloatArray,
) -> None:
    """Every item's inner product with z = x - a X - e."""
    for j in range(len(pull)):
        pull[j] = gram[item, j]
    subtract_rows(pull, gram, support, code)
    subtract_rows(pull, columns, outliers, residual[outliers] - clipped[outliers])


@inlined
def recompute_doubtful(
    rows: FloatArray, z: FloatArray, support: IntArray, t: float, doubt: float, pull: FloatArray
) -> None:
    """Exact values for the support, and wherever rounding could have crossed t."""
    for j in range(len(pull)):
        if abs(abs(pull[j]) - t) <= doubt:
            pull[j] = dot(rows[j], z)
    for j in support:
        pull[j] = dot(rows[j], z)


@inlined
def relative_gap(
    support: IntArray,
    code: FloatArray,
    pull: FloatArray,
    doubt: float,
    squares: float,
    linear_loss: float,
    t: float,
) -> float:
    """The duality gap at z, shrunk until it is dual feasible, over the objective."""
    largest = max(t, largest_magnitude(pull))
    shrink = t / (largest + doubt if largest > t + doubt else largest)
    penalty = t * l1(code)
    gap = penalty + (1 - shrink) ** 2 * squares / 2 + (1 - shrink) * linear_loss
    for k in range(len(support)):
        gap -= shrink * code[k] * pull[support[k]]
    return gap / (penalty + squares / 2 + linear_loss) if gap > 0 else 0.0
