"""The ways in which distances within a view are measured. The pairs later say which to trust."""

from dataclasses import dataclass, replace

import numpy as np
from sklearn.utils.extmath import randomized_svd

from pairclust.core.threads import row_blocks
from pairclust.core.types import FloatArray
from pairclust.graphs.spectral import unit_rows

_WIDE = 20
_SHARED_UNIT_COLUMNS = 8
_MOST_DIMENSIONS = 128
_FITTED_ROWS = 5000
_BLOCK_ROWS = 4096


@dataclass(frozen=True)
class Space:
    """A map from the rows of one view to coordinates with Euclidean distances."""

    name: str
    view: int
    origin: FloatArray
    factors: FloatArray
    """0 for a constant column."""
    axes: FloatArray | None = None
    angular: bool = False

    def __call__(self, views: list[FloatArray]) -> FloatArray:
        X = views[self.view]
        return np.vstack([self._mapped(X[rows]) for rows in row_blocks(len(X), _BLOCK_ROWS)])

    def _mapped(self, X: FloatArray) -> FloatArray:
        varying = self.factors > 0
        rows = (X[:, varying] - self.origin[varying]) * self.factors[varying]
        if self.axes is not None:
            rows = rows @ self.axes
        if not self.angular:
            return rows
        rows = unit_rows(rows)
        # At the origin, a zero row would be everybody's neighbour: it gets an axis of its own.
        return np.column_stack([rows, ~rows.any(axis=1)])


def spaces_of(X: FloatArray, view: int, rescale: bool) -> list[Space]:
    """None for a constant view."""
    low, high = X.min(axis=0), X.max(axis=0)
    varying = high - low > 1e-13 * np.maximum(abs(low), abs(high))
    if not varying.any():
        return []
    ranges = np.where(varying, high - low, 1.0)
    centre = X.mean(axis=0)
    spreads = np.where(varying, ((X - centre) / ranges).std(axis=0), 1.0) * ranges
    largest = spreads[varying].max()
    wide = varying.sum() > _WIDE
    if not rescale or (wide and _effective_count(spreads[varying]) >= _SHARED_UNIT_COLUMNS):
        scalings = {"as given": varying / largest}
    else:
        scalings = {"by range": varying / ranges, "standardised": varying / spreads}
    fitted = X[:: 1 + len(X) // _FITTED_ROWS]
    plain = [Space(name, view, centre, factors) for name, factors in scalings.items()]
    spaces = [_reduced(space, fitted) for space in plain]
    return [*spaces, _whitened(plain[0], fitted)] if wide else spaces


def principal_axes(rows: FloatArray, count: int) -> tuple[FloatArray, FloatArray]:
    """The largest singular values, and their right vectors as columns."""
    if min(rows.shape) > 8 * _MOST_DIMENSIONS:
        _, values, axes = randomized_svd(rows, count, n_iter=3, random_state=0)
        return values, axes.T
    tall = len(rows) >= rows.shape[1]
    squares, vectors = np.linalg.eigh(rows.T @ rows if tall else rows @ rows.T)
    kept = np.flatnonzero(squares >= 1e-12 * squares[-1])[::-1][:count]
    values = np.sqrt(np.maximum(squares[kept], np.finfo(float).tiny))
    return values, vectors[:, kept] if tall else rows.T @ vectors[:, kept] / values


def _effective_count(spreads: FloatArray) -> float:
    """About how many columns decide the distances. Mixed units leave only a few."""
    variances = (spreads / spreads.max()) ** 2
    return float(variances.sum() ** 2 / (variances**2).sum())


def _reduced(space: Space, fitted: FloatArray) -> Space:
    if np.count_nonzero(space.factors) <= _MOST_DIMENSIONS:
        return space
    return replace(space, axes=principal_axes(space._mapped(fitted), _MOST_DIMENSIONS)[1])


def _whitened(space: Space, fitted: FloatArray) -> Space:
    """Angles once the strong directions are levelled, for classes that lie in subspaces.

    Inner products here are the coefficients of a ridge regression of each item on the others.
    """
    space = replace(space, name="whitened", origin=np.zeros_like(space.origin))
    values, axes = principal_axes(unit_rows(space._mapped(fitted)), _MOST_DIMENSIONS)
    ridge = values[min(len(values) // 2, len(fitted) // 5)]
    return replace(space, axes=axes / np.hypot(values, ridge), angular=True)
