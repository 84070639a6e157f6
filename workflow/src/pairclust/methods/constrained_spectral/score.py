"""One score, in nats, for any partition: a prior from the features, and the pairs' likelihood."""

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from pairclust.constraints.pairs import membership
from pairclust.constraints.votes import Votes
from pairclust.core.pca import principal_components
from pairclust.core.types import FloatArray, IntArray
from pairclust.methods.constrained_spectral.beliefs import USUAL_RATE
from pairclust.methods.constrained_spectral.mixture import SHARES, Mixture
from pairclust.methods.constrained_spectral.starts import MANY_CLUSTERS, Starts, contracted

OF_COUNT, _OF_PARTITION = (35, 45, 10, 12, 0), (35, 25, 10, 0, 5)
"""The weights of ``Score.structure`` in the log prior of k, and of a partition given k."""
_CONSENSUS, _TAIL = 10, 4


class Score:
    def __init__(self, starts: Starts, listed: Votes) -> None:
        self._starts, self._listed, self._edges = starts, listed, starts.graph.edges
        reached = self._edges + sparse.eye_array(self._edges.shape[0])
        first, second = (reached[items] for items in listed.pairs.T)
        self._near = (first * second).sum(axis=1) > 0
        self._nearest = np.ravel(self._edges.argmax(axis=1))

    def of_fits(self, fits: list[Mixture], rivals: list[Mixture]) -> FloatArray:
        counts = np.array([fit.k for fit in fits])
        terms = np.array([self.structure(fit.labels, fit.k) for fit in fits])
        agreed = [
            np.mean([_agreement(f.labels, r.labels) for r in rivals if r.k == f.k]) for f in fits
        ]
        alike = np.where(np.equal.outer(counts, counts), 0, -np.inf)
        within = terms @ _OF_PARTITION + _CONSENSUS * np.array(agreed)
        between = count_prior((alike + terms @ OF_COUNT).max(axis=1), counts)
        pairs = np.array([self.pairs(fit.labels, fit.beliefs.log_likelihood) for fit in fits])
        trust = max(fit.beliefs.trust for fit in rivals)
        return trust * pairs + between + within - (alike + within).max(axis=1)

    def structure(self, labels: IntArray, k: int) -> FloatArray:
        """The modularity, silhouette, balance, gap at k, and how small the normalised cut is."""
        starts, flows = self._starts, contracted(self._edges, labels) / self._edges.sum()
        volumes, shares = flows.sum(axis=1), np.bincount(labels) / len(labels)
        apart = np.mean([silhouette(points, labels[starts.firsts]) for points in starts.points])
        cut = 1 - np.mean((flows.diagonal() + 1e-12) / (volumes + 1e-12))
        modularity, balance = flows.trace() - volumes @ volumes, -np.log(k * shares @ shares)
        return np.array([modularity, apart, balance, min(starts.gap(k), 2.5), -np.log(cut + 0.005)])

    def pairs(self, labels: IntArray, log_likelihood: float | None = None) -> float:
        """The log-likelihood of the pairs: a fit's, or else that under these very labels."""
        listed, slip = self._listed, USUAL_RATE / 2
        if not len(listed):
            return log_likelihood or 0.0
        shares = np.bincount(labels[listed.pairs].ravel()) / listed.pairs.size
        together = np.equal(*labels[listed.pairs.T])
        if log_likelihood is None:
            same = slip + (1 - 2 * slip) * (together + np.outer(SHARES, shares @ shares - together))
            log_likelihood = np.log(np.where(listed.same, same, 1 - same)).sum(axis=1).max()
        # People may have looked for must-links, among all pairs or among neighbours. Without
        # the likelihood ratio for that, one huge cluster would explain a list of them best.
        surplus = 0.0
        for near, chance in enumerate([shares @ shares, np.mean(labels == labels[self._nearest])]):
            found = (listed.same & together)[self._near == near]
            chance = slip + (1 - 2 * slip) * chance
            share = max(found.sum() / max(len(found), 1), chance)
            divergence = xlogy(share, share / chance) + xlogy(1 - share, (1 - share) / (1 - chance))
            surplus += len(found) * divergence
        # An item's answers fail together, so only about three of them count.
        counted = min(3 * len(np.unique(listed.pairs)) / listed.pairs.size, 1)
        return float(counted * (log_likelihood + np.logaddexp(surplus + np.log(USUAL_RATE), 0)))

    def one_cloud(self, k: int) -> float:
        """The log Bayes factor, by BIC, of one Gaussian against 2, 8 or k on the leading axes."""
        from sklearn.mixture import GaussianMixture  # Slow to import.

        points = self._starts.features
        points = principal_components(points - points.mean(axis=0), 4)
        counts = np.minimum([1, 2, 8, k], min(MANY_CLUSTERS, len(points)))
        mixtures = (GaussianMixture(c, covariance_type="tied", random_state=0) for c in counts)
        one, *more = (mixture.fit(points).bic(points) for mixture in mixtures)
        return float(min(more) - one) / 2


def count_prior(structure: FloatArray, counts: IntArray) -> FloatArray:
    """It has a heavy tail, since people may want finer or coarser clusters than the clearest."""
    return -_TAIL * np.log1p((structure.max() - structure) / _TAIL) - np.log(counts)


def _agreement(first: IntArray, second: IntArray) -> float:
    """The adjusted Rand index in its limit for many items, which is quick to compute."""
    cells = first * (second.max() + 1) + second, first, second
    both, rows, columns = (np.sum((np.bincount(cell) / len(cell)) ** 2) for cell in cells)
    return float((both - rows * columns) / ((rows + columns) / 2 - rows * columns + 1e-9))


def silhouette(points: FloatArray, labels: IntArray) -> float:
    """The mean silhouette, with root mean square distances, which the centres give at once."""
    labels, points = np.unique(labels, return_inverse=True)[1], points - points.mean(axis=0)
    sizes, own = np.bincount(labels), (np.arange(len(labels)), labels)
    centres = membership(labels, len(sizes)).T @ points / sizes[:, None]
    squares = (points**2).sum(axis=1)[:, None] - 2 * points @ centres.T + (centres**2).sum(axis=1)
    squares += np.bincount(labels, squares[own]) / sizes + 1e-12
    inside = np.sqrt(abs(squares[own]) * (sizes / np.maximum(sizes - 1, 1))[labels])
    squares[own] = squares.max()
    outside = np.sqrt(abs(squares.min(axis=1)))
    return float(((outside - inside) / np.maximum(inside, outside) * (sizes > 1)[labels]).mean())
