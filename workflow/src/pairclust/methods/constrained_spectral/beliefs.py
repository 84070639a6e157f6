"""Belief propagation over the pairs, and the estimate of how often they are wrong."""

import numpy as np
from scipy.special import expit, logit

from pairclust.constraints.pairs import membership
from pairclust.core.types import FloatArray, IntArray
from pairclust.methods.constrained_spectral.evidence import Evidence

USUAL_RATE, _PRIOR_VOTES = 0.05, 10
"""The prior on an error rate: its mean, and how many votes it is worth."""
_USELESS_RATE = 0.3
_TURNS = 3
"""Groups send in turns, since messages that are all renewed at once can swing for ever."""
_TINY = 1e-12


def normalised(logs: FloatArray) -> tuple[FloatArray, FloatArray]:
    """The softmax of each row, and the log of its normaliser."""
    top = logs.max(axis=1, keepdims=True, initial=-np.inf)
    values = np.exp(logs - top)
    totals = values.sum(axis=1, keepdims=True)
    return values / totals, (top + np.log(totals)).ravel()


class Beliefs:
    """Sum-product messages between the groups, which are kept from one call to the next."""

    def __init__(self, evidence: Evidence, k: int) -> None:
        self.evidence, self.votes = evidence, evidence.votes
        groups, self._anchors = evidence.groups, evidence.anchors[:k]
        rules = groups.cannot[~np.isin(groups.cannot, self._anchors).all(axis=1)]
        ends = np.sort(groups.labels[self.votes.pairs], axis=1)
        self._across = ends[:, 0] < ends[:, 1]
        keys, edges = np.unique(
            np.r_[ends[self._across], rules] @ [groups.count, 1], return_inverse=True
        )
        self._edge_of, self._ruled = np.split(edges, [self._across.sum()])
        self._nodes, ends = np.unique(np.r_[divmod(keys, groups.count)], return_inverse=True)
        # Messages e and e + edges run along the same edge, in opposite directions.
        self._senders, self._back = ends, np.roll(np.arange(len(ends)), len(keys))
        turns = (np.flatnonzero(ends % _TURNS == turn) for turn in range(_TURNS))
        self._turns = [(t, membership(ends[self._back[t]], len(self._nodes)).T) for t in turns]
        self._messages = np.ones((len(ends), k))
        self._heard = np.zeros((len(self._nodes), k))
        self.members = membership(groups.labels, groups.count).T * evidence.weights
        given = USUAL_RATE if evidence.error_rate in (None, "auto") else evidence.error_rate
        given = given or USUAL_RATE  # At 0, the only votes without a confidence are people's.
        self.rates = np.tile(np.where(self.votes.unrated, given, 1 - self.votes.confidence), (2, 1))
        """Each vote's chance of a missed "same", and of a false one."""
        self.together = np.ones(len(self.votes))
        """For each vote, the chance that its items share a cluster, given all the pairs."""
        self.log_likelihood = 0.0

    def restarted(self) -> "Beliefs":
        self._messages[:], self._heard[:] = 1, 0
        return self

    def __call__(self, priors: FloatArray, sweeps: int) -> FloatArray:
        """Each group's log chance of each cluster, from its items' chances before the pairs."""
        k, same = priors.shape[1], self.votes.same
        own = self.members @ np.log(priors)
        own[self._anchors] -= np.where(np.eye(k)[: len(self._anchors)], 0, np.inf)
        chances, evidence = normalised(own)
        missed, false = self.rates
        apart = np.log(np.where(same, false, 1 - false))
        strengths = np.log(np.where(same, 1 - missed, missed)) - apart
        edges = np.bincount(self._edge_of, strengths[self._across], len(self._back) // 2)
        edges = np.clip(edges, np.log(_TINY), -np.log(_TINY))
        edges[self._ruled] = np.log(_TINY)
        # People who often err also misjudge items whole, so many answers count for fewer.
        misjudged = self.rate * (1 - self.trust) / 2
        seen = np.log((1 - misjudged) * chances[self._nodes] + misjudged / k + 1e-300)
        gains = np.tile(np.expm1(edges), 2)[:, None]
        for _ in range(sweeps):
            if max(self._send(seen, gains, turn) for turn in range(_TURNS)) < 0.1:
                break
        beliefs, totals = normalised(seen + self._heard)
        first, second = np.split(self._cavities(beliefs[self._senders], slice(None)), 2)
        alone = np.clip(np.einsum("ij,ij->i", first, second), _TINY, 1 - _TINY)
        self.together[self._across] = expit(logit(alone) + edges)[self._edge_of]
        # Bethe's approximation, which is exact where the pairs form no cycle.
        bethe = totals.sum() - np.log1p(np.expm1(edges) * alone).sum()
        answers = apart.sum() + strengths[~self._across].sum()
        self.log_likelihood = float(evidence.sum() + bethe + answers)
        told = normalised(self._heard)[0]
        own[self._nodes] += np.log((1 - misjudged) * told + misjudged / k + 1e-300)
        return own

    def _send(self, own: FloatArray, gains: FloatArray, turn: int) -> float:
        """Renew the messages of every third group, and return their greatest change."""
        sent, receivers = self._turns[turn]
        chances = normalised(own[turn::_TURNS] + self._heard[turn::_TURNS])[0]
        messages = 1 + gains[sent] * self._cavities(chances[self._senders[sent] // _TURNS], sent)
        changes = np.log(np.maximum(messages, _TINY, out=messages) / self._messages[sent])
        self._heard += receivers @ changes
        self._messages[sent] = messages
        return float(abs(changes).max(initial=0))

    def _cavities(self, chances: FloatArray, sent: IntArray | slice) -> FloatArray:
        """The senders' chances without what their receivers told them."""
        chances /= self._messages[self._back[sent]]
        return chances / chances.sum(axis=1, keepdims=True)

    @property
    def rate(self) -> float:
        """The mean chance that a vote is wrong."""
        return float(self.rates.sum() / max(self.rates.size, 1))

    @property
    def trust(self) -> float:
        """How far the votes may shape the clusters: 1 if all are right, 0 if many are wrong."""
        return max(1 - (self.rate / _USELESS_RATE) ** 2, 1e-9)

    @property
    def chance_wrong(self) -> FloatArray:
        return np.where(self.votes.same, 1 - self.together, self.together)

    def learn_rates(self) -> None:
        """The M step: one rate for nobody's votes, and two for each person, shrunk to the pool."""
        votes, wrong = self.votes, self.chance_wrong
        if self.evidence.error_rate in (None, "auto"):
            unsigned = votes.unrated & (votes.who < 0)
            self.rates[:, unsigned] = min(_shrunk(wrong[unsigned], unsigned.sum(), USUAL_RATE), 0.5)
        signed = votes.unrated & (votes.who >= 0)
        if signed.any():
            who, wrong, same = votes.who[signed], wrong[signed], votes.same[signed]
            overall = _shrunk(wrong, len(who), USUAL_RATE)
            each = (np.bincount(who, wrong) + _PRIOR_VOTES * overall) / (
                np.bincount(who) + _PRIOR_VOTES
            )
            for row, chances in enumerate([self.together[signed], 1 - self.together[signed]]):
                errors = wrong * (same == row)
                centre = each * _shrunk(errors, chances.sum(), overall) / overall
                rates = np.bincount(who, errors) + _PRIOR_VOTES * centre
                rates /= np.bincount(who, chances) + _PRIOR_VOTES
                self.rates[row, signed] = np.minimum(rates, 0.9)[who]


def _shrunk(errors: FloatArray, count: float, centre: float) -> float:
    return float((errors.sum() + _PRIOR_VOTES * centre) / (count + _PRIOR_VOTES))
