"""The spaces of a view: several ways to measure distances, among which the model chooses."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from pairclust.core.pca import principal_axes
from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.spectral import unit_rows
from pairclust.methods.constrained_spectral.tune import T

MOST_DIMENSIONS = 128
_TAIL = 0.01
"""The share of a column, at each end, that may be wild values."""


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
            rows = _unit_length(rows)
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
        return np.hypot.reduce((rows - rows.clip(*self.bounds)) * self.factors, axis=1)


def spaces_of(views: list[Any], rescale: bool, fitted: IntArray) -> list[Space]:
    """Those of every view that varies. Scales and axes come from the rows ``fitted``."""
    some = [view[fitted] for view in views]
    spaces = []
    for number, view in enumerate(views):
        plain = _sparse(view, number) if sparse.issparse(view) else _scaled(view, number, fitted)
        for space in plain[: None if rescale else 1]:
            if space.bounds is None:
                axes = principal_axes(space(some), MOST_DIMENSIONS)[1]
                space = replace(space, axes=axes, lift=1e-6)
            elif len(space.columns) > MOST_DIMENSIONS:
                axes = principal_axes(space(some), MOST_DIMENSIONS, rough=True)[1]
                space = replace(space, axes=axes)
            spaces.append(space)
        if plain and rescale and len(plain[0].columns) > T.wide:
            spaces.append(_whitened(plain[-1], some))
    return spaces


def _sparse(X: sparse.csr_array, view: int) -> list[Space]:
    return [Space(view, np.unique(X.indices))] if X.nnz else []


def _scaled(X: FloatArray, view: int, fitted: IntArray) -> list[Space]:
    """The columns in their own units, by deviation and by range, less any near repeat."""
    least, most = X.min(axis=0), X.max(axis=0)
    columns = np.flatnonzero(most - least > 1e-13 * np.maximum(abs(least), abs(most)))
    if not len(columns):
        return []
    ordered, least, most = np.sort(X[fitted][:, columns], axis=0), least[columns], most[columns]
    wild = int(np.ceil(_TAIL * len(ordered))) * (len(ordered) > 20)
    low, high = ordered[wild], ordered[-1 - wild]
    low, high = np.where(high > low, [low, high], [least, most])
    bounds = np.array([low - (high - low) * T.fence, high + (high - low) * T.fence])
    origin, ranges = (low + high) / 2, high - low
    ordered = (ordered.clip(*bounds) - origin) / ranges
    spreads = np.maximum(ordered.std(axis=0), 1 / len(X)) * ranges
    # A step between categories or years says less than a gap of that size between measurements.
    gaps = np.diff(ordered, axis=0)
    steps = np.where(gaps > 0, gaps, 1).min(axis=0, initial=1) * ranges
    quarter = max(len(ordered) // 4, 1)
    densest = (ordered[quarter:] - ordered[:-quarter]).min(axis=0, initial=1) * ranges / 0.64
    lower, upper = np.quantile(spreads, [0.25, 0.75], method="nearest")
    units = [np.maximum(spreads / T.cap, np.median(spreads))] * int(upper < T.given * lower)
    units += [np.maximum(spreads, T.step * steps)] * T.std
    units += [np.maximum(ranges, T.rstep * steps)] * T.rng
    units += [np.maximum(np.where(densest > steps * 2, np.maximum(densest, spreads / 8), spreads), T.step * steps)] * T.dens
    shapes = unit_rows(spreads / np.array(units))
    new = ~np.tril(shapes @ shapes.T > T.alike, -1).any(axis=1)
    origin = origin + ordered.mean(axis=0) * ranges
    return [Space(view, columns, bounds, origin, 1 / unit) for unit in np.array(units)[new]]


def _whitened(space: Space, views: list[Any]) -> Space:
    """Angles once the strong directions are levelled, for classes that lie in subspaces.

    Inner products here are the coefficients of a ridge regression of each item on the others.
    """
    space = replace(space, origin=0.0)
    rows = space(views)
    values, axes = principal_axes(rows, MOST_DIMENSIONS, rough=True)
    ridge = values[min(len(values) // 2, rows.shape[0] // 5)]
    return replace(space, axes=axes / np.hypot(values, ridge), lift=T.lift * rows.shape[0] ** -0.5)


def _unit_length(X: sparse.csr_array) -> sparse.csr_array:
    X = X / abs(X.data).max(initial=1e-300)
    return sparse.diags_array(1 / np.maximum(np.sqrt((X * X).sum(axis=1)), 1e-150)) @ X
