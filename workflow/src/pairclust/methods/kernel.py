"""Spectral clustering of a dense Gaussian kernel under links: CSC and CSC-AP."""

import warnings
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from scipy import linalg, sparse

from pairclust.constraints.blocks import Blocks
from pairclust.constraints.links import Constraints, known_blocks
from pairclust.constraints.pairs import pair_matrix
from pairclust.core.jit import compiled
from pairclust.core.settings import check_choice, check_number
from pairclust.core.threads import row_blocks
from pairclust.core.types import FloatArray, IntArray, Seed
from pairclust.graphs.affinity import gaussian_kernel
from pairclust.graphs.kmeans import kmeans_labels
from pairclust.graphs.spectral import normalised_affinity, spectral_labels
from pairclust.methods.base import ConstrainedClusterer

_MARGIN = 1e-6
_FAINT_EDGE = 1e-8
_NOISE_VARIANCE = 1e-10
_PAIRS_AT_ONCE = 64


@dataclass(eq=False, repr=False)
class KernelClusterer(ConstrainedClusterer):
    _max_items = 5000

    n_clusters: int = 8
    _: KW_ONLY
    affinity: str = "rbf"
    sigma: float | None = None
    width: float = 1.0
    random_state: Seed = None

    def _check_settings(self) -> None:
        check_choice("affinity", self.affinity, ("rbf", "precomputed"))
        check_number("width", self.width, positive=True)
        if self.sigma is not None:
            check_number("sigma", self.sigma, positive=True)
            if self.width != 1:
                raise ValueError("give sigma or width, not both")

    def _kernel(self, view: Any) -> FloatArray:
        """A new dense matrix whose largest entry is 1."""
        if not self._precomputed:
            return gaussian_kernel(view, self.sigma, self.width)
        dense = view.toarray() if sparse.issparse(view) else view
        return (dense + dense.T) / (2 * dense.max() or 1.0)


class NarrowCuts(UserWarning):
    """CSC's cuts describe a few linked items and hardly the rest."""


@dataclass(eq=False, repr=False, kw_only=True)
class CSC(KernelClusterer):
    """Flexible constrained spectral clustering (Wang and Davidson 2010; K-way form 2014).

    It takes the cheapest normalised cuts among those that satisfy the links well enough.
    With Q = +1 on must-links and -1 on cannot-links, a unit vector v qualifies if v'Qv reaches a
    threshold that leaves room for ``n_clusters`` vectors. Single links may be broken.

    That threshold, the authors', is near Q's top eigenvalues. With few or uneven links only
    vectors that peak on the most linked items reach it, and the clusters are poor: fitting then
    warns with :class:`NarrowCuts`.

    Parameters
    ----------
    n_clusters : the number of clusters.
    affinity : ``"rbf"`` for a Gaussian kernel on the rows of X, or ``"precomputed"``.
    sigma : the kernel's width, in the units of X.
    width : without ``sigma``, the kernel's width as a multiple of the median distance.
    slack : lowers the threshold by this many times the range of Q's eigenvalues. From 1 on every
        vector qualifies, and the links only tilt the choice.
    random_state : seeds k-means.
    """

    slack: float = 0.0

    def _check_settings(self) -> None:
        super()._check_settings()
        check_number("slack", self.slack)

    def _cluster(self, views: list[Any], links: Constraints, rng: np.random.Generator) -> IntArray:
        if (labels := self._trivial_labels(links.n_items)) is not None:
            return labels
        k, identity = self.n_clusters, np.eye(links.n_items)
        affinity = self._kernel(views[0]) + _FAINT_EDGE  # The solver needs a connected graph.
        np.fill_diagonal(affinity, 0)
        roots = np.sqrt(affinity.sum(axis=1))
        laplacian = identity - normalised_affinity(affinity)

        blocks = known_blocks(links)
        signs = (blocks.matrix("must").tocsr() - blocks.matrix("cannot").tocsr()).toarray()
        two_way = k == 2 and signs.any()  # The 2010 paper's form: the signs of one vector.
        # The v'Qv of k equal clusters that keep every link.
        attainable = (signs.clip(min=0).sum() - signs.clip(max=0).sum() / (k - 1)) / len(signs)
        if two_way:
            signs, attainable = signs / np.outer(roots, roots), attainable / np.mean(roots**2)
        # The authors take singular values, which can leave no vector when cannot-links prevail.
        values = linalg.eigvalsh(signs)
        threshold = values[-1] / 2 if two_way else values[-k - 1 :][:2].mean() - _MARGIN
        threshold -= self.slack * np.ptp(values)
        if threshold > attainable:
            warnings.warn(
                "the links are too few or too uneven for CSC's threshold, which even clusters that "
                "keep them all would miss, so its cuts peak on the most linked items; try slack=2 "
                "with width=0.25, or ConstrainedSpectral",
                NarrowCuts,
                stacklevel=3,
            )
        vectors, costs = feasible_cuts(laplacian, signs - threshold * identity, roots)
        splits = (vectors.min(axis=0) < 0) & (vectors.max(axis=0) > 0)
        if two_way:
            return (vectors[:, splits.argmax()] > 0).astype(np.int64)
        chosen = slice(splits.argmax(), splits.argmax() + k - 1)
        return kmeans_labels(vectors[:, chosen] * (1 - costs[chosen]) / roots[:, None], k, rng)


def feasible_cuts(
    laplacian: FloatArray, surplus: FloatArray, null_vector: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """The unit solutions of L v = lambda S v with lambda > 0, and their costs v'Lv, cheapest first.

    L is singular and S indefinite, which seems to call for QZ. But every such v has z'Sv = 0 for
    L's null vector z. That fixes v's part along z, and the rest solves a symmetric-definite
    problem for 1 / lambda, with the Schur complement of S.
    """
    null = null_vector / np.linalg.norm(null_vector)
    image = surplus @ null
    weights = image / (null @ image)
    along_null = np.outer(null, null)
    # Subtracting zz' moves z's own eigenvalue from 0 to -1, clear of the wanted ones.
    complement = surplus - np.outer(image, weights) - along_null
    values, parts = linalg.eigh(complement, laplacian + along_null, driver="gvd")
    parts = parts[:, values > 0]
    vectors = parts - np.outer(null, weights @ parts)
    vectors /= np.linalg.norm(vectors, axis=0)
    costs = np.einsum("ij,ij->j", vectors, laplacian @ vectors)
    order = np.argsort(costs)
    return vectors[:, order], costs[order]


class CSCAP(KernelClusterer):
    """Constrained spectral clustering by affinity propagation (Lu and Carreira-Perpinan 2008).

    It clusters a Gaussian process's covariance after that has observed the links.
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
