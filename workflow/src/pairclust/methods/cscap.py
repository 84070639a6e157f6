"""Constrained spectral clustering through affinity propagation (Lu and Carreira-Perpinan 2008)."""

from typing import Any

import numpy as np
from scipy import linalg, sparse

from pairclust.constraints.blocks import Blocks
from pairclust.constraints.links import Constraints, known_blocks
from pairclust.constraints.pairs import pair_matrix
from pairclust.core.jit import compiled
from pairclust.core.threads import row_blocks
from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.spectral import spectral_labels
from pairclust.methods.graph_bases import KernelClusterer

_NOISE_VARIANCE = 1e-10
_PAIRS_AT_ONCE = 64


class CSCAP(KernelClusterer):
    """Spectral clustering of a Gaussian process's covariance after it has observed the links.

    A must-link observes f(a) - f(b) = 0 and a cannot-link f(a) + f(b) = 0, so a link also moves
    the affinities of the items near its ends. Links that contradict each other are an error.

    Parameters
    ----------
    n_clusters : the number of clusters.
    affinity : ``"rbf"`` for a Gaussian kernel on the rows of X, or ``"precomputed"``. A given
        matrix is read as a covariance, so its negative eigenvalues are set to 0.
    sigma : the kernel's width, in the units of X.
    width : without ``sigma``, the kernel's width as a multiple of the median distance.
    random_state : seeds k-means.
    """

    def _cluster(self, views: list[Any], links: Constraints, rng: np.random.Generator) -> IntArray:
        if (labels := self._trivial_labels(links.n_items)) is not None:
            return labels
        kernel = self._kernel(views[0])
        if self._precomputed:
            values, vectors = linalg.eigh(kernel, driver="evd")
            kernel = vectors * np.maximum(values, 0) @ vectors.T
        affinity = propagated_affinity(kernel, links, two_classes=self.n_clusters == 2)
        return spectral_labels(affinity, self.n_clusters, rng)


def propagated_affinity(kernel: FloatArray, links: Constraints, two_classes: bool) -> FloatArray:
    """The posterior covariance, without its negative entries."""
    groups = known_blocks(links.propagate())
    covariance = _given_must_links(kernel, groups)
    if len(groups.cannot):
        given_cannot_links = _given_all_at_once if two_classes else _least_given_each
        covariance = given_cannot_links(covariance, groups.cannot)
    return np.maximum(covariance, 0)[np.ix_(groups.labels, groups.labels)]


def _given_must_links(kernel: FloatArray, groups: Blocks) -> FloatArray:
    """The covariance between groups, once each item is tied to the first of its group."""
    items = sparse.eye_array(len(kernel), format="csr")
    leaders = groups.firsts[groups.labels]
    followers = np.flatnonzero(leaders != np.arange(len(kernel)))
    posterior = _conditioned(kernel, items[followers] - items[leaders[followers]])
    return posterior[np.ix_(groups.firsts, groups.firsts)]


def _given_all_at_once(covariance: FloatArray, cannot: IntArray) -> FloatArray:
    """The rows e_a + e_b are replaced by at most n rows with the same Gram matrix."""
    apart = pair_matrix(cannot, len(covariance)).toarray()
    values, vectors = linalg.eigh(apart + np.diag(apart.sum(axis=1)), driver="evd")
    kept = values > 1e-12 * values[-1]
    return _conditioned(covariance, (vectors[:, kept] * np.sqrt(values[kept])).T)


def _conditioned(covariance: FloatArray, observed: Any) -> FloatArray:
    """K - K B' (B K B' + noise)^-1 B K, which needs no inverse of K."""
    if observed.shape[0] == 0:
        return covariance
    cross = observed @ covariance
    inner = observed @ cross.T + _NOISE_VARIANCE * np.eye(len(cross))
    half = linalg.solve_triangular(linalg.cholesky(inner, lower=True), cross, lower=True)
    return covariance - half.T @ half


def _least_given_each(covariance: FloatArray, cannot: IntArray) -> FloatArray:
    """With more classes, two items that both oppose a third need not belong together.

    So each cannot-link is observed alone, and every entry keeps its least value.
    """
    drop = np.full_like(covariance, -np.inf)
    for block in row_blocks(len(cannot), _PAIRS_AT_ONCE):
        a, b = cannot[block].T
        variances = covariance[a, a] + covariance[b, b] + 2 * covariance[a, b]
        deviations = np.sqrt(np.maximum(variances, 0) + _NOISE_VARIANCE)
        _keep_largest_products((covariance[a] + covariance[b]) / deviations[:, None], drop)
    return covariance - np.maximum(drop, drop.T)


@compiled
def _keep_largest_products(factors: FloatArray, largest: FloatArray) -> None:
    """Raise the lower triangle of ``largest`` to the outer product of each row of ``factors``."""
    for i in range(len(largest)):
        row = largest[i]
        for factor in factors:
            own = factor[i]
            for j in range(i + 1):
                product = own * factor[j]
                row[j] = product if product > row[j] else row[j]
