"""Cao's eq. (5) handed to cvxpy as it is printed: the reference for the fast solver."""

import numpy as np
from scipy import sparse

from pairclust.core.progress import progress
from pairclust.graphs.sparse_coding.dictionary import Dictionary

_NEGLIGIBLE = 1e-8


def reference_codes(
    dictionary: Dictionary, lambda_z: float, lambda_e: float | None
) -> sparse.csc_array:
    import cvxpy as cp  # A second of start-up that the fast solver does without.

    rows = dictionary.rows
    codes = np.zeros((len(rows), len(rows)))
    for item in progress(range(len(rows)), "sparse coding (cvxpy)"):
        others = np.flatnonzero(dictionary.allowed(slice(item, item + 1)))
        if len(others) == 0:
            continue
        a, e, z = (cp.Variable(size) for size in (len(others), rows.shape[1], rows.shape[1]))
        cost, fit = cp.norm1(a) + lambda_z * cp.sum_squares(z), rows[others].T @ a + z
        if lambda_e is not None:
            cost, fit = cost + lambda_e * cp.norm1(e), fit + e
        problem = cp.Problem(cp.Minimize(cost), [fit == rows[item]])
        problem.solve(solver=cp.CLARABEL, tol_gap_abs=1e-10, tol_gap_rel=1e-10, max_threads=1)
        if a.value is None:
            raise ValueError(f"cvxpy could not code item {item}: {problem.status}")
        codes[others, item] = a.value
    # An interior-point method leaves dust where the optimum is zero.
    return sparse.csc_array(np.where(abs(codes) > _NEGLIGIBLE, codes, 0.0))
