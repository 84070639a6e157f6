"""Where a proximal Newton step looks, the curvature that it assumes, and how far it goes."""

import numpy as np

from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.sparse_coding.loops import inlined, l1, largest_magnitude, subtract_rows


@inlined
def working_set(support: IntArray, pull: FloatArray, t: float, wanted: int) -> IntArray:
    """The support, then about the ``wanted`` strongest of the rest."""
    strength = np.abs(pull)
    for j in support:
        strength[j] = 0.0
    top = largest_magnitude(strength)
    least = max(0.7 * t, t - 3 * max(top - t, 0.01 * t))  # Fewer as the violations die down.
    low, high, cut = least, top, least
    for _ in range(12):  # Bisection for a cut that leaves between half of them and all.
        above = 0
        for j in range(len(strength)):
            above += strength[j] > cut
        if above > wanted:
            low = cut
        elif 2 * above >= wanted or cut == least:
            break
        else:
            high = cut
        cut = (low + high) / 2
    working = np.empty(len(support) + wanted + 1, np.int64)
    size = len(support)
    for k in range(size):
        working[k] = support[k]
    for j in range(len(strength)):
        if strength[j] > cut and size < len(working) - (strength[j] < top):
            working[size] = j
            size += 1
    return working[:size]


@inlined
def lost_curvature(
    rows: FloatArray, working: IntArray, outliers: IntArray, residual: FloatArray, kept: float
) -> FloatArray:
    """The curvature that outliers lose, as a matrix on the working set.

    Each keeps ``kept / |residual|``, which at ``kept = delta`` bounds the loss from above.
    """
    if len(outliers) == 0:
        return np.empty((0, 0))
    part, weights = np.empty((len(working), len(outliers))), np.empty(len(outliers))
    for p in range(len(outliers)):
        weights[p] = np.sqrt(1 - kept / abs(residual[outliers[p]]))
    for k in range(len(working)):
        for p in range(len(outliers)):
            part[k, p] = weights[p] * rows[working[k], outliers[p]]
    return part @ part.T


@inlined
def advance(
    rows: FloatArray,
    working: IntArray,
    start: FloatArray,
    found: FloatArray,
    residual: FloatArray,
    t: float,
    delta: float,
) -> float:
    """Pull ``found`` back towards ``start`` until the true objective falls; update the residual."""
    step = found - start
    moved = np.flatnonzero(step)
    change = np.zeros(len(residual))
    subtract_rows(change, rows, working[moved], step[moved])
    before = t * l1(start) + _huber(residual, change, 0.0, delta)
    stride = 1.0
    while t * l1(found) + _huber(residual, change, stride, delta) > before * (1 + 1e-13):
        stride = stride / 2 if stride > 1e-12 else 0.0
        for k in range(len(step)):
            found[k] = start[k] + stride * step[k]
    for p in range(len(residual)):
        residual[p] += stride * change[p]
    return stride


@inlined
def _huber(residual: FloatArray, change: FloatArray, stride: float, delta: float) -> float:
    total = 0.0
    for p in range(len(residual)):
        size = abs(residual[p] + stride * change[p])
        inner = min(size, delta)
        total += inner * (size - inner / 2)
    return total
