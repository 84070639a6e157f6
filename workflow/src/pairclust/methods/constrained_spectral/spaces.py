"""The ways in which distances within a view are measured. The pairs later say which to trust."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from pairclust.core.pca import principal_axes
from pairclust.core.threads import row_blocks
from pairclust.core.types import FloatArray
from pairclust.graphs.spectral import unit_rows

_WIDE = 20
_SHARED_UNIT_COLUMNS = 8
MOST_DIMENSIONS = 128
_FITTED_ROWS = 5000
_BLOCK_ROWS = 4096


@dataclass(frozen=True)
class Space:
    """A map from the rows of one view to coordinates with Euclidean distances."""

    name: str
    view: int
    origin: FloatArray
    factors: FloatArray
    """0 for a constant column; none for a sparse view, whose columns stay as they are."""
    axes: FloatArray | None = None
    angular: bool = False

    def __call__(self, views: list[Any]) -> FloatArray:
        X = views[self.view]
        return np.vstack([self._mapped(X[rows]) for rows in row_blocks(X.shape[0], _BLOCK_ROWS)])

    def _mapped(self, X: Any) -> FloatArray:
        rows, varying = X, self.factors > 0
        if len(varying):
            X = X.toarray() if sparse.issparse(X) else X
            rows = (X.compress(varying, axis=1) - self.origin[varying]) * self.factors[varying]
        if self.axes is not None:
            rows = rows @ self.axes
        if not self.angular:
            return rows
        rows = unit_rows(rows)
        # At the origin, a zero row would be everybody's neighbour: it gets an axis of its own.
        return np.column_stack([rows, ~rows.any(axis=1)])


def spaces_of(X: Any, view: int, rescale: bool) -> list[Space]:
    """None for a constant view."""
    if sparse.issparse(X):
        return _topics(X, view)
    low, high = X.min(axis=0), X.max(axis=0)
    varying = high - low > 1e-13 * np.maximum(abs(low), abs(high))
    if not varying.any():
        return []
    ranges = np.where(varying, high - low, 1.0)
    centre = X.mean(axis=0)
    spreads = np.where(varying, ((X - centre) / ranges).std(axis=0), 1.0) * ranges
    largest = spreads[varying].max()
    wide = varying.sum() > _WIDE
    fitted = X[:: 1 + len(X) // _FITTED_ROWS]
    if not rescale or (wide and _effective_count(spreads[varying]) >= _SHARED_UNIT_COLUMNS):
        scalings = {"as given": varying / largest}
    else:
        scalings = {"by range": varying / ranges, "standardised": varying / spreads}
        if _one_unit(fitted[:, varying], spreads[varying]):
            scalings["as given"] = varying / largest
    plain = [Space(name, view, centre, factors) for name, factors in scalings.items()]
    spaces = [_reduced(space, fitted) for space in plain]
    return [*spaces, _whitened(plain[0], fitted)] if wide else spaces


def _effective_count(spreads: FloatArray) -> float:
    """About how many columns decide the distances. Mixed units leave only a few."""
    variances = (spreads / spreads.max()) ** 2
    return float(variances.sum() ** 2 / (variances**2).sum())


def _one_unit(X: FloatArray, spreads: FloatArray) -> bool:
    """Whether columns are alike where they are densest, and only gaps set their spreads apart."""
    columns, quarter = np.sort(X, axis=0), max(len(X) // 4, 1)
    densest = (columns[quarter:] - columns[:-quarter]).min(axis=0)
    return bool(densest.max() < 3 * densest.min() and spreads.max() > 3 * spreads.min())


def _reduced(space: Space, fitted: FloatArray) -> Space:
    if np.count_nonzero(space.factors) <= MOST_DIMENSIONS:
        return space
    return replace(
        space, axes=principal_axes(space._mapped(fitted), MOST_DIMENSIONS, rough=True)[1]
    )


def _whitened(space: Space, fitted: FloatArray) -> Space:
    """Angles once the strong directions are levelled, for classes that lie in subspaces.

    Inner products here are the coefficients of a ridge regression of each item on the others.
    """
    space = replace(space, name="whitened", origin=np.zeros_like(space.origin))
    values, axes = principal_axes(unit_rows(space._mapped(fitted)), MOST_DIMENSIONS, rough=True)
    ridge = values[min(len(values) // 2, len(fitted) // 5)]
    return replace(space, axes=axes / np.hypot(values, ridge), angular=True)


def _topics(X: sparse.csr_array, view: int) -> list[Space]:
    """Angles on the leading singular vectors of the unit rows, as is usual for documents."""
    if not X.nnz:
        return []
    X = X / abs(X.data).max()
    lengths = np.sqrt((X * X).sum(axis=1))
    units = sparse.diags_array(1 / np.where(lengths > 0, lengths, 1)) @ X
    axes = principal_axes(units, MOST_DIMENSIONS, rough=True)[1]
    return [Space("topics", view, np.empty(0), np.empty(0), axes, angular=True)]
