"""The lasso on a working set, solved exactly by an active-set method."""

import numpy as np

from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.sparse_coding.loops import dot, inlined, subtract_rows

_NEARLY = 0.7


@inlined
def solve_model(
    gram: FloatArray,
    working: IntArray,
    relief: FloatArray,
    slope: FloatArray,
    start: FloatArray,
    t: float,
    ridge: float,
) -> FloatArray:
    """Minimise ``s'Hs/2 - slope's + t |start + s|_1``, where H is the Gram less ``relief``.

    A ridge at the level of rounding keeps the Cholesky factor alive among dependent items.
    """
    size = len(working)
    code = start.copy()
    hessian, factor = np.empty((size, size)), np.empty((size, size))
    active, signs, step = np.empty(size, np.int64), np.empty(size), np.empty(size)
    forward, seen, count = np.empty(size), np.zeros(size, np.bool_), 0
    entering = np.arange(size)
    waiting = int(np.count_nonzero(start))
    for _ in range(20 * size):
        for item in entering[:waiting]:
            row, products = hessian[item], gram[working[item]]
            floor = ridge * products[working[item]]
            if not seen[item]:
                seen[item] = True
                for k in range(size):
                    row[k] = products[working[k]]
                for k in range(len(relief)):
                    row[k] -= relief[item, k]
                row[item] += floor
            new = factor[count]
            for k in range(count):
                new[k] = (row[active[k]] - dot(factor[k, :k], new)) / factor[k, k]
            new[count] = np.sqrt(max(row[item] - dot(new[:count], new), floor))
            active[count], signs[count] = item, np.sign(code[item] or slope[item])
            excess = slope[item] - t * signs[count]
            forward[count] = (excess - dot(new[:count], forward)) / new[count]
            count += 1
        count = _descend(hessian, factor, active, signs, count, code, slope, forward, step)
        waiting = _strongest(slope, code, t, entering)
        if not waiting:
            break
    return code


@inlined
def _strongest(slope: FloatArray, code: FloatArray, t: float, entering: IntArray) -> int:
    """List the unused items whose slopes pass t by about the most, and return their number."""
    top, count = 0.0, 0
    for k in range(len(slope)):
        top = max(top, abs(slope[k]) * (code[k] == 0))
    bar = max(t + _NEARLY * (top - t), t * (1 + 1e-11))
    for k in range(len(slope)):
        entering[count] = k
        count += abs(slope[k]) > bar and code[k] == 0
    return count


@inlined
def _descend(
    hessian: FloatArray,
    factor: FloatArray,
    active: IntArray,
    signs: FloatArray,
    count: int,
    code: FloatArray,
    slope: FloatArray,
    forward: FloatArray,
    step: FloatArray,
) -> int:
    """Go to the minimum for these signs, dropping each item that reaches zero on the way.

    ``forward`` is kept as the solution of ``factor y = slope - t signs``: half of the Newton step.
    """
    while count:
        for k in range(count):
            step[k] = forward[k]
        for k in range(count - 1, -1, -1):
            solved = step[k] / factor[k, k]
            for j in range(k):
                step[j] -= solved * factor[k, j]
            step[k] = solved
        stride, leaving = 1.0, -1
        for k in range(count):
            if step[k] * signs[k] < 0 and abs(code[active[k]]) <= stride * abs(step[k]):
                stride, leaving = abs(code[active[k]] / step[k]), k
        if stride:
            for k in range(count):
                step[k] *= stride
                forward[k] *= 1 - stride
                code[active[k]] += step[k]
            subtract_rows(slope, hessian, active[:count], step)
        if leaving < 0:
            break
        code[active[leaving]] = 0.0
        count -= 1
        for k in range(leaving, count):
            active[k], signs[k] = active[k + 1], signs[k + 1]
            for j in range(k + 2):
                factor[k, j] = factor[k + 1, j]
        for k in range(leaving, count):  # Givens rotations make the factor triangular again.
            length = np.sqrt(factor[k, k] ** 2 + factor[k, k + 1] ** 2)
            cos, sin = factor[k, k] / length, factor[k, k + 1] / length
            left, right = forward[k], forward[k + 1]
            forward[k], forward[k + 1] = cos * left + sin * right, cos * right - sin * left
            for j in range(k, count):
                left, right = factor[j, k], factor[j, k + 1]
                factor[j, k], factor[j, k + 1] = cos * left + sin * right, cos * right - sin * left
    return count
