"""From the fitted model to each item's probabilities and cluster, given all the pairs."""

import warnings
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import logsumexp, softmax

from pairclust.core.threads import parallel_map, row_blocks
from pairclust.core.types import BoolArray, FloatArray, IntArray
from pairclust.graphs.recolouring import recolour
from pairclust.methods.constrained_spectral.beliefs import Beliefs, normalised
from pairclust.methods.constrained_spectral.evidence import Evidence
from pairclust.methods.constrained_spectral.items import BLOCK_ROWS, rows_of
from pairclust.methods.constrained_spectral.mixture import blurred
from pairclust.methods.constrained_spectral.search import SHARES, Found
from pairclust.methods.constrained_spectral.tune import T

_RULE = 1e6
"""How many held pairs a rule outweighs."""


class Predictor:
    """Each item's chances before the pairs: even where fits disagree or no item is near."""

    def __init__(self, found: Found, views: list[Any]) -> None:
        fit, self._doubt = found.best, found.doubt
        self._experts, self._members, self._weights = fit.experts, fit.members, fit.weights
        self._neighbours, self._space = fit.experts.neighbours[0], fit.experts.spaces[0]
        self._usual = np.quantile(self._neighbours.reach, 0.95) + 1e-100
        self.fitted = self._doubted(fit.priors, found.doubt, self._neighbours.reach, views)

    def __call__(self, views: list[Any], rows: IntArray) -> FloatArray:
        def predicted(block: slice) -> FloatArray:
            some = rows_of(views, rows[block])
            scores = np.tensordot(self._weights, self._experts(self._members, some), 1)
            edges, reach = self._neighbours.of(self._space(some))
            return self._doubted(normalised(scores)[0], edges @ self._doubt, reach, some)

        blocks = row_blocks(len(rows), 1 + BLOCK_ROWS * 10 // (10 + self.fitted.shape[1]))
        return np.vstack([self.fitted[:0], *parallel_map(predicted, blocks, description="items")])

    def _doubted(
        self, chances: FloatArray, doubt: FloatArray, reach: FloatArray, views: list[Any]
    ) -> FloatArray:
        far = np.minimum(np.hypot(reach, self._space.excess(views)) / self._usual, 100)
        k = chances.shape[1]
        trust = np.maximum(1 - T.doubt * doubt * k / max(k - 1, 1), 0.05) / (1 + (far / 3) ** 4)
        return blurred(chances, 1 - trust[:, None])


class Posterior:
    """Belief propagation over all the pairs, once they have shown how far the features mislead.

    With ``error_rate=None``, the pairs of nobody and of no confidence hold, unless a rate of error
    explains them much better than misleading features do.
    """

    def __init__(self, evidence: Evidence, priors: FloatArray) -> None:
        linked = np.flatnonzero(evidence.linked) if evidence.linked.any() else np.arange(1)
        self._evidence, self._linked = evidence, linked
        self.beliefs = beliefs = Beliefs(evidence.subset(linked), priors.shape[1])
        some, votes = priors[linked], beliefs.votes
        for _ in range(6):
            beliefs(blurred(some, T.eps), 3)
            beliefs.learn_rates()
        fits = self._fits(some)
        self.held = votes.unrated & (votes.who < 0) & (evidence.error_rate is None)
        if self.held.any():
            learnt, beliefs.rates = beliefs.rates, np.where(self.held, T.stray, beliefs.rates)
            strict = self._fits(some)
            if logsumexp(strict) + T.odds > logsumexp(fits):
                fits, beliefs.rates[:, self.held] = strict, T.stray**2
            else:
                self.held[:], beliefs.rates = False, learnt
        self.share = float(softmax(fits) @ SHARES)
        self.chances = blurred(priors, self.share)
        self._believed = beliefs(self.chances[linked], 30)
        self.chances[linked] = normalised(self._believed)[0][beliefs.evidence.groups.labels]

    def _fits(self, priors: FloatArray) -> FloatArray:
        """For each share of items that the features misplace, its log prior and likelihood."""
        fits = []
        for share in SHARES:
            self.beliefs(blurred(priors, share), 5)
            fits.append(self.beliefs.log_likelihood)
        return np.array(fits) - T.peta * np.arange(len(SHARES))

    def clusters(self, more: bool) -> IntArray:
        """Labels that keep the rules and the held pairs; in ``more`` clusters, if allowed."""
        groups, votes = self.beliefs.evidence.groups, self.beliefs.votes[self.held]
        ends = np.r_[groups.cannot, groups.labels[votes.pairs]]
        costs = np.r_[np.full(len(groups.cannot), _RULE), 1 - 2 * votes.same]
        costs[ends[:, 0] == ends[:, 1]] = 0
        graph = sparse.coo_array((costs, tuple(ends.T)), shape=(groups.count,) * 2)
        graph, k = (graph + graph.T).tocsr(), self._believed.shape[1]
        # Where two must-linked items are torn between their clusters, both choose the same.
        believed = np.maximum(self._believed, -1e9) - 0.02 * np.arange(k) / k * self.held.any()
        colours = _descended(believed.argmax(axis=1), believed, graph, ends, costs > 0, more)
        if np.equal(*colours[groups.cannot.T]).any():
            try:
                colours = recolour(groups.cannot, believed.max(axis=1, keepdims=True) - believed)
            except ValueError as error:
                reason = getattr(error, "reason", error)
                warnings.warn(f"some cannot-links are broken: {reason}", stacklevel=4)
        clusters = self.chances.argmax(axis=1)
        clusters[self._linked] = colours[groups.labels]
        return clusters if more else self._without_empty(clusters)

    def _without_empty(self, clusters: IntArray) -> IntArray:
        """Give each empty cluster the group that is likeliest there."""
        groups = self._evidence.groups
        colours, chances = clusters[groups.firsts], self.chances
        for empty in np.setdiff1d(np.arange(chances.shape[1]), colours):
            movable = np.flatnonzero(np.bincount(colours)[colours] > 1)
            if len(movable):
                colours[movable[chances[groups.firsts[movable], empty].argmax()]] = empty
        return colours[groups.labels]


def _descended(
    colours: IntArray,
    believed: FloatArray,
    graph: sparse.csr_array,
    ends: IntArray,
    apart: BoolArray,
    more: bool,
) -> IntArray:
    """Move one group at a time, the least sure first, while that breaks fewer pairs."""
    moved, k = True, believed.shape[1]
    while moved:
        moved = False
        clashing = np.unique(ends[np.equal(*colours[ends.T]) == apart])
        sure = normalised(believed[clashing])[0].max(axis=1)
        for group in clashing[np.argsort(sure, kind="stable")]:
            edges = slice(*graph.indptr[group : group + 2])
            size = max(k, colours.max() + 1) + more
            costs = np.bincount(colours[graph.indices[edges]], graph.data[edges], size)
            best = np.lexsort((np.r_[-believed[group], np.full(size - k, np.inf)], costs))[0]
            if costs[best] < costs[colours[group]]:
                colours[group], moved = best, True
    return colours
