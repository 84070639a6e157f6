"""Experts: classifiers that give each item's log chance of each cluster, from the others' clusters.

None sees the item's own cluster or its bundle's, so the pairs are a fair test of them.
"""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.metrics.pairwise import rbf_kernel

from pairclust.core.pca import principal_axes
from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.neighbours import nearest_neighbours, neighbour_graph
from pairclust.methods.constrained_spectral.pairs import Evidence, normalised
from pairclust.methods.constrained_spectral.spaces import Space

_NEIGHBOURS, _FOLDS, _CURVED_AXES, _MOST_TEACHERS = 12, 8, 16, 600


class Neighbours:
    """The clusters of the nearest items, weighted by distance."""

    def __init__(self, points: FloatArray, bundles: IntArray, count: int) -> None:
        self._points, self._count, self._bundles = points, count, bundles
        edges, self.reach = self.edges()
        self.graph = (edges + edges.T).tocsr()

    def edges(self, points: FloatArray | None = None) -> tuple[sparse.csr_array, FloatArray]:
        """Rows that sum to 1; and the reach: the distance to the third neighbour, past copies."""
        found, far = nearest_neighbours(self._points, self._count, points, groups=self._bundles)
        distinct, beyond = np.where(far > 0, far, far[:, -1:]).min(axis=1), far - far[:, :1]
        reach = np.maximum(far[:, :3].max(axis=1), distinct)[:, None] + 1e-100
        weights = np.exp(-beyond / (beyond.mean(axis=1, keepdims=True) + 1e-6 * reach))
        weights *= np.exp(-((far / reach) ** 2) / 3) + 1e-4  # So four items can be a cluster.
        weights /= weights.sum(axis=1, keepdims=True)
        return neighbour_graph(found, weights, len(self._points)), reach

    def __call__(self, members: FloatArray, points: FloatArray | None = None) -> FloatArray:
        votes = (self.graph if points is None else self.edges(points)[0]) @ members
        return np.log(votes / votes.sum(axis=1, keepdims=True) + 0.05)


class Gaussians:
    """Discriminant analysis, in folds: linear, or quadratic on the leading principal axes."""

    def __init__(self, points: FloatArray, bundles: IntArray, quadratic: bool = False) -> None:
        self._centre, folds = points.mean(axis=0), np.eye(_FOLDS, dtype=int)[bundles % _FOLDS]
        self._axes = principal_axes(points - self._centre, _CURVED_AXES)[1] if quadratic else None
        self._places = folds.argmax(axis=1), (folds.cumsum(axis=0) * folds).max(axis=1)
        self._rows = self._by_fold(self._features(points))
        plain = self._rows[..., : (points if self._axes is None else self._axes).shape[1]]
        # A column of whole steps is known only to a step: Sheppard's variance of rounding.
        self._squares, gaps = plain.mT @ plain, np.diff(np.sort(plain[self._places], 0), axis=0)
        steps = np.where(gaps > 0, gaps, gaps.max(axis=0)).min(axis=0)
        self._ridge = np.diag(steps**2 / 12 + 1e-6 * np.mean(plain**2) + 1e-100)

    def __call__(self, members: FloatArray, points: FloatArray | None = None) -> FloatArray:
        parts, width = self._by_fold(members), len(self._ridge)
        sizes, sums, squares = (
            moment.sum(axis=0) - moment if points is None else moment.sum(axis=0)[None]
            for moment in (parts.sum(1)[..., None] + 1e-9, parts.mT @ self._rows, self._squares)
        )
        means, count = sums[..., :width] / sizes, sizes.sum(axis=1, keepdims=True)
        scatter = squares - means.mT @ sums[..., :width]
        # One item a dimension shrinks the pooled covariance to a sphere, and two each own to that.
        sphere = np.maximum(np.linalg.trace(scatter), 0)[:, None, None] / count * np.eye(width)
        pooled, offsets = (scatter + sphere) / (count + width) + self._ridge, np.log(sizes + 1e-3)
        if self._axes is None:
            slopes = np.linalg.solve(pooled, means.mT).mT
        else:
            own = (sums[..., width:] - sizes * _products(means)).reshape(*means.shape, width)
            own = np.linalg.inv(
                (own + 2 * width * pooled[:, None]) / (sizes[..., None] + 2 * width)
            )
            offsets += np.linalg.slogdet(own)[1][..., None] / 2
            slopes = np.c_[(own @ means[..., None])[..., 0], -own.reshape(*own.shape[:2], -1) / 2]
        offsets -= (means * slopes[..., :width]).sum(axis=2, keepdims=True) / 2
        scores = (self._rows if points is None else self._features(points)) @ slopes.mT + offsets.mT
        return np.log(normalised(scores[self._places if points is None else 0])[0] + 1e-4)

    def _features(self, points: FloatArray) -> FloatArray:
        rows = points - self._centre if self._axes is None else (points - self._centre) @ self._axes
        return rows if self._axes is None else np.c_[rows, _products(rows)]

    def _by_fold(self, rows: FloatArray) -> FloatArray:
        padded = np.zeros((_FOLDS, self._places[1].max() + 1, rows.shape[1]))
        padded[self._places] = rows
        return padded


def _products(rows: FloatArray) -> FloatArray:
    return (rows[..., None] * rows[..., None, :]).reshape(*rows.shape[:-1], -1)


class KernelRidge:
    """Regression on the linked items alone, for classes that are no clusters."""

    def __init__(self, points: FloatArray, bundles: IntArray, teachers: IntArray) -> None:
        gamma, eye = 0.5 / (points.var(axis=0).sum() + 1e-100), np.eye(len(teachers))
        self._teachers, self._kernel = teachers, (points[teachers], gamma)
        kernel = 1 + rbf_kernel(points, *self._kernel)
        self._inverse = inverse = np.linalg.inv(kernel[teachers] + 0.05 * eye)
        self._hat, together = kernel @ inverse, bundles[teachers, None] == bundles[teachers]
        self._hat[teachers] = eye - np.linalg.solve(inverse * together, inverse)  # Each left out.

    def __call__(self, members: FloatArray, points: FloatArray | None = None) -> FloatArray:
        taught = members[self._teachers]
        rows = self._hat if points is None else 1 + rbf_kernel(points, *self._kernel)
        scores = rows @ (taught if points is None else self._inverse @ taught)
        # It knows nothing of a cluster without a teacher, so it lets that equal its favourite.
        return 8 * (scores - scores.max(axis=1, keepdims=True)) * (taught.max(axis=0) > 0.5)


class Experts:
    """``each`` has the experts on one set of items, with the numbers of their spaces."""

    def __init__(
        self, spaces: list[Space], views: Any, rows: Any, pairs: Evidence, k: Any, near: Any = None
    ) -> None:
        k = k or max(len(pairs.anchors), 5)
        self.spaces, self.points = spaces, [space(views, rows) for space in spaces]
        self.bundles = bundles = pairs.bundles(k)
        self.tracks = pairs.bundles(k, listed=False)
        # Fewer neighbours if clusters are small, so that most can lie in the item's own.
        near = near or int(np.clip(0.8 * len(bundles) / k, 3, _NEIGHBOURS))
        self.neighbours = [Neighbours(points, bundles, near) for points in self.points]
        self.each: list[tuple[int, Any]] = [*enumerate(self.neighbours)]
        self.each += enumerate(Gaussians(points, bundles) for points in self.points)
        firsts = np.unique([space.view for space in spaces], return_index=True)[1]
        self.each += [(i, Gaussians(self.points[i], bundles, quadratic=True)) for i in firsts]
        if len(teachers := np.flatnonzero(pairs.linked)[:_MOST_TEACHERS]):
            self.each += enumerate(KernelRidge(each, bundles, teachers) for each in self.points)

    def __call__(self, members: FloatArray, points: list[FloatArray] | None = None) -> FloatArray:
        """Log chances by expert, item and cluster: of new ``points`` in each space, if given."""
        return np.array([expert(members, points and points[i]) for i, expert in self.each])
