"""The compiled solver of Cao's eq. (5), one item at a time.

Minimising out e and z and dividing by 2 lambda_z leaves ``t |a|_1 + sum huber(x - a X)``, where
the loss turns linear at ``delta``. Each round measures the duality gap over all items, then takes
a proximal Newton step on a working set, whose quadratic model an active-set method solves exactly.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numba import njit

from pairclust.core.jit import compiled
from pairclust.core.types import FloatArray, IntArray

_FLOAT_RULES = {"reassoc", "contract", "nsz"}  # Enough to vectorise; delta may be infinite.
# A helper that is not inlined rounds differently when just compiled than when read from the cache.
inlined = njit(forceinline=True, fastmath=_FLOAT_RULES, error_model="numpy")
_MAX_ROUNDS = 2000
_NEW_CANDIDATES = 96
_FEW_OUTLIERS = 8
Code = tuple[IntArray, FloatArray, float]
"""The items that code an item, their coefficients, and the relative duality gap."""
_NEARLY = 0.7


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
    """Magnitudes sort as their bits do, and integer maxima vectorise."""
    bits, top = values.view(np.int64), 0
    for j in range(len(bits)):
        top = max(top, bits[j] & 0x7FFF_FFFF_FFFF_FFFF)
    return np.int64(top).view(np.float64)


class Lasso(NamedTuple):
    rows: FloatArray
    columns: FloatArray
    """The transpose of ``rows``. It and ``gram`` are rounded to ``precision``."""
    gram: FloatArray
    precision: float
    longest: float
    """The length of the longest row."""
    t: float
    delta: float
    tolerance: float


@inlined
def _code_item(item: int, barred: IntArray, lasso: Lasso) -> Code:
    rows, columns, gram, precision, longest, t, delta, tolerance = lasso
    support, code = np.empty(0, np.int64), np.empty(0)
    slopes = np.empty(len(gram))
    rounded = precision > 1e-12
    needs_residual = rounded or delta < np.inf
    residual = rows[item].copy() if needs_residual else np.empty(0)
    working, damping, goal = support, 0.0, np.inf
    for round_ in range(_MAX_ROUNDS):
        knee = delta if round_ else np.inf  # The plain lasso is a far better start than zero.
        outliers, clipped, excess = split_residual(residual, knee)
        linear_loss = knee * excess if excess else 0.0
        squares, gap = dot(clipped, clipped), 0.0
        # With many outliers a pass over all items is dear, so the working set is settled first.
        if len(outliers) * len(slopes) > 2 * len(working) * len(residual):
            slopes[:] = 0.0
            for j in working:
                slopes[j] = dot(rows[j], clipped)
            gap = relative_gap(support, code, slopes, 0.0, squares, linear_loss, t)
        if gap <= goal:
            fill_slopes(columns, gram, item, support, code, outliers, residual, clipped, slopes)
            error = 0.0
            if rounded:
                error = 2 * precision * longest * (longest * (1 + l1(code)) + excess)
                recompute_near_t(rows, clipped, support, t, error, slopes)
            slopes[item] = 0.0
            for j in barred:
                slopes[j] = 0.0
            if not needs_residual:
                squares = gram[item, item]
                for k in range(len(support)):
                    squares -= code[k] * (gram[item, support[k]] + slopes[support[k]])
            gap = relative_gap(support, code, slopes, error, squares, linear_loss, t)
            if gap <= tolerance:
                break
            goal = max(tolerance, gap**2 / 4)
        wanted = max(_NEW_CANDIDATES, len(support))
        if len(outliers) > _FEW_OUTLIERS:  # lost_curvature is quadratic in the working set.
            wanted = min(wanted, max(16, int(np.sqrt(len(slopes))), len(support) // 4))
        working = working_set(support, slopes, t, wanted)
        start, slope = np.zeros(len(working)), slopes[working]
        for k in range(len(support)):
            start[k] = code[k]
        share = damping * knee if excess else 0.0
        lost = lost_curvature(rows, working, outliers, residual, share)
        found = solve_model(gram, working, lost, slope, start, t, 16 * precision)
        if needs_residual:
            stride = advance(rows, working, start, found, residual, t, knee)
            damping = damping / 10 if stride == 1 else min(1.0, max(1e-4, 10 * damping))
        kept = np.flatnonzero(found)
        support, code = working[kept], found[kept]
    return support, code, gap


@partial(compiled, fastmath=_FLOAT_RULES, error_model="numpy")
def code_items(lasso: Lasso, first: int, starts: IntArray, barred: IntArray) -> list[Code]:
    """Code the items from ``first`` on; ``barred`` lists, as CSR, who may not code each."""
    return [
        _code_item(first + place, barred[starts[place] : starts[place + 1]], lasso)
        for place in range(len(starts) - 1)
    ]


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
def fill_slopes(
    columns: FloatArray,
    gram: FloatArray,
    item: int,
    support: IntArray,
    code: FloatArray,
    outliers: IntArray,
    residual: FloatArray,
    clipped: FloatArray,
    slopes: FloatArray,
) -> None:
    """Every item's inner product with z = x - a X - e."""
    for j in range(len(slopes)):
        slopes[j] = gram[item, j]
    subtract_rows(slopes, gram, support, code)
    subtract_rows(slopes, columns, outliers, residual[outliers] - clipped[outliers])


@inlined
def recompute_near_t(
    rows: FloatArray, z: FloatArray, support: IntArray, t: float, error: float, slopes: FloatArray
) -> None:
    """Exact values for the support, and wherever rounding could have crossed t."""
    for j in range(len(slopes)):
        if abs(abs(slopes[j]) - t) <= error:
            slopes[j] = dot(rows[j], z)
    for j in support:
        slopes[j] = dot(rows[j], z)


@inlined
def relative_gap(
    support: IntArray,
    code: FloatArray,
    slopes: FloatArray,
    error: float,
    squares: float,
    linear_loss: float,
    t: float,
) -> float:
    """The duality gap at z, shrunk until it is dual feasible, over the objective."""
    largest = max(t, largest_magnitude(slopes))
    shrink = t / (largest + error if largest > t + error else largest)
    penalty = t * l1(code)
    gap = penalty + (1 - shrink) ** 2 * squares / 2 + (1 - shrink) * linear_loss
    for k in range(len(support)):
        gap -= shrink * code[k] * slopes[support[k]]
    return gap / (penalty + squares / 2 + linear_loss) if gap > 0 else 0.0


@inlined
def working_set(support: IntArray, slopes: FloatArray, t: float, wanted: int) -> IntArray:
    """The support, then about the ``wanted`` strongest of the rest."""
    strength = np.abs(slopes)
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


@inlined
def solve_model(
    gram: FloatArray,
    working: IntArray,
    lost: FloatArray,
    slope: FloatArray,
    start: FloatArray,
    t: float,
    ridge: float,
) -> FloatArray:
    """Minimise ``s'Hs/2 - slope's + t |start + s|_1``, where H is the Gram less ``lost``.

    This is the lasso on the working set, solved exactly by an active-set method.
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
                for k in range(len(lost)):
                    row[k] -= lost[item, k]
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
