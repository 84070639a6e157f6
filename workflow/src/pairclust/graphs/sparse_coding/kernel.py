"""The compiled solver of Cao's eq. (5), one item at a time.

Minimising out e and z and dividing by 2 lambda_z leaves ``t |a|_1 + sum huber(x - a X)``, where
the loss turns linear at ``delta``. Each round measures the duality gap over all items, then takes
a proximal Newton step on a working set, whose quadratic model an active-set method solves exactly.
"""

from collections.abc import Callable
from inspect import getsource
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numba import njit

from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.sparse_coding import active_set, duality, loops, newton_step
from pairclust.graphs.sparse_coding.loops import dot, inlined, l1

_MAX_ROUNDS = 2000
_NEW_CANDIDATES = 96
_FEW_OUTLIERS = 8

Code = tuple[IntArray, FloatArray, float]
"""The items that code an item, their coefficients, and the relative duality gap."""


class Problem(NamedTuple):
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
def _code_item(item: int, barred: IntArray, problem: Problem) -> Code:
    rows, columns, gram, precision, longest, t, delta, tolerance = problem
    support, code = np.empty(0, np.int64), np.empty(0)
    pull = np.empty(len(gram))
    rounded = precision > 1e-12
    needs_residual = rounded or delta < np.inf
    residual = rows[item].copy() if needs_residual else np.empty(0)
    working, damping, goal = support, 0.0, np.inf
    for round_ in range(_MAX_ROUNDS):
        knee = delta if round_ else np.inf  # The plain lasso is a far better start than zero.
        outliers, clipped, excess = duality.split_residual(residual, knee)
        linear_loss = knee * excess if excess else 0.0
        squares, gap = dot(clipped, clipped), 0.0
        # With many outliers a pass over all items is dear, so the working set is settled first.
        if len(outliers) * len(pull) > 2 * len(working) * len(residual):
            pull[:] = 0.0
            for j in working:
                pull[j] = dot(rows[j], clipped)
            gap = duality.relative_gap(support, code, pull, 0.0, squares, linear_loss, t)
        if gap <= goal:
            duality.fill_pulls(
                columns, gram, item, support, code, outliers, residual, clipped, pull
            )
            doubt = 0.0
            if rounded:
                doubt = 2 * precision * longest * (longest * (1 + l1(code)) + excess)
                duality.recompute_doubtful(rows, clipped, support, t, doubt, pull)
            pull[item] = 0.0
            for j in barred:
                pull[j] = 0.0
            if not needs_residual:
                squares = gram[item, item]
                for k in range(len(support)):
                    squares -= code[k] * (gram[item, support[k]] + pull[support[k]])
            gap = duality.relative_gap(support, code, pull, doubt, squares, linear_loss, t)
            if gap <= tolerance:
                break
            goal = max(tolerance, gap**2 / 4)
        wanted = max(_NEW_CANDIDATES, len(support))
        if len(outliers) > _FEW_OUTLIERS:  # The relief costs the square of the working set.
            wanted = min(wanted, max(16, int(np.sqrt(len(pull))), len(support) // 4))
        working = newton_step.working_set(support, pull, t, wanted)
        start, slope = np.zeros(len(working)), pull[working]
        for k in range(len(support)):
            start[k] = code[k]
        share = damping * knee if excess else 0.0
        relief = newton_step.lost_curvature(rows, working, outliers, residual, share)
        found = active_set.solve_model(gram, working, relief, slope, start, t, 16 * precision)
        if needs_residual:
            stride = newton_step.advance(rows, working, start, found, residual, t, knee)
            damping = damping / 10 if stride == 1 else min(1.0, max(1e-4, 10 * damping))
        kept = np.flatnonzero(found)
        support, code = working[kept], found[kept]
    return support, code, gap


def _cached_for(checksum: int) -> Callable[..., list[Code]]:
    """Numba's cache misses edits in other files, but is keyed on a closure's values."""

    @njit(cache=True, nogil=True, fastmath=loops.FLOAT_RULES, error_model="numpy")
    def code_items(problem: Problem, first: int, starts: IntArray, barred: IntArray) -> list[Code]:
        """Code the items from ``first`` on; ``barred`` lists, as CSR, who may not code each."""
        _ = checksum
        return [
            _code_item(first + place, barred[starts[place] : starts[place + 1]], problem)
            for place in range(len(starts) - 1)
        ]

    return code_items


_HELPERS = active_set, duality, loops, newton_step
code_items = _cached_for(crc32("".join(map(getsource, _HELPERS)).encode()))
