"""From the fitted model to each item's probabilities and cluster, given all the pairs."""

import warnings
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import logsumexp, softmax

from pairclust.core.threads import parallel_map, row_blocks
from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.recolouring import recolour
from pairclust.methods.constrained_spectral.beliefs import USUAL_RATE, Beliefs, normalised
from pairclust.methods.constrained_spectral.evidence import Evidence
from pairclust.methods.constrained_spectral.items import BLOCK_ROWS, rows_of
from pairclust.methods.constrained_spectral.mixture import MISLEADING, SHARES, blurred
from pairclust.methods.constrained_spectral.search import Found

_STRAY_RATE, _HOLDING_ODDS = 1e-3, 8
"""The error rate of careful pairs, and the log odds that pairs are such under the default."""


class Predictor:
    """Each item's chances before the pairs; and its doubt, where fits differ or no item is near."""

    def __init__(self, found: Found, views: list[Any]) -> None:
        fit, self._disputed = found.best, found.doubt
        self._experts, self._members, self._weights = fit.experts, fit.members, fit.weights
        self._neighbours, self._space = fit.experts.neighbours[0], fit.experts.spaces[0]
        self.fitted = fit.priors, self._doubt(found.doubt, self._neighbours.reach, views)

    def __call__(self, views: list[Any], rows: IntArray) -> tuple[FloatArray, FloatArray]:
        k = self._members.shape[1]
        chances, doubt = np.empty((len(rows), k)), np.empty((len(rows), 1))

        def predict(block: slice) -> None:
            some = rows_of(views, rows[block])
            scores = np.tensordot(self._weights, self._experts(self._members, some), 1)
            edges, reach = self._neighbours.of(self._space(some))
            chances[block] = normalised(scores)[0]
            doubt[block] = self._doubt(edges @ self._disputed, reach, some)

        parallel_map(predict, row_blocks(len(rows), 1 + BLOCK_ROWS * 10 // (10 + k)))
        return chances, doubt

    def _doubt(self, disputed: FloatArray, reach: FloatArray, views: list[Any]) -> FloatArray:
        k, usual = self._members.shape[1], 3 * np.quantile(self._neighbours.reach, 0.95) + 1e-100
        far = np.minimum(np.hypot(reach, self._space.excess(views)) / usual, 10)
        return 1 - (np.maximum(1 - disputed * k / max(k - 1, 1), 0.05) / (1 + far**4))[:, None]


class Posterior:
    """Belief propagation over all the pairs, once they have shown how often the features mislead.

    With ``error_rate=None``, pairs without a person or a confidence are ``held``, unless slips
    explain them much better than misleading features do. With ``more``, one may found a cluster.
    """

    def __init__(self, evidence: Evidence, priors: FloatArray, overlap: float, more: bool) -> None:
        self._linked = linked = np.flatnonzero(evidence.linked if evidence.linked.any() else [1])
        self.beliefs = beliefs = Beliefs(evidence.subset(linked), priors.shape[1])
        self._more, some, votes = more, priors[linked], beliefs.votes
        for _ in range(6):
            beliefs(blurred(some, MISLEADING), 3)
            beliefs.learn_rates()
        fits, learnt = self._fits(some), beliefs.rates
        usual = -2 * abs(np.log(SHARES / (SHARES[0] + 4 * overlap)))
        # The experts were fitted to these very pairs, so their likelihood counts less.
        self.share = share = _mean_share(0.4 * fits + usual)
        self.chances = blurred(priors, self.share)
        self.held = votes.unrated & (votes.who < 0) & (evidence.error_rate is None)
        if self.held.any():
            beliefs.rates = np.where(self.held, _STRAY_RATE, learnt)
            strict = self._fits(some)
            odds, share = _HOLDING_ODDS + logsumexp(strict) - logsumexp(fits), _mean_share(strict)
            beliefs.rates[:, self.held] = _STRAY_RATE**2  # Firm enough to move a few items.
            # Bethe's likelihood is blind to a contradiction round a cycle, so those are counted.
            broken = votes[self.held].broken_by(self._decoded(blurred(some, share))[1]).sum()
            if odds + broken * np.log(USUAL_RATE) < 0:
                self.held[:], beliefs.rates, share = False, learnt, self.share
        believed, colours = self._decoded(blurred(some, share), insist=True)
        self.chances[linked] = normalised(believed)[0]
        self.clusters = self.chances.argmax(axis=1)
        self.clusters[linked] = colours
        if not more:
            self._fill_empty(evidence)

    def _fits(self, priors: FloatArray) -> FloatArray:
        """The log-likelihood of the pairs, for each share of items that the features misplace."""
        fits = []
        for share in SHARES:
            self.beliefs(blurred(priors, share), 5)
            fits.append(self.beliefs.log_likelihood)
        return np.array(fits)

    def _decoded(self, priors: FloatArray, insist: bool = False) -> tuple[FloatArray, IntArray]:
        """The linked items' log chances, and clusters that keep the rules and the held pairs."""
        groups, votes = self.beliefs.evidence.groups, self.beliefs.votes[self.held]
        ends = np.r_[groups.cannot, groups.labels[votes.pairs]]
        weights = np.r_[np.full(len(groups.cannot), len(votes) + 1), 1 - 2 * votes.same]
        believed = np.maximum(self.beliefs.restarted()(priors, 30), -1e9)
        # Where two must-linked items are torn between their clusters, both choose the same.
        colours = (believed - np.linspace(0, 0.02, priors.shape[1]) * self.held.any()).argmax(1)
        own = self.beliefs.members @ np.log(priors)
        colours = _descended(colours, own, ends, weights * np.not_equal(*ends.T), self._more)
        if insist and np.equal(*colours[groups.cannot.T]).any():
            try:
                colours = recolour(groups.cannot, believed.max(axis=1, keepdims=True) - believed)
            except ValueError as error:
                reason = getattr(error, "reason", error)
                warnings.warn(f"some cannot-links are broken: {reason}", stacklevel=5)
        return believed[groups.labels], colours[groups.labels]

    def _fill_empty(self, evidence: Evidence) -> None:
        """Give each empty cluster the group that is likeliest there, of those that are free."""
        groups, must = evidence.groups, self.beliefs.votes[self.held].only("must").pairs
        free = ~np.isin(np.arange(groups.count), groups.labels[self._linked[must]])
        colours = self.clusters[groups.firsts]
        for empty in np.setdiff1d(np.arange(self.chances.shape[1]), colours):
            if len(movable := np.flatnonzero((np.bincount(colours)[colours] > 1) & free)):
                colours[movable[self.chances[groups.firsts[movable], empty].argmax()]] = empty
        self.clusters = colours[groups.labels]


def _mean_share(fits: FloatArray) -> float:
    return float(np.exp(softmax(fits) @ np.log(SHARES)))


def _descended(
    colours: IntArray, own: FloatArray, ends: IntArray, weights: FloatArray, more: bool
) -> IntArray:
    """Move one group at a time, the least sure first, while that breaks fewer pairs or fits better.

    A pair's weight is positive if its ends are to be apart.
    """
    graph = sparse.coo_array((weights, tuple(ends.T)), shape=(len(own),) * 2)
    graph, moved, k = (graph + graph.T).tocsr(), True, own.shape[1]
    while moved:
        clashing, moved = np.unique(ends[np.equal(*colours[ends.T]) == (weights > 0)]), False
        sure = own[clashing, colours[clashing].clip(max=k - 1)] - normalised(own[clashing])[1]
        for group in clashing[np.argsort(sure, kind="stable")]:
            edges, size = slice(*graph.indptr[group : group + 2]), max(k, colours.max() + 1) + more
            costs = np.bincount(colours[graph.indices[edges]], graph.data[edges], size)
            misfit = np.r_[-own[group], np.full(size - k, np.inf)]
            best, now = np.lexsort((misfit, costs))[0], colours[group]
            if (costs[best], misfit[best]) < (costs[now], misfit[now]):
                colours[group], moved = best, True
    return colours
