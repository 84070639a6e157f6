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
    """Each item's chances before the pairs, with a last column for the doubt in them.

    The doubt is the weight of the fits that put the item elsewhere, and grows where no item is near.
    """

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
        return np.c_[chances, 1 - trust]


class Posterior:
    """Belief propagation over all the pairs, once they have shown how far the features mislead.

    With ``error_rate=None``, the pairs of nobody and of no confidence hold, unless a rate of error
    explains them much better than misleading features do.
    """

    def __init__(self, evidence: Evidence, priors: FloatArray, usual, more) -> None:
        self._usual = usual
        priors, doubt = priors[:, :-1], priors[:, -1:]
        linked = np.flatnonzero(evidence.linked) if evidence.linked.any() else np.arange(1)
        self._evidence, self._linked = evidence, linked
        self.beliefs = beliefs = Beliefs(evidence.subset(linked), priors.shape[1])
        some, votes = priors[linked], beliefs.votes
        for _ in range(6):
            beliefs(blurred(some, T.eps), 3)
            beliefs.learn_rates()
        fits, learnt = self._fits(some), beliefs.rates
        self.share = float(softmax(fits) @ SHARES)
        self.chances, self._more = blurred(priors, self.share), more
        self.held = votes.unrated & (votes.who < 0) & (evidence.error_rate is None)
        if self.held.any():
            beliefs.rates = np.where(self.held, T.stray, learnt)
            odds = T.odds + logsumexp(self._fits(some)) - logsumexp(fits)
            beliefs.rates[:, self.held] = T.stray**2
            # Bethe's likelihood is blind to a contradiction round a cycle, so those are counted.
            if odds + np.log(T.rate) * votes[self.held].broken_by(self._decoded()[1]).sum() < 0:
                self.held[:], beliefs.rates = False, learnt
        believed, colours = self._decoded(insist=True)
        self.chances[linked] = normalised(believed)[0]
        clusters = self.chances.argmax(axis=1)
        clusters[linked] = colours
        self.chances = blurred(self.chances, doubt)
        self.clusters = clusters if more else self._without_empty(clusters)

    def _fits(self, priors: FloatArray) -> FloatArray:
        """For each share of items that the features misplace, its log prior and likelihood."""
        fits = []
        for share in SHARES:
            self.beliefs(blurred(priors, share), 5)
            fits.append(self.beliefs.log_likelihood)
        return np.array(fits) - T.peta * abs(np.log(SHARES / self._usual))

    def _decoded(self, insist: bool = False) -> tuple[FloatArray, IntArray]:
        """The linked items' log chances, and clusters that keep the rules and the held pairs."""
        groups, votes = self.beliefs.evidence.groups, self.beliefs.votes[self.held]
        ends = np.r_[groups.cannot, groups.labels[votes.pairs]]
        costs = np.r_[np.full(len(groups.cannot), _RULE), 1 - 2 * votes.same]
        priors = self.chances[self._linked]
        believed = np.maximum(self.beliefs.restarted()(priors, 30), -1e9)
        # Where two must-linked items are torn between their clusters, both choose the same.
        colours = (believed - np.linspace(0, 0.02, priors.shape[1]) * self.held.any()).argmax(axis=1)
        own = self.beliefs.members @ np.log(priors)
        colours = _descended(colours, own, ends, costs * np.not_equal(*ends.T), self._more)
        if insist and np.equal(*colours[groups.cannot.T]).any():
            try:
                colours = recolour(groups.cannot, believed.max(axis=1, keepdims=True) - believed)
            except ValueError as error:
                reason = getattr(error, "reason", error)
                warnings.warn(f"some cannot-links are broken: {reason}", stacklevel=5)
        return believed[groups.labels], colours[groups.labels]

    def _without_empty(self, clusters: IntArray) -> IntArray:
        """Give each empty cluster the group that is likeliest there."""
        groups = self._evidence.groups
        colours, chances = clusters[groups.firsts], self.chances
        must = self.beliefs.votes[self.held].only("must").pairs
        free = ~np.isin(np.arange(groups.count), groups.labels[self._linked[must]])
        for empty in np.setdiff1d(np.arange(chances.shape[1]), colours):
            movable = np.flatnonzero((np.bincount(colours)[colours] > 1) & free)
            if len(movable):
                colours[movable[chances[groups.firsts[movable], empty].argmax()]] = empty
        return colours[groups.labels]


def _descended(
    colours: IntArray,
    own: FloatArray,
    ends: IntArray,
    weights: FloatArray,
    more: bool,
) -> IntArray:
    """Move one group at a time, the least sure first, while that breaks fewer pairs."""
    graph = sparse.coo_array((weights, tuple(ends.T)), shape=(len(own),) * 2)
    graph = (graph + graph.T).tocsr()
    moved, k = True, own.shape[1]
    while moved:
        moved = False
        clashing = np.unique(ends[np.equal(*colours[ends.T]) == (weights > 0)])
        sure = normalised(own[clashing])[0][np.arange(len(clashing)), colours[clashing].clip(max=k - 1)]
        for group in clashing[np.argsort(sure, kind="stable")]:
            edges = slice(*graph.indptr[group : group + 2])
            size = max(k, colours.max() + 1) + more
            costs = np.bincount(colours[graph.indices[edges]], graph.data[edges], size)
            misfit = np.r_[-own[group], np.full(size - k, np.inf)]
            best, now = np.lexsort((misfit, costs))[0], colours[group]
            if (costs[best], misfit[best]) < (costs[now], misfit[now]):
                colours[group], moved = best, True
    return colours
