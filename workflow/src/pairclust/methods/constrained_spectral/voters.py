"""Classifiers that guess each item's cluster from the other items' clusters.

No item's guess uses its own label or its bundle's, so the pairs are a fair test of the guesses.
Each voter returns log chances, a row an item and a column a cluster.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg.lapack import dposv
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
    """Gaussian clusters with one covariance, which is a metric learnt from the clusters.

    Arrays have a leading axis for the folds, each of which is guessed from the others.
    """

    def __init__(
        self, points: FloatArray, bundles: IntArray, axes: FloatArray | None = None
    ) -> None:
        self._features = Features(points.mean(axis=0), axes)
        folds = bundles % _FOLDS
        order = np.argsort(folds, kind="stable")
        ranks = np.arange(len(folds)) - np.searchsorted(folds[order], folds[order])
        self._places = folds, ranks[np.argsort(order)]
        self._rows = self._by_fold(self._features(points))
        coordinates = self._by_fold(self._features.coordinates(points))
        self._squares = _of_others(coordinates.mT @ coordinates)
        self._total = np.tensordot(coordinates, coordinates, ((0, 1), (0, 1)))
        self._ridge = 1e-6 * self._total.diagonal().mean() / len(points) + 1e-12

    def held_out_votes(self, members: FloatArray) -> FloatArray:
        sizes, sums = map(_of_others, self._statistics(members))
        slopes, offsets = self._fitted(sizes, sums, self._squares)
        return _log_chances((self._rows @ slopes + offsets[:, None])[self._places])

    def fitted(self, members: FloatArray) -> Gaussians:
        sizes, sums = (part.sum(axis=0, keepdims=True) for part in self._statistics(members))
        slopes, offsets = self._fitted(sizes, sums, self._total[None])
        return Gaussians(self._features, slopes[0], offsets[0])

    def _by_fold(self, rows: FloatArray) -> FloatArray:
        padded = np.zeros((_FOLDS, self._places[1].max() + 1, rows.shape[1]))
        padded[self._places] = rows
        return padded

    def _statistics(self, members: FloatArray) -> list[FloatArray]:
        """The clusters' sizes and their sums of features."""
        parts = self._by_fold(members)
        return [parts.sum(axis=1), parts.mT @ self._rows]

    def _pooled(self, sizes: FloatArray, sums: FloatArray, squares: FloatArray) -> FloatArray:
        """The covariance within clusters, shrunk to a sphere by one item a dimension."""
        count, width = sizes.sum(axis=1) + 1e-9, squares.shape[1]
        scatter = (sums / (-sizes[..., None] - 1e-9)).mT @ sums
        scatter += squares
        sphere = np.maximum(np.linalg.trace(scatter), 0) / count + self._ridge * (count + width)
        np.einsum("fii->fi", scatter)[:] += sphere[:, None]
        scatter *= 1 / (count + width)[:, None, None]
        return scatter

    def _fitted(
        self, sizes: FloatArray, sums: FloatArray, squares: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        means = (sums / (sizes[..., None] + 1e-9)).mT
        systems = zip(self._pooled(sizes, sums, squares).mT, means, strict=True)
        _, solved, failed = zip(*(dposv(*s, 1, overwrite_a=True) for s in systems), strict=True)
        assert not any(failed), "the ridge keeps every covariance positive definite"
        slopes = np.array(solved)
        return slopes, np.log(sizes + 1e-3) - (means * slopes).sum(axis=1) / 2


class OwnShapes(SharedShape):
    """Gaussian clusters with a covariance each, on the leading principal axes."""

    def __init__(self, points: FloatArray, bundles: IntArray) -> None:
        axes = principal_axes(points - points.mean(axis=0), _CURVED_DIMENSIONS)[1]
        super().__init__(points, bundles, axes)

    def _fitted(
        self, sizes: FloatArray, sums: FloatArray, squares: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        width = squares.shape[1]
        firsts, seconds = sums[..., :width], sums[..., width:].reshape(*sizes.shape, width, width)
        means = firsts / (sizes[..., None] + 1e-9)
        scatters = seconds - firsts[..., None] * means[..., None, :]
        prior = 2 * width * self._pooled(sizes, firsts, squares)[:, None]
        covariances = (scatters + prior) / (sizes + 2 * width)[..., None, None]
        precisions = np.linalg.inv(covariances)
        linear = (precisions @ means[..., None])[..., 0]
        spread = (linear * means).sum(axis=2) + np.linalg.slogdet(covariances)[1]
        slopes = np.concatenate([linear, -precisions.reshape(*sizes.shape, -1) / 2], axis=2)
        return slopes.mT, np.log(sizes + 1e-3) - spread / 2


def _of_others(by_fold: FloatArray) -> FloatArray:
    return by_fold.sum(axis=0) - by_fold


def _log_chances(scores: FloatArray) -> FloatArray:
    return np.log(softmax(scores, axis=1) + _GAUSSIAN_FLOOR)
