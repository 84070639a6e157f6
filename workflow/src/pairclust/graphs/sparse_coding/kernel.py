"""The compiled solver of Cao's eq. (5), one item at a time.

Minimising out e and z and dividing by 2 lambda_z leaves ``t |a|_1 + sum huber(x - a X)``, where
the loss turns linear at ``delta``. Each round measures the duality gap over all items, then takes
a proximal Newton step on a working set, whose quadratic model an active-set method solves exactly.

The functions share one file because Numba's cache does not notice edits in another.
"""

import numpy as np
from numba import njit

from pairclust.core.types import FloatArray, IntArray

_FLOAT_RULES = {"reassoc", "contract", "nsz"}  # Enough to vectorise; delta may be infinite.
# A helper that is not inlined rounds differently when just compiled than when read from the cache.
_compiled = njit(
    cache=True, nogil=True, forceinline=True, fastmath=_FLOAT_RULES, error_model="numpy"
)

_MAX_ROUNDS = 2000
_NEW_CANDIDATES = 96


@_compiled
def code_items(
    rows: FloatArray,
    columns: FloatArray,
    gram: FloatArray,
    precision: float,
    first: int,
    barred_starts: IntArray,
    barred: IntArray,
    t: float,
    delta: float,
    tolerance: float,
) -> tuple[IntArray, IntArray, FloatArray, FloatArray]:
    """Code the items from ``first`` on; ``barred`` lists, as CSR, who may not code each.

    ``gram`` and ``columns`` (the transpose of ``rows``) are rounded to ``precision``. Returns the
    number of coefficients an item, their indices and values, and each relative duality gap.
    """
    count = len(barred_starts) - 1
    sizes, gaps = np.zeros(count, np.int64), np.zeros(count)
    indices, values = np.empty(64 * count, np.int64), np.empty(64 * count)
    longest = 0.0
    for j in range(len(gram)):
        longest = max(longest, np.sqrt(gram[j, j]))
    used = 0
    for place in range(count):
        own = barred[barred_starts[place] : barred_starts[place + 1]]
        support, code, gaps[place] = _code_item(
            rows, columns, gram, precision, longest, first + place, own, t, delta, tolerance
        )
        sizes[place] = len(support)
        while used + len(support) > len(indices):
            indices, values = np.concatenate((indices, indices)), np.concatenate((values, values))
        for k in range(len(support)):
            indices[used], values[used] = support[k], code[k]
            used += 1
    return sizes, indices[:used], values[:used], gaps


@_compiled
def _code_item(
    rows: FloatArray,
    columns: FloatArray,
    gram: FloatArray,
    precision: float,
    longest: float,
    item: int,
    barred: IntArray,
    t: float,
    delta: float,
    tolerance: float,
) -> tuple[IntArray, FloatArray, float]:
    support, code = np.empty(0, np.int64), np.empty(0)
    pull = np.empty(len(gram))
    rounded = precision > 1e-12
    needs_residual = rounded or delta < np.inf
    residual = rows[item].copy() if needs_residual else np.empty(0)
    working, damping, goal = support, 0.0, np.inf
    for round_ in range(_MAX_ROUNDS):
        knee = delta if round_ else np.inf  # The plain lasso is a far better start than zero.
        outliers, clipped, excess = _clip(residual, knee)
        linear_loss = knee * excess if excess else 0.0
        squares, gap = _dot(clipped, clipped), 0.0
        # With many outliers a pass over all items is dear, so the working set is settled first.
        if len(outliers) * len(pull) > 2 * len(working) * len(residual):
            pull[:] = 0.0
            for j in working:
                pull[j] = _dot(rows[j], clipped)
            gap = _relative_gap(support, code, pull, 0.0, squares, linear_loss, t)
        if gap <= goal:
            _pulls(columns, gram, item, support, code, outliers, residual, clipped, pull)
            doubt = 0.0
            if rounded:
                doubt = 2 * precision * longest * (longest * (1 + _l1(code)) + excess)
                _recompute_doubtful(rows, clipped, support, t, doubt, pull)
            pull[item] = 0.0
            for j in barred:
                pull[j] = 0.0
            if not needs_residual:
                squares = gram[item, item]
                for k in range(len(support)):
                    squares -= code[k] * (gram[item, support[k]] + pull[support[k]])
            gap = _relative_gap(support, code, pull, doubt, squares, linear_loss, t)
            if gap <= tolerance:
                break
            goal = max(tolerance, gap**2 / 4)
        working = _working_set(support, pull, t)
        start, slope = np.zeros(len(working)), pull[working]
        for k in range(len(support)):
            start[k] = code[k]
        relief = _relief(rows, working, outliers, residual, damping * knee if excess else 0.0)
        found = _solve_model(gram, working, relief, slope, start, t, 16 * precision)
        if needs_residual:
            stride = _advance(rows, working, start, found, residual, t, knee)
            damping = damping / 10 if stride == 1 else min(1.0, max(1e-4, 10 * damping))
        kept = np.flatnonzero(found)
        support, code = working[kept], found[kept]
    return support, code, gap


@_compiled
def _clip(residual: FloatArray, delta: float) -> tuple[IntArray, FloatArray, float]:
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


@_compiled
def _pulls(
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
    _subtract_rows(pull, gram, support, code)
    _subtract_rows(pull, columns, outliers, residual[outliers] - clipped[outliers])


@_compiled
def _recompute_doubtful(
    rows: FloatArray, z: FloatArray, support: IntArray, t: float, doubt: float, pull: FloatArray
) -> None:
    """Exact values for the support, and wherever rounding could have crossed t."""
    for j in range(len(pull)):
        if abs(abs(pull[j]) - t) <= doubt:
            pull[j] = _dot(rows[j], z)
    for j in support:
        pull[j] = _dot(rows[j], z)


@_compiled
def _relief(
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


@_compiled
def _relative_gap(
    support: IntArray,
    code: FloatArray,
    pull: FloatArray,
    doubt: float,
    squares: float,
    linear_loss: float,
    t: float,
) -> float:
    """The duality gap at z, shrunk until it is dual feasible, over the objective."""
    largest = max(t, _largest(pull))
    shrink = t / (largest + doubt if largest > t + doubt else largest)
    penalty = t * _l1(code)
    gap = penalty + (1 - shrink) ** 2 * squares / 2 + (1 - shrink) * linear_loss
    for k in range(len(support)):
        gap -= shrink * code[k] * pull[support[k]]
    return gap / (penalty + squares / 2 + linear_loss) if gap > 0 else 0.0


@_compiled
def _working_set(support: IntArray, pull: FloatArray, t: float) -> IntArray:
    """The support, then about the strongest of the rest."""
    strength = np.abs(pull)
    for j in support:
        strength[j] = 0.0
    wanted, top = max(_NEW_CANDIDATES, len(support)), _largest(strength)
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


@_compiled
def _solve_model(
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
            new[k] = (row[active[k]] - _dot(factor[k, :k], new)) / factor[k, k]
        new[count] = np.sqrt(max(row[entering] - _dot(new[:count], new), floor))
        active[count] = entering
        count += 1
    return code


@_compiled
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
            step[k] = (slope[active[k]] - t * signs[k] - _dot(factor[k, :k], step)) / factor[k, k]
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
        _subtract_rows(slope, hessian, active[:count], step)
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


@_compiled
def _advance(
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
    _subtract_rows(change, rows, working[moved], step[moved])
    before = t * _l1(start) + _huber(residual, change, 0.0, delta)
    stride = 1.0
    while t * _l1(found) + _huber(residual, change, stride, delta) > before * (1 + 1e-13):
        stride = stride / 2 if stride > 1e-12 else 0.0
        for k in range(len(step)):
            found[k] = start[k] + stride * step[k]
    for p in range(len(residual)):
        residual[p] += stride * change[p]
    return stride


@_compiled
def _huber(residual: FloatArray, change: FloatArray, stride: float, delta: float) -> float:
    total = 0.0
    for p in range(len(residual)):
        size = abs(residual[p] + stride * change[p])
        inner = min(size, delta)
        total += inner * (size - inner / 2)
    return total


@_compiled
def _subtract_rows(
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


@_compiled
def _dot(left: FloatArray, right: FloatArray) -> float:
    total = 0.0
    for j in range(len(left)):
        total += left[j] * right[j]
    return total


@_compiled
def _l1(values: FloatArray) -> float:
    total = 0.0
    for value in values:
        total += abs(value)
    return total


@_compiled
def _largest(values: FloatArray) -> float:
    """The largest magnitude. Magnitudes sort as their bits do, and integer maxima vectorise."""
    bits, top = values.view(np.int64), 0
    for j in range(len(bits)):
        top = max(top, bits[j] & 0x7FFF_FFFF_FFFF_FFFF)
    return np.int64(top).view(np.float64)
