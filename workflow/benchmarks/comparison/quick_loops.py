"""The slow steps of PCKMeans, MPCKMeans and E2CP as array operations.

Their packages loop in Python, or solve a symmetric eigenproblem as a general one, and would take
hours over the benchmark. The tests check that the labels stay those of the packages.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import numpy as np
from numba import njit
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components
from sklearn.metrics.pairwise import euclidean_distances

from benchmarks.comparison.pairs import Pairs
from pairclust.core.types import FloatArray, IntArray


class EmptyCluster(ValueError):
    pass


def link_graphs(pairs: Pairs, n_items: int, closed: bool) -> tuple[Any, Any, list[IntArray]]:
    """The must-links and cannot-links as symmetric matrices, and the must-linked groups."""
    must, cannot = (
        sparse.csr_array((np.ones(2 * len(e)), np.vstack([e, e[:, ::-1]]).T), (n_items, n_items))
        for e in (pairs.must, pairs.cannot)
    )
    _, labels = connected_components(must)
    if closed:
        members = sparse.csr_array((np.ones(n_items), (np.arange(n_items), labels)))
        must = members @ members.T - sparse.eye_array(n_items)
        cannot = members @ (members.T @ cannot @ members).sign() @ members.T
    groups = [np.flatnonzero(labels == label) for label in np.flatnonzero(np.bincount(labels) > 1)]
    return must.tocsr(), cannot.tocsr(), groups


def assign(X: FloatArray, centres: FloatArray, must: Any, cannot: Any, w: float) -> IntArray:
    """PCKMeans's ``_assign_clusters``."""
    return _in_turn(euclidean_distances(X, centres, squared=True) / 2, w * (cannot - must))


def assign_with_metric(
    X: FloatArray,
    _: None,
    centres: FloatArray,
    metric: FloatArray,
    farthest: tuple[int, int, float],
    must: Any,
    cannot: Any,
    w: float,
) -> IntArray:
    """MPCKMeans's ``_assign_clusters``, for its diagonal metric."""
    stretch = np.sqrt(metric.diagonal())
    squares = euclidean_distances(X * stretch, squared=True)
    penalties = cannot.multiply(farthest[2] - squares) - must.multiply(squares)
    costs = euclidean_distances(X * stretch, centres * stretch, squared=True)
    return _in_turn(costs, sparse.csr_array(2 * w * penalties))


def update_metric(
    X: FloatArray,
    labels: IntArray,
    centres: FloatArray,
    farthest: tuple[int, int, float],
    must: Any,
    cannot: Any,
    w: float,
) -> FloatArray:
    """MPCKMeans's ``_update_metrics``."""
    scatter = ((X - centres[labels]) ** 2).sum(axis=0)
    a, b = must.nonzero()
    split = labels[a] != labels[b]
    scatter += w / 2 * ((X[a[split]] - X[b[split]]) ** 2).sum(axis=0)
    a, b = cannot.nonzero()
    joined = labels[a] == labels[b]
    room = (X[farthest[0]] - X[farthest[1]]) ** 2 - (X[a[joined]] - X[b[joined]]) ** 2
    scatter += w * np.maximum(room, 0).sum(axis=0)
    return np.diag(len(X) / np.maximum(scatter, 1e-9))


def farthest_pair(X: FloatArray, metric: FloatArray) -> tuple[int, int, float]:
    """MPCKMeans's ``_find_farthest_pairs_of_points``."""
    squares = euclidean_distances(X * np.sqrt(metric.diagonal()), squared=True)
    a, b = divmod(int(squares.argmax()), len(X))
    return max(a, b), min(a, b), float(squares[a, b])


@contextmanager
def in_e2cp(k: int) -> Iterator[None]:
    """spectralcluster without its products of diagonal matrices and its general eigensolver."""

    def lowest(matrix: FloatArray, descend: bool) -> tuple[FloatArray, FloatArray]:
        return linalg.eigh(matrix, subset_by_index=(0, min(k + 1, len(matrix) - 1)))

    with (
        patch("spectralcluster.constraint.ConstraintPropagation.adjust_affinity", _propagated),
        patch("spectralcluster.laplacian.compute_laplacian", lambda A, **_: _less_scaled(A, 1)),
        patch("spectralcluster.utils.compute_sorted_eigenvectors", lowest),
    ):
        yield


def _propagated(self: Any, affinity: FloatArray, signs: FloatArray) -> FloatArray:
    """Lu and Ip's closed form, and the affinities that it adjusts."""
    spread = (1 - self.alpha) * linalg.inv(_less_scaled(affinity, self.alpha))
    reach = spread @ (sparse.csr_array(signs) @ spread)
    return affinity + reach * np.where(reach > 0, 1 - affinity, affinity)


def _less_scaled(affinity: FloatArray, alpha: float) -> FloatArray:
    """I - alpha D^-1/2 A D^-1/2."""
    scale = 1 / (np.sqrt(affinity.sum(axis=1)) + 1e-10)
    return np.eye(len(affinity)) - alpha * scale[:, None] * affinity * scale


def _in_turn(costs: FloatArray, penalties: Any) -> IntArray:
    """Each item, in the package's random order, joins its cheapest cluster given those before."""
    order = np.random.permutation(len(costs))  # noqa: NPY002
    labels = _cheapest(costs, order, penalties.indptr, penalties.indices, penalties.data)
    if len(np.unique(labels)) < costs.shape[1]:
        raise EmptyCluster("a cluster is empty")
    return labels


@njit(cache=True)
def _cheapest(
    costs: FloatArray, order: IntArray, starts: IntArray, others: IntArray, penalties: FloatArray
) -> IntArray:
    labels = np.full(len(costs), -1)
    for item in order:
        for place in range(starts[item], starts[item + 1]):
            if labels[others[place]] >= 0:
                costs[item, labels[others[place]]] += penalties[place]
        labels[item] = costs[item].argmin()
    return labels
