"""From the fitted model to each item's probabilities and cluster, given all the pairs."""

import warnings
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import logsumexp, softmax

from pairclust.core.threads import parallel_map, row_blocks
from pairclust.core.types import BoolArray, FloatArray, IntArray
from pairclust.graphs.recolouring import recolour
from pairclust.methods.constrained_spectral.items import BLOCK_ROWS
from pairclust.methods.constrained_spectral.mixture import MISLEADING, Mixture
from pairclust.methods.constrained_spectral.pairs import Beliefs, Evidence, blurred, normalised
from pairclust.methods.constrained_spectral.search import SHARES, USUAL_RATE

_STRAY_RATE, _HOLDING_ODDS = 1e-3, 8  # Careful pairs' error rate; the log odds that pairs are so.


class Predictor:
    """Each item's chances before the pairs; and, last, doubt where fits differ or none is near."""

    def __init__(self, fit: Mixture, agreed: FloatArray) -> None:
        self._experts, self._members, self._weights = fit.experts, fit.members, fit.weights
        self._sure = np.maximum(1 - (1 - agreed) * fit.k / max(fit.k - 1, 1), 0.05)
        self._usual = 3 * np.quantile(reach := fit.experts.neighbours[0].reach, 0.95)
        self.fitted = self._table(fit.priors, self._sure, reach)

    def __call__(self, views: list[Any], rows: IntArray) -> FloatArray:
        table, experts = np.empty((len(rows), self.fitted.shape[1])), self._experts

        def predict(block: slice) -> None:
            points = [space(views, rows[block]) for space in experts.spaces]
            scores = np.tensordot(self._weights, experts(self._members, points), 1)
            edges, reach = experts.neighbours[0].edges(points[0])
            table[block] = self._table(normalised(scores)[0], edges @ self._sure, reach)

        parallel_map(predict, row_blocks(len(rows), 1 + BLOCK_ROWS * 10 // (30 + table.shape[1])))
        return table

    def _table(self, priors: FloatArray, sure: FloatArray, reach: FloatArray) -> FloatArray:
        return np.c_[priors, 1 - sure / (1 + np.minimum(reach / self._usual, 10) ** 4)]


class Posterior:
    """Belief propagation over all the pairs, once they have shown how often the features mislead.

    With ``error_rate=None``, pairs without a person or a confidence are held, unless slips
    explain them much better than misleading features do. With ``more``, one may found a cluster.
    """

    def __init__(self, evidence: Evidence, priors: FloatArray, cut: float, more: bool) -> None:
        linked = np.flatnonzero(evidence.linked if evidence.linked.any() else [1])
        self.beliefs = beliefs = Beliefs(evidence[linked], priors[linked])
        self._more, self._priors = more, priors[linked]
        votes, groups = beliefs.evidence.votes, beliefs.evidence.groups
        for _ in range(6):
            beliefs(blurred(self._priors, MISLEADING), 3)
            beliefs.learn_rates()
        fits, learnt, shares = np.array(list(map(self._fit, SHARES))), beliefs.rates, np.log(SHARES)
        # The experts were fitted to these very pairs, so their likelihood counts less.
        usual = -2 * abs(shares - np.log(SHARES[-1] + 2 * cut))
        self.share = share = np.exp(softmax(0.4 * fits + usual) @ shares)
        if (held := votes.unrated & (votes.who < 0) & (evidence.error_rate is None)).any():
            beliefs.rates = np.where(held, _STRAY_RATE, learnt)
            strict = list(map(self._fit, SHARES))
            odds, share = logsumexp(strict) - logsumexp(fits), np.exp(softmax(strict) @ shares)
            beliefs.rates[:, held] = _STRAY_RATE**3  # Firm enough to move a few items.
            # Bethe's likelihood is blind to a contradiction round a cycle, so those are counted.
            broken = votes[held].broken_by(self._decoded(share, held)[1][groups.labels]).sum()
            if _HOLDING_ODDS + odds + broken * np.log(USUAL_RATE) < 0:
                held[:], beliefs.rates, share = False, learnt, self.share
        believed, colours = self._decoded(share, held)
        if np.equal(*colours[groups.cannot.T]).any():
            try:
                colours = recolour(groups.cannot, believed.max(axis=1, keepdims=True) - believed)
            except ValueError as error:
                reason = f"some cannot-links are broken: {getattr(error, 'reason', error)}"
                warnings.warn(reason, stacklevel=4)
        self.chances, self.clusters = blurred(priors, self.share), priors.argmax(axis=1)
        self.chances[linked] = normalised(believed)[0][groups.labels]
        self.clusters[linked] = colours[groups.labels]
        free = evidence.groups.sizes[evidence.groups.labels] == 1
        free[linked[votes[held & votes.same].pairs]] = False
        for empty in [] if more else np.setdiff1d(np.arange(priors.shape[1]), self.clusters):
            if len(spare := np.flatnonzero(free & (np.bincount(self.clusters)[self.clusters] > 1))):
                self.clusters[spare[self.chances[spare, empty].argmax()]] = empty

    def _fit(self, share: float) -> float:
        self.beliefs(blurred(self._priors, share), 3)
        return self.beliefs.log_likelihood

    def _decoded(self, share: float, held: BoolArray) -> tuple[FloatArray, IntArray]:
        """The groups' log chances and clusters. One moves while that breaks fewer held pairs."""
        priors, k = blurred(self._priors, share), self._priors.shape[1]
        groups, votes = self.beliefs.evidence.groups, self.beliefs.evidence.votes[held]
        believed = np.maximum(self.beliefs(priors, 30), -1e9)
        # Where two must-linked items are torn between their clusters, both choose the same.
        colours = (believed - np.linspace(0, 0.02, k) * held.any()).argmax(axis=1)
        own = self.beliefs.members @ np.log(priors)
        ends = np.r_[groups.cannot, groups.labels[votes.pairs]]
        apart = np.r_[np.full(len(groups.cannot), len(votes) + 1), 1 - 2 * votes.same]
        graph = sparse.coo_array((apart * np.not_equal(*ends.T), tuple(ends.T)), (len(own),) * 2)
        graph, moved = (graph + graph.T).tocsr(), True
        while moved:
            clashing, moved = np.unique(ends[np.equal(*colours[ends.T]) == (apart > 0)]), False
            sure = own[clashing, colours[clashing].clip(max=k - 1)] - normalised(own[clashing])[1]
            for group in clashing[np.argsort(sure, kind="stable")]:
                edges, size = slice(*graph.indptr[group : group + 2]), max(k, colours.max() + 1)
                others = colours[graph.indices[edges]]
                costs = np.bincount(others, graph.data[edges], size + self._more)
                misfit = np.r_[-own[group], np.full(len(costs) - k, np.inf)]
                best, now = np.lexsort((misfit, costs))[0], colours[group]
                if (costs[best], misfit[best]) < (costs[now], misfit[now]):
                    colours[group], moved = best, True
        return believed, colours
