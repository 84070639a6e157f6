"""Sparse coding with E and no Z, which SSC's authors use for faces (Elhamifar and Vidal 2013)."""

import numpy as np
from scipy import linalg, sparse

from pairclust.core.progress import progress
from pairclust.core.types import FloatArray
from pairclust.graphs.sparse_coding.dictionary import Dictionary

MAX_ITEMS = 5_000
ITERATIONS = 150
"""The authors' cap, which ends most runs: the result is near the optimum, not certified."""

_TOLERANCE = 2e-4


def outlier_codes(
    dictionary: Dictionary, alpha: float, iterations: int = ITERATIONS
) -> sparse.csc_array:
    """ADMM for ``|A|_1 + lambda_e |E|_1`` with ``X' = X'A + E`` and lambda_e = alpha / mu_e.

    E counts as coefficients on the scaled identity. Its block of the linear system is diagonal and
    is eliminated, which leaves one n x n inverse. Row i of each matrix here belongs to item i.
    """
    n_items = len(dictionary.rows)
    if n_items > MAX_ITEMS:
        raise ValueError(
            f"coding without Z holds n x n matrices and takes at most {MAX_ITEMS:,} items, "
            f"not {n_items:,}; give alpha_z, or use ConstrainedSpectral"
        )
    allowed = dictionary.allowed(slice(0, n_items))
    unit = dictionary.mass() / alpha
    peaks = np.maximum(
        (abs(dictionary.gram) * allowed).max(axis=1), unit * abs(dictionary.rows).max(axis=1)
    )
    # Dividing by the root of the smallest peak makes both of ADMM's penalties equal to alpha.
    scale = np.sqrt(peaks[peaks > 0].min()) if peaks.any() else 1.0
    rows, unit = (dictionary.rows / scale).astype(np.float32), float(unit / scale)
    share = 1 / (1 + unit**2)
    system = np.eye(n_items) + share / scale**2 * dictionary.gram
    inverse = linalg.inv(system).astype(np.float32)
    codes, code_duals = np.zeros((2, n_items, n_items), np.float32)
    errors, error_duals, fit_duals = np.zeros((3, *rows.shape), np.float32)
    for _ in progress(range(iterations), "sparse coding"):
        free_errors = errors - error_duals
        target = rows + fit_duals - unit * free_errors
        free_codes = (share * (target @ rows.T) + codes - code_duals) @ inverse
        left = share * (target - free_codes @ rows)
        free_errors += unit * left
        misfit, fit_duals = left - fit_duals, left
        codes, code_duals = _shrunk(free_codes + code_duals, 1 / alpha, allowed)
        errors, error_duals = _shrunk(free_errors + error_duals, 1 / alpha)
        if abs(free_codes - codes).max() < _TOLERANCE > abs(misfit).max():
            break
    return sparse.csc_array(codes.T, dtype=np.float64)


def _shrunk(
    values: FloatArray, threshold: float, allowed: np.ndarray | None = None
) -> tuple[FloatArray, FloatArray]:
    """The soft-thresholded values, and what was taken off them."""
    taken = np.clip(values, -threshold, threshold)
    if allowed is not None:
        taken = np.where(allowed, taken, values)
    return values - taken, taken
