"""One model of all pairs: belief propagation, and how far the pairs deserve trust.

A pair multiplies the odds that its two groups share a cluster by exp(strength). The strength is
minus infinity for a cannot-link that is a rule, and +-log((1 - e) / e) for a vote of error rate e.
"""

import numpy as np
from scipy.special import expit, logit, softmax

from pairclust.constraints.pairs import membership
from pairclust.core.types import FloatArray, IntArray
from pairclust.methods.constrained_spectral.evidence import Evidence

_TURNS = 3
_MOST_RULE_ENTRIES = 3_000_000
_FIRST_RATE = 0.05
_RATES = np.geomspace(0.005, 0.5, 40)
_STEADY = 0.1
_TINY, _SURE = 1e-12, 15.0


class Beliefs:
    """Sum-product messages between the groups, which are kept from one call to the next."""

    def __init__(self, evidence: Evidence, k: int) -> None:
        self.evidence = evidence
        groups, votes = evidence.groups, evidence.votes
        # Past this size, the cannot-links of the busiest groups are left to the final repair.
        busy = np.bincount(groups.cannot.ravel(), minlength=groups.count)[groups.cannot].sum(axis=1)
        rules = groups.cannot[np.argsort(busy, kind="stable")[: _MOST_RULE_ENTRIES // k]]
        ends = np.sort(groups.labels[votes.pairs], axis=1)
        self._across = ends[:, 0] < ends[:, 1]
        keys = np.r_[ends[self._across], rules] @ [groups.count, 1]
        keys, places = np.unique(keys, return_inverse=True)
        self._edge_of, self._ruled = np.split(places, [self._across.sum()])
        self._nodes, ends = np.unique(np.r_[divmod(keys, groups.count)], return_inverse=True)
        # Messages e and e + edges run along the same edge, in opposite directions.
        self._senders, self._back = ends, np.roll(np.arange(len(ends)), len(keys))
        turns = (np.flatnonzero(ends % _TURNS == turn) for turn in range(_TURNS))
        self._turns = [(t, membership(ends[self._back[t]], len(self._nodes)).T) for t in turns]
        self._messages = np.ones((len(ends), k))
        self._heard = np.zeros((len(self._nodes), k))
        self._members = membership(groups.labels, groups.count).T
        rate = _FIRST_RATE if evidence.error_rate == "auto" else float(evidence.error_rate)
        right = np.where(votes.unrated, 1 - rate, votes.confidence)
        self.strengths = np.where(votes.same, 1, -1) * logit(right)
        self.together = np.ones(len(votes))
        """For each vote, the chance that its items share a cluster, given all but that vote."""

    def __call__(self, scores: FloatArray, sweeps: int) -> FloatArray:
        """Each group's log chance of each cluster, up to a constant, from its items' scores."""
        totals = self._members @ scores
        if not len(self._nodes):
            return totals
        edges = np.bincount(self._edge_of, self.strengths[self._across], len(self._back) // 2)
        edges = np.clip(edges, np.log(_TINY), -np.log(_TINY))
        edges[self._ruled] = -np.inf
        # A message is worth 27 nats at most, so a large group's scores are scaled to below that.
        spreads = np.maximum(np.ptp(totals[self._nodes], axis=1, keepdims=True), _SURE)
        scales = spreads / (_SURE + np.log1p(spreads - _SURE))
        own, gains = totals[self._nodes] / scales, np.tile(np.expm1(edges), 2)[:, None]
        for _ in range(sweeps):
            if max(self._send(own, gains, turn) for turn in range(_TURNS)) < _STEADY:
                break
        if len(self._edge_of):
            chances = softmax(own + self._heard, axis=1)
            ways = self._edge_of, self._back[self._edge_of]
            first, second = (self._cavities(chances[self._senders[way]], way) for way in ways)
            alone = np.clip(np.einsum("ij,ij->i", first, second), _TINY, 1 - _TINY)
            other_votes = edges[self._edge_of] - self.strengths[self._across]
            self.together[self._across] = expit(logit(alone) + other_votes)
        totals[self._nodes] += scales * self._heard
        return totals

    def _send(self, own: FloatArray, gains: FloatArray, turn: int) -> float:
        """Renew the messages of every third group, and return their greatest change."""
        sent, receivers = self._turns[turn]
        chances = softmax(own[turn::_TURNS] + self._heard[turn::_TURNS], axis=1)
        cavities = self._cavities(chances[self._senders[sent] // _TURNS], sent)
        messages = 1 + _TINY + gains[sent] * cavities
        changes = np.log(messages / self._messages[sent])
        self._heard += receivers @ changes
        self._messages[sent] = messages
        return float(abs(changes).max(initial=0))

    def _cavities(self, chances: FloatArray, sent: IntArray) -> FloatArray:
        """The senders' chances without what their receivers told them."""
        chances /= self._messages[self._back[sent]]
        return chances / (chances @ np.ones(chances.shape[1]))[:, None]

    @property
    def chance_wrong(self) -> FloatArray:
        log_odds = logit(self.together) + self.strengths
        return expit(np.where(self.evidence.votes.same, -log_odds, log_odds))

    def learn_error_rate(self, blind: float) -> None:
        """Set the strengths from how well all else predicts each vote.

        ``blind`` is the chance that two random items share a cluster.
        """
        if not self.evidence.estimates_rate:
            return
        votes = self.evidence.votes
        same, together = votes.same[votes.unrated], self.together[votes.unrated]
        right = np.where(same, together, 1 - together)
        fits = np.array([np.log(rate + right * (1 - 2 * rate)).sum() for rate in _RATES])
        strength = logit(1 - softmax(fits) @ _RATES)
        # Answers that ignore the items can have a low error rate: "different" is mostly right.
        low, high = sorted([blind, together.mean()])
        must = min(strength, _most_strength(right[same], low))
        cannot = min(strength, _most_strength(right[~same], 1 - high))
        self.strengths[votes.unrated] = np.where(same, must, -cannot)


def _most_strength(right: FloatArray, blind: float) -> float:
    """The greatest strength that fits about as well as any, if ``blind`` are right by chance."""
    gains = 1 / _RATES - 2
    fits = np.array([np.log((1 + gain * right) / (1 + gain * blind)).sum() for gain in gains])
    return float(np.log1p(gains[fits >= fits.max() - 1].max()))
