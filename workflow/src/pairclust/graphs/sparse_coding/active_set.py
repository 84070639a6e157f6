"""The lasso on a working set, solved exactly by an active-set method."""

import numpy as np

from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.sparse_coding.loops import dot, inlined, subtract_rows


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
    seen, count = np.zeros(size, np.bool_), 0
    waiting = int(np.count_nonzero(start))
    for _ in range(20 * size + waiting):
        if count < waiting:
            entering = count
            signs[count] = np.sign(start[count])
        else:
            waiting = 0
            count = _descend(hessian, factor, active, signs, count, code, slope, step, t)
            entering, strongest = -1, t * (1 + 1e-11)
            for k in range(size):
                if abs(slope[k]) > strongest and code[k] == 0:
                    entering, strongest = k, abs(slope[k])
            if entering < 0:
                break
            signs[count] = np.sign(slope[entering])
        row, products = hessian[entering], gram[working[entering]]
        floor = ridge * products[working[entering]]
        if not seen[entering]:
            seen[entering] = True
            for k in range(size):
                row[k] = products[working[k]]
            for k in range(len(relief)):
                row[k] -= relief[entering, k]
            row[entering] += floor
        new = factor[count]
        for k in range(count):
            new[k] = (row[active[k]] - dot(factor[k, :k], new)) / factor[k, k]
        new[count] = np.sqrt(max(row[entering] - dot(new[:count], new), floor))
        active[count] = entering
        count += 1
    return code


@inlined
def _descend(
    hessian: FloatArray,
    factor: FloatArray,
    active: IntArray,
    signs: FloatArray,
    count: int,
    code: FloatArray,
    slope: FloatArray,
    step: FloatArray,
    t: float,
) -> int:
    """Go to the minimum for these signs, dropping each item that reaches zero on the way."""
    while count:
        for k in range(count):
            step[k] = (slope[active[k]] - t * signs[k] - dot(factor[k, :k], step)) / factor[k, k]
        for k in range(count - 1, -1, -1):
            solved = step[k] / factor[k, k]
            for j in range(k):
                step[j] -= solved * factor[k, j]
            step[k] = solved
        stride, leaving = 1.0, -1
        for k in range(count):
            if step[k] * signs[k] < 0 and abs(code[active[k]]) <= stride * abs(step[k]):
                stride, leaving = abs(code[active[k]] / step[k]), k
        for k in range(count):
            step[k] *= stride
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
            for j in range(k, count):
                left, right = factor[j, k], factor[j, k + 1]
                factor[j, k], factor[j, k + 1] = cos * left + sin * right, cos * right - sin * left
    return count
