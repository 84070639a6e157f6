"""The solver's innermost loops, written so that they vectorise."""

import numpy as np
from numba import njit

from pairclust.core.types import FloatArray, IntArray

FLOAT_RULES = {"reassoc", "contract", "nsz"}  # Enough to vectorise; delta may be infinite.
# A helper that is not inlined rounds differently when just compiled than when read from the cache.
inlined = njit(forceinline=True, fastmath=FLOAT_RULES, error_model="numpy")


@inlined
def subtract_rows(
    target: FloatArray, matrix: FloatArray, chosen: IntArray, weights: FloatArray
) -> None:
    """Subtract the weighted rows, four at a time to spare the traffic to ``target``."""
    whole = len(chosen) - len(chosen) % 4
    for k in range(0, whole, 4):
        a, b, c, d = chosen[k], chosen[k + 1], chosen[k + 2], chosen[k + 3]
        u, v, w, x = weights[k], weights[k + 1], weights[k + 2], weights[k + 3]
        for j in range(len(target)):
            target[j] -= u * matrix[a, j] + v * matrix[b, j] + w * matrix[c, j] + x * matrix[d, j]
    for k in range(whole, len(chosen)):
        a, u = chosen[k], weights[k]
        for j in range(len(target)):
            target[j] -= u * matrix[a, j]


@inlined
def dot(left: FloatArray, right: FloatArray) -> float:
    total = 0.0
    for j in range(len(left)):
        total += left[j] * right[j]
    return total


@inlined
def l1(values: FloatArray) -> float:
    total = 0.0
    for value in values:
        total += abs(value)
    return total


@inlined
def largest_magnitude(values: FloatArray) -> float:
    """The largest magnitude. Magnitudes sort as their bits do, and integer maxima vectorise."""
    bits, top = values.view(np.int64), 0
    for j in range(len(bits)):
        top = max(top, bits[j] & 0x7FFF_FFFF_FFFF_FFFF)
    return np.int64(top).view(np.float64)
