"""The spaces of a view: several ways to measure distances, among which the model chooses."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from pairclust.core.pca import principal_axes
from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.spectral import unit_rows

MOST_DIMENSIONS = 128
_WILD = 0.01
"""The share of a column, at each end, that may be stray codes and typing errors."""
_ALIKE = 3
"""Columns whose deviations, or densest quarters, are within this factor may be in one unit."""


@dataclass(frozen=True)
class Space:
    """A map from the rows of one view to coordinates with Euclidean distances."""

    view: int
    columns: IntArray
    """Those that vary."""
    bounds: FloatArray | None = None
    """Where each column is clipped. A sparse view has none."""
    origin: FloatArray | float = 0.0
    factors: FloatArray | float = 1.0
    axes: FloatArray | None = None
    lift: float | None = None
    """For a space of angles: one more coordinate, so that short rows keep their distances."""

    def __call__(self, views: list[Any]) -> FloatArray:
        rows = views[self.view][:, self.columns]
        if self.bounds is None:
            rows = rows / abs(rows.data).max(initial=1e-300)
            rows = sparse.diags_array(((rows * rows).sum(axis=1) + 1e-300) ** -0.5) @ rows
        else:
            rows = (rows.clip(*self.bounds) - self.origin) * self.factors
        if self.axes is not None:
            rows = rows @ self.axes
        return rows if self.lift is None else unit_rows(np.c_[rows, np.full(len(rows), self.lift)])

    def excess(self, views: list[Any]) -> FloatArray:
        """How far each row lies outside the bounds."""
        rows = views[self.view][:, self.columns]
        if self.bounds is None:
            return np.zeros(rows.shape[0])
        return abs((rows - rows.clip(*self.bounds)) * self.factors).max(axis=1)


def stored(view: Any, as_sparse: bool) -> Any:
    """Dense, or sparse in the one canonical form."""
    if not as_sparse:
        return view.toarray() if sparse.issparse(view) else view
    view = sparse.csr_array(view, copy=True)
    view.sum_duplicates()
    view.eliminate_zeros()
    return view


def spaces_of(views: list[Any], rescale: bool, fitted: IntArray | slice) -> list[Space]:
    """Those of every view that varies. Scales and axes come from the rows ``fitted``."""
    some, spaces = [view[fitted] for view in views], []
    for number, view in enumerate(views):
        if sparse.issparse(view):
            plain = [Space(number, np.unique(view.indices))] * (view.nnz > 0)
        else:
            plain = _scaled(view, some[number], number, rescale)
        for space in plain:
            if space.bounds is None or len(space.columns) > MOST_DIMENSIONS:
                axes = principal_axes(space(some), MOST_DIMENSIONS, rough=True)[1]
                space = replace(space, axes=axes, lift=1e-6 if space.bounds is None else None)
            spaces.append(space)
        if plain and rescale:
            spaces.append(_whitened(plain[-1], some))
    return spaces


def _scaled(X: FloatArray, some: FloatArray, view: int, rescale: bool) -> list[Space]:
    """The columns in their own units if those are alike, by deviation and by range."""
    least, most = X.min(axis=0), X.max(axis=0)
    columns = np.flatnonzero(most - least > 1e-13 * np.maximum(abs(least), abs(most)))
    if not len(columns):
        return []
    ordered, wild = np.sort(some[:, columns], axis=0), int(_WILD * len(some) + 0.8)
    low, high = ordered[wild], ordered[-1 - wild]
    low, high = np.where(high > low, [low, high], [least[columns], most[columns]])
    ranges = high - low
    bounds = np.array([low - 1.5 * ranges, high + 1.5 * ranges])
    ordered = (ordered.clip(*bounds) - low) / ranges
    spreads = np.maximum(ordered.std(axis=0), 1 / len(X)) * ranges
    # A step between categories or years says less than a gap of that size between measurements.
    gaps = np.diff(ordered, axis=0)
    steps = np.where(gaps > 0, gaps, 1).min(axis=0, initial=1) * ranges
    units = np.array([np.maximum(spreads, 2 * steps), np.maximum(ranges, 3 * steps)])
    quarter = max(len(ordered) // 4, 1)
    densest = (ordered[quarter:] - ordered[:-quarter]).min(axis=0, initial=1) * ranges + steps
    lower, upper = np.quantile([spreads, densest], [0.25, 0.75], axis=1, method="nearest")
    if not rescale:
        units = np.full((1, len(columns)), spreads.max())
    elif (upper < _ALIKE * lower).any():
        units = np.r_[[np.maximum(spreads / _ALIKE, np.median(spreads))], units]
    shapes = unit_rows(spreads / units)
    repeats = np.tril(shapes @ shapes.T > 0.97, -1).any(axis=1)
    origin = low + ordered.mean(axis=0) * ranges
    return [Space(view, columns, bounds, origin, 1 / unit) for unit in units[~repeats]]


def _whitened(space: Space, views: list[Any]) -> Space:
    """Angles once the strong directions are levelled, for classes that lie in subspaces.

    Inner products here are the coefficients of a ridge regression of each item on the others.
    """
    space = replace(space, origin=0.0)
    rows = space(views)
    values, axes = principal_axes(rows, MOST_DIMENSIONS, rough=True)
    ridge = values[min(len(values) // 2, rows.shape[0] // 5)]
    return replace(space, axes=axes / np.hypot(values, ridge), lift=rows.shape[0] ** -0.5)
