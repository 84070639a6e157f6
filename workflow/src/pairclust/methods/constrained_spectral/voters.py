"""Classifiers that guess each item's cluster from the other items' clusters.

No item's guess uses its own label or its bundle's, so the pairs are a fair test of the guesses.
Each voter returns log chances, a row an item and a column a cluster.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import softmax

from pairclust.core.pca import principal_axes
from pairclust.core.types import FloatArray, IntArray

_FOLDS = 8
_CURVED_DIMENSIONS = 16
_NEIGHBOUR_FLOOR = 0.02
_GAUSSIAN_FLOOR = 1e-4


def neighbour_votes(weights: sparse.csr_array, members: FloatArray) -> FloatArray:
    votes = weights @ members
    return np.log(votes / votes.sum(axis=1, keepdims=True) + _NEIGHBOUR_FLOOR)


@dataclass(frozen=True)
class Features:
    """Centred coordinates; with ``axes``, the coordinates on them and all their products."""

    centre: FloatArray
    axes: FloatArray | None = None

    def coordinates(self, points: FloatArray) -> FloatArray:
        return points - self.centre if self.axes is None else (points - self.centre) @ self.axes

    def __call__(self, points: FloatArray) -> FloatArray:
        rows = self.coordinates(points)
        if self.axes is None:
            return rows
        products = np.einsum("ij,ik->ijk", rows, rows)
        return np.hstack([rows, products.reshape(len(rows), rows.shape[1] ** 2)])


class Gaussians(NamedTuple):
    """A Gaussian a cluster, as a linear function of the features."""

    features: Features
    slopes: FloatArray
    offsets: FloatArray

    def votes(self, points: FloatArray) -> FloatArray:
        return _log_chances(self.features(points) @ self.slopes + self.offsets)


class SharedShape:
    """Gaussian clusters with one covariance, which is a metric learnt from the clusters."""

    def __init__(
        self, points: FloatArray, bundles: IntArray, axes: FloatArray | None = None
    ) -> None:
        self._features = Features(points.mean(axis=0), axes)
        self._folds = [np.flatnonzero(bundles % _FOLDS == fold) for fold in range(_FOLDS)]
        self._rows = [self._features(points[fold]) for fold in self._folds]
        parts = (self._features.coordinates(points[fold]) for fold in self._folds)
        self._squares = np.array([part.T @ part for part in parts])
        self._ridge = 1e-6 * self._squares.sum(axis=0).diagonal().mean() / len(points) + 1e-12

    def held_out_votes(self, members: FloatArray) -> FloatArray:
        others = [statistic.sum(axis=0) - statistic for statistic in self._statistics(members)]
        scores = np.empty_like(members)
        for fold, rows, *statistics in zip(self._folds, self._rows, *others, strict=True):
            model = self._fitted(*statistics)
            scores[fold] = rows @ model.slopes + model.offsets
        return _log_chances(scores)

    def fitted(self, members: FloatArray) -> Gaussians:
        return self._fitted(*(statistic.sum(axis=0) for statistic in self._statistics(members)))

    def _statistics(self, members: FloatArray) -> list[FloatArray]:
        """By fold: the clusters' sizes, their sums of features, and the sum of squares."""
        parts = [members[fold] for fold in self._folds]
        sums = [part.T @ rows for part, rows in zip(parts, self._rows, strict=True)]
        return [np.array([part.sum(axis=0) for part in parts]), np.array(sums), self._squares]

    def _pooled(self, sizes: FloatArray, sums: FloatArray, squares: FloatArray) -> FloatArray:
        """The covariance within clusters, shrunk to a sphere by one item a dimension."""
        count, width = sizes.sum() + 1e-9, len(squares)
        scatter = squares - (sums.T / (sizes + 1e-9)) @ sums
        sphere = max(scatter.trace(), 0) / count + self._ridge * (count + width)
        return (scatter + sphere * np.eye(width)) / (count + width)

    def _fitted(self, sizes: FloatArray, sums: FloatArray, squares: FloatArray) -> Gaussians:
        means = sums / (sizes[:, None] + 1e-9)
        slopes = np.linalg.solve(self._pooled(sizes, sums, squares), means.T)
        return Gaussians(
            self._features, slopes, np.log(sizes + 1e-3) - (means.T * slopes).sum(axis=0) / 2
        )


class OwnShapes(SharedShape):
    """Gaussian clusters with a covariance each, on the leading principal axes."""

    def __init__(self, points: FloatArray, bundles: IntArray) -> None:
        axes = principal_axes(points - points.mean(axis=0), _CURVED_DIMENSIONS)[1]
        super().__init__(points, bundles, axes)

    def _fitted(self, sizes: FloatArray, sums: FloatArray, squares: FloatArray) -> Gaussians:
        width, k = len(squares), len(sizes)
        firsts, seconds = sums[:, :width], sums[:, width:].reshape(k, width, width)
        means = firsts / (sizes[:, None] + 1e-9)
        scatters = seconds - firsts[:, :, None] * means[:, None]
        prior = 2 * width * self._pooled(sizes, firsts, squares)
        covariances = (scatters + prior) / (sizes + 2 * width)[:, None, None]
        precisions = np.linalg.inv(covariances)
        linear = np.einsum("cij,cj->ci", precisions, means)
        spread = (linear * means).sum(axis=1) + np.linalg.slogdet(covariances)[1]
        slopes = np.hstack([linear, -precisions.reshape(k, -1) / 2]).T
        return Gaussians(self._features, slopes, np.log(sizes + 1e-3) - spread / 2)


def _log_chances(scores: FloatArray) -> FloatArray:
    return np.log(softmax(scores, axis=1) + _GAUSSIAN_FLOOR)
