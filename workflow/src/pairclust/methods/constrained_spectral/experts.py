"""Experts: classifiers that predict each item's cluster from the other items' clusters.

No prediction uses the item's own cluster or its bundle's, so the pairs are a fair test of them.
Each expert returns log probabilities, with a row an item and a column a cluster.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist
from scipy.special import softmax

from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.neighbours import nearest_neighbours, neighbour_graph
from pairclust.methods.constrained_spectral.evidence import USUAL_K
from pairclust.methods.constrained_spectral.spaces import Space

_NEIGHBOURS, _FOLDS, _MOST_LABELS = 12, 8, 1000

Expert = tuple[int, Callable[..., FloatArray]]
"""The number of its space, and its prediction from each item's share in each cluster."""


def neighbour_count(n_items: int, k: int | None) -> int:
    """Fewer if clusters are small, so that most neighbours can lie in the item's own."""
    return int(np.clip(0.8 * n_items / (k or USUAL_K), 3, _NEIGHBOURS))


class Neighbours:
    """The clusters of the nearest items, weighted by distance."""

    def __init__(self, points: FloatArray, bundles: IntArray, count: int) -> None:
        self.points, self._count = points, count
        edges, self.reach = self._weights(*nearest_neighbours(points, count, groups=bundles))
        self.graph = (edges + edges.T).tocsr()

    def of(self, points: FloatArray) -> tuple[sparse.csr_array, FloatArray]:
        """The edges from new points to the items, and their reach."""
        return self._weights(*nearest_neighbours(self.points, self._count, points))

    def _weights(self, found: IntArray, far: FloatArray) -> tuple[sparse.csr_array, FloatArray]:
        """Rows that sum to 1; and the reach, which is the distance to the third neighbour."""
        distinct = np.where(far > 0, far, far[:, -1:]).min(axis=1)  # Past the item's copies.
        reach = np.maximum(far[:, :3].max(axis=1), distinct)[:, None]
        beyond = far - far[:, :1]
        width = beyond.mean(axis=1, keepdims=True) + 1e-6 * reach + 1e-100
        # The second factor lets four items be a cluster, though each has more neighbours.
        local = np.exp(-(np.minimum(far / (reach + 1e-100), 10) ** 2) / 3) + 1e-4
        weights = np.exp(-beyond / width) * local
        weights /= weights.sum(axis=1, keepdims=True)
        return neighbour_graph(found, weights, len(self.points)), reach.ravel()

    def __call__(self, members: FloatArray, points: FloatArray | None = None) -> FloatArray:
        votes = (self.graph if points is None else self.of(points)[0]) @ members
        return np.log(votes / votes.sum(axis=1, keepdims=True) + 0.02)


class Gaussians:
    """A Gaussian for each cluster, with one covariance: linear discriminant analysis.

    Arrays have a leading axis for the folds, each of which is predicted from the others.
    """

    def __init__(self, points: FloatArray, bundles: IntArray) -> None:
        self._centre, folds = points.mean(axis=0), bundles % _FOLDS
        self._places = (
            folds,
            np.eye(_FOLDS, dtype=int)[folds].cumsum(axis=0)[range(len(folds)), folds],
        )
        self._rows = self._by_fold(points - self._centre)
        self._squares = self._rows.mT @ self._rows
        # A column of whole steps is known only to a step: Sheppard's variance of rounding.
        gaps = np.diff(np.sort(points, axis=0), axis=0)
        steps = np.where(gaps > 0, gaps, gaps.max(axis=0)).min(axis=0)
        self._ridge = steps**2 / 12 + 1e-6 * np.mean(self._rows**2) + 1e-100

    def __call__(self, members: FloatArray, points: FloatArray | None = None) -> FloatArray:
        parts = self._by_fold(members)
        sizes, sums, squares = (
            moment.sum(axis=0) - moment if points is None else moment.sum(axis=0)[None]
            for moment in (parts.sum(axis=1)[:, None] + 1e-9, self._rows.mT @ parts, self._squares)
        )
        means, count, width = sums / sizes, sizes.sum(axis=2, keepdims=True), squares.shape[1]
        scatter = squares - means @ sums.mT
        # The covariance is shrunk to a sphere by one item a dimension.
        sphere = np.maximum(np.linalg.trace(scatter), 0)[:, None, None] / count * np.eye(width)
        slopes = np.linalg.solve((scatter + sphere) / (count + width) + np.diag(self._ridge), means)
        rows = self._rows if points is None else points - self._centre
        scores = rows @ slopes + np.log(sizes + 1e-3) - (means * slopes).sum(1, keepdims=True) / 2
        return np.log(softmax(scores[self._places if points is None else 0], axis=1) + 1e-4)

    def _by_fold(self, rows: FloatArray) -> FloatArray:
        padded = np.zeros((_FOLDS, self._places[1].max() + 1, rows.shape[1]))
        padded[self._places] = rows
        return padded


class KernelRidge:
    """Regression on the labelled items alone, for classes that are no clusters.

    The kernel's width and the ridge are those of the least leave-one-out error.
    """

    def __init__(self, points: FloatArray, labels: IntArray) -> None:
        items = np.flatnonzero(labels >= 0)[:_MOST_LABELS]
        self._examples, classes = points[items], np.eye(labels.max() + 1)[labels[items]]
        self._mean, self.error = classes.mean(axis=0), np.inf
        for gamma in np.array([0.3, 1, 3]) / (points.var(axis=0).sum() + 1e-100):
            values, vectors = np.linalg.eigh(self._kernel(self._examples, gamma))
            for ridge in (0.01, 0.1, 1):
                shrunk = vectors / (values + ridge)
                weights = shrunk @ (vectors.T @ (classes - self._mean))
                residuals = weights / (shrunk * vectors).sum(axis=1, keepdims=True)
                if (error := np.sum(residuals**2)) < self.error:
                    self.error, self._gamma, self._weights = error, gamma, weights
                    left_out = classes - residuals
        self._fitted = self._regression(points)
        self._fitted[items] = left_out

    def __call__(self, members: FloatArray, points: FloatArray | None = None) -> FloatArray:
        scores = self._fitted if points is None else self._regression(points)
        # It knows nothing of the clusters without a label, so it lets them equal its favourite.
        scores = 20 * (scores - scores.max(axis=1, keepdims=True))
        return np.pad(scores, ((0, 0), (0, members.shape[1] - scores.shape[1])))

    def _kernel(self, points: FloatArray, gamma: float) -> FloatArray:
        return 1 + np.exp(-gamma * cdist(points, self._examples, "sqeuclidean"))

    def _regression(self, points: FloatArray) -> FloatArray:
        return self._kernel(points, self._gamma) @ self._weights + self._mean


class Experts:
    """All the experts on one set of items. ``without`` names parts for the ablation."""

    def __init__(
        self,
        spaces: list[Space],
        views: list[Any],
        bundles: IntArray,
        n_neighbors: int,
        without: frozenset[str] = frozenset(),
    ) -> None:
        self.spaces, self.bundles, self.without = spaces, bundles, without
        self.points = [space(views) for space in spaces]
        self.neighbours = [Neighbours(points, bundles, n_neighbors) for points in self.points]
        self.each: list[Expert] = [*enumerate(self.neighbours)]
        if "Gaussians" not in without:
            self.each += enumerate(Gaussians(points, bundles) for points in self.points)

    def learn_labels(self, labels: IntArray) -> None:
        """Add the regression, in the space that suits it best. -1 is no label."""
        if labels.max() > 0 and "kernel regression" not in self.without:
            fits = enumerate(KernelRidge(points, labels) for points in self.points)
            self.each.append(min(fits, key=lambda fit: fit[1].error))

    def __call__(self, members: FloatArray, views: list[Any] | None = None) -> FloatArray:
        """Log probabilities by expert, item and cluster: of the new rows ``views``, if given."""
        points = [None if views is None else space(views) for space in self.spaces]
        return np.array([expert(members, points[i]) for i, expert in self.each])
