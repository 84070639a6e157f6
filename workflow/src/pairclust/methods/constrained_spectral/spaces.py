"""The spaces of a view: several ways to measure distances, among which the model chooses."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from pairclust.core.pca import principal_axes
from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.spectral import unit_rows

MOST_DIMENSIONS = 128
_WILD = 0.01  # The share of a column, at each end, that may be stray codes and typing errors.
_ALIKE = 3  # Columns whose deviations, or densest quarters, are within this factor share a unit.


class Space(NamedTuple):
    """A map from the rows of one view to coordinates with Euclidean distances."""

    view: int
    columns: IntArray
    bounds: FloatArray | None = None  # Where each column is clipped. A sparse view has none.
    origin: FloatArray | float = 0.0
    factors: FloatArray | float = 1.0
    axes: FloatArray | None = None
    lift: float | None = None  # For angles: one more coordinate, which keeps short rows apart.

    def __call__(self, views: list[Any], items: IntArray | slice) -> FloatArray:
        rows = views[self.view][items][:, self.columns]
        if self.bounds is None:
            rows = rows / abs(rows.data).max(initial=1e-300)
            rows = sparse.diags_array(((rows * rows).sum(axis=1) + 1e-300) ** -0.5) @ rows
        else:
            rows = (rows.clip(*self.bounds) - self.origin) * self.factors
        rows = rows if self.axes is None else rows @ self.axes
        return rows if self.lift is None else unit_rows(np.c_[rows, np.full(len(rows), self.lift)])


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
    spaces = []
    for number, view in enumerate(views):
        if sparse.issparse(view):
            plain = [Space(number, np.unique(view.indices))] * (view.nnz > 0)
        else:
            plain = _scaled(view, view[fitted], number, rescale)
        for space in plain:
            if space.bounds is None or len(space.columns) > MOST_DIMENSIONS:
                axes = principal_axes(space(views, fitted), MOST_DIMENSIONS, rough=True)[1]
                space = space._replace(axes=axes, lift=1e-6 if space.bounds is None else None)
            spaces.append(space)
        if plain and rescale:  # Whitened angles, for classes that lie in subspaces.
            rows = (space := plain[-1]._replace(origin=0.0))(views, fitted)
            values, axes = principal_axes(rows, MOST_DIMENSIONS, rough=True)
            axes /= np.hypot(values, values[min(len(values) // 2, rows.shape[0] // 5)])
            spaces.append(space._replace(axes=axes, lift=rows.shape[0] ** -0.5))
    return spaces


def _scaled(X: FloatArray, some: FloatArray, view: int, rescale: bool) -> list[Space]:
    """The columns in their own units if those are alike, by deviation and by range."""
    least, most = X.min(axis=0), X.max(axis=0)
    if not len(columns := np.flatnonzero(most - least > 1e-13 * np.maximum(-least, most))):
        return []
    ordered, wild = np.sort(some[:, columns], axis=0), int(_WILD * len(some) + 0.8)
    low, high = ordered[wild], ordered[-1 - wild]
    low, high = np.where(high > low, [low, high], [least[columns], most[columns]])
    ranges, quarter = high - low, max(len(some) // 4, 1)
    bounds = np.array([low - 1.5 * ranges, high + 1.5 * ranges])
    ordered = (ordered.clip(*bounds) - low) / ranges
    spreads, gaps = np.maximum(ordered.std(axis=0), 1 / len(X)) * ranges, np.diff(ordered, axis=0)
    # A step between categories or years says less than a gap of that size between measurements.
    steps = np.where(gaps > 0, gaps, 1).min(axis=0, initial=1) * ranges
    units = np.array([np.maximum(spreads, 2 * steps), np.maximum(ranges, 3 * steps)])
    densest = (ordered[quarter:] - ordered[:-quarter]).min(axis=0, initial=1) * ranges + steps
    lower, upper = np.quantile([spreads, densest], [0.25, 0.75], axis=1, method="nearest")
    if not rescale:
        units = np.full((1, len(columns)), spreads.max())
    elif (upper < _ALIKE * lower).any():
        units = np.r_[[np.maximum(spreads / _ALIKE, np.median(spreads))], units]
    shapes, origin = unit_rows(spreads / units), low + ordered.mean(axis=0) * ranges
    repeats = np.tril(shapes @ shapes.T > 0.97, -1).any(axis=1)
    return [Space(view, columns, bounds, origin, 1 / unit) for unit in units[~repeats]]
