"""Other solvers of the problem that ``sparse_code`` solves, each in the fastest form we found.

Each takes a sample of whole tracks, and returns its codes (a row an item) and the seconds that
all items would take: the setup once, and the rest in proportion.
"""

import time
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import linalg
from sklearn.linear_model import lars_path_gram, lasso_path

from pairclust.core.types import FloatArray, IntArray

ADMM_GAP = 1e-4
_ADMM_PENALTIES = (3.0, 1.0, 10.0)
_ADMM_CHECK_EVERY = 10
_ADMM_MOST_STEPS = 3000


class Problem(NamedTuple):
    rows: FloatArray
    tracks: IntArray
    lambda_z: float
    lambda_e: float | None

    def objective(self, items: IntArray, codes: FloatArray) -> float:
        """Eq. (5) for these items, with the best E and Z for their codes."""
        residual = self.rows[items] - codes @ self.rows
        knee = np.inf if self.lambda_e is None else self.lambda_e / (2 * self.lambda_z)
        noise = np.clip(residual, -knee, knee)
        outliers = (self.lambda_e or 0.0) * abs(residual - noise).sum()
        return float(abs(codes).sum() + outliers + self.lambda_z * (noise**2).sum())


TrackSolver = Callable[[FloatArray, FloatArray, FloatArray, FloatArray, float], FloatArray]
"""From the dictionary, a track's rows, the Gram, their inner products and the l1 weight."""


def by_track(solve: TrackSolver, problem: Problem, items: IntArray) -> tuple[FloatArray, float]:
    """One Gram matrix serves all tracks: a track's own entries are blanked in place meanwhile."""
    rows, tracks = problem.rows, problem.tracks
    started = time.perf_counter()
    gram = rows @ rows.T
    setup = time.perf_counter() - started
    codes = []
    for track in np.unique(tracks[items]):
        own = np.flatnonzero(tracks == track)
        saved = gram[own].copy()
        gram[own], gram[:, own] = 0.0, 0.0
        gram[own, own] = 1.0
        products = saved.copy()
        products[:, own] = 0.0
        codes.append(solve(rows, rows[own], gram, products, 1 / (2 * problem.lambda_z)))
        gram[own], gram[:, own] = saved, saved.T
    rest = time.perf_counter() - started - setup
    return np.concatenate(codes), setup + rest * len(rows) / len(items)


def sklearn_lars(
    rows: FloatArray, own: FloatArray, gram: FloatArray, products: FloatArray, t: float
) -> FloatArray:
    options = {"n_samples": 1, "alpha_min": t, "method": "lasso", "return_path": False}
    return np.array([lars_path_gram(column, gram, **options)[2] for column in products])


def sklearn_descent(
    rows: FloatArray, own: FloatArray, gram: FloatArray, products: FloatArray, t: float
) -> FloatArray:
    options = {"alphas": [t / rows.shape[1]], "precompute": gram, "check_input": False}
    with warnings.catch_warnings(action="ignore"):  # The table shows how far it got.
        paths = [
            lasso_path(rows.T, face, Xy=column, copy_X=False, **options)
            for face, column in zip(own, products, strict=True)
        ]
    return np.array([path[1][:, 0] for path in paths])


def spams_lars(
    rows: FloatArray, own: FloatArray, gram: FloatArray, products: FloatArray, t: float
) -> FloatArray:
    import spams

    codes = spams.lasso(own.T, Q=gram.T, q=products.T, lambda1=t, mode=2, numThreads=1)
    return codes.toarray().T


def spams_all(problem: Problem) -> Any:
    """All items in one call, as columns; a huge weight bars an item's own track."""
    import spams

    weights = np.where(problem.tracks[:, None] == problem.tracks, 1e6, 1.0).T
    columns, t = problem.rows.T, 1 / (2 * problem.lambda_z)
    return spams.lassoWeighted(columns, columns, weights, lambda1=t, mode=2, numThreads=1)


def admm(problem: Problem, items: IntArray, optimum: float) -> tuple[FloatArray, float]:
    """The quickest of three penalties to get within ``ADMM_GAP``; checks on it are not timed."""
    best = _admm(problem, items, optimum, _ADMM_PENALTIES[0], np.inf)
    for factor in _ADMM_PENALTIES[1:]:
        best = min(best, _admm(problem, items, optimum, factor, best[1]), key=lambda run: run[1])
    return best


def _admm(
    problem: Problem, items: IntArray, optimum: float, factor: float, give_up: float
) -> tuple[FloatArray, float]:
    rows, weight = problem.rows, 2 * problem.lambda_z
    rho = factor * weight
    started = time.perf_counter()
    gram = rows @ rows.T
    inverse = linalg.inv(weight * gram + rho * np.eye(len(rows)), assume_a="pos")
    seconds = time.perf_counter() - started
    barred = problem.tracks[items, None] == problem.tracks
    codes, duals = np.zeros((2, len(items), len(rows)))
    products = gram[items]
    for step in range(1, _ADMM_MOST_STEPS + 1):
        started = time.perf_counter()
        free = (weight * products + rho * (codes - duals)) @ inverse
        codes = np.where(barred, 0.0, _soft(free + duals, 1 / rho))
        duals += free - codes
        if problem.lambda_e is not None:
            errors = _soft(rows[items] - free @ rows, problem.lambda_e / weight)
            products = (rows[items] - errors) @ rows.T
        seconds += (time.perf_counter() - started) * len(rows) / len(items)
        if seconds > give_up or (
            step % _ADMM_CHECK_EVERY == 0
            and problem.objective(items, codes) <= optimum * (1 + ADMM_GAP)
        ):
            break
    return codes, seconds


def _soft(values: FloatArray, threshold: float) -> FloatArray:
    return values - np.clip(values, -threshold, threshold)
