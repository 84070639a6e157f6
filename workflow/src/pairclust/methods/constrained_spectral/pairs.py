"""The pairs as the model reads them, and belief propagation over them."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import connected_components

from pairclust.constraints.blocks import Blocks
from pairclust.constraints.links import Constraints, given_pairs, known_blocks, rules_and_votes
from pairclust.constraints.pairs import canonical_pairs, membership, no_pairs, pair_matrix
from pairclust.core.types import FloatArray, IntArray

USUAL_RATE, _PRIOR_VOTES = 0.05, 10  # The prior on an error rate: its mean, and its worth.
_USELESS_RATE, _TURNS, _TINY = 0.25, 3, 1e-12


class Evidence:
    """``groups`` are what rules join, and ``anchors`` are groups that all exclude each other."""

    def __init__(self, links: Constraints, error_rate: float | str | None) -> None:
        self._links, self.error_rate, items = links, error_rate, np.arange(len(links))
        rules, self.votes = rules_and_votes(links, error_rate)
        given, known = given_pairs(rules), known_blocks(rules.propagate())
        self.listed = self.votes + replace(given.votes, confidence=np.ones(len(given.votes)))
        self.linked = known.linked | np.isin(items, self.listed.pairs)
        rank = np.argsort(np.argsort(known.firsts))  # So the order of the pairs cannot matter.
        cannot = canonical_pairs(rank[known.cannot], known.count)
        self.groups = Blocks(rank[known.labels], no_pairs(), cannot)
        # A track is one observation. Blocks that all exclude each other are labels, and no tracks.
        blocks = given.blocks.as_joined()
        count = len(np.unique(blocks.labels[blocks.linked]))
        labelled = len(blocks.cannot) == count * (count - 1) // 2
        self.tracks = items if labelled else blocks.firsts[blocks.labels]
        self.weights = 1 / np.bincount(self.tracks)[self.tracks]
        apart, self.anchors = pair_matrix(cannot, known.count), items[:0]
        free = np.lexsort((-self.groups.sizes, -np.diff(apart.indptr)))[: apart.nnz]
        while len(free):
            self.anchors = np.r_[self.anchors, free[0]]
            free = free[np.isin(free, apart[free[:1]].indices, kind="table")]

    def __getitem__(self, items: IntArray) -> "Evidence":
        return Evidence(self._links[items], self.error_rate)

    def bundles(self, k: int, listed: bool = True) -> IntArray:
        """A number that must-linked items share, unless they are half a cluster or more."""
        items = np.arange(len(self.tracks))
        pairs = np.r_[np.c_[items, self.tracks], self.listed.pairs[self.listed.same & listed]]
        parts = connected_components(pair_matrix(pairs, len(items)))[1]
        _, firsts, sizes = np.unique(parts, return_index=True, return_counts=True)
        return np.where(sizes[parts] < len(items) / (2 * k), firsts[parts], items)


class Beliefs:
    """Sum-product messages between the groups, which are kept from one call to the next.

    ``rates`` holds each vote's chance of a missed "same" and of a false one, and ``alike`` the
    chance that items of two clusters look the same to people.
    """

    def __init__(self, evidence: Evidence, start: FloatArray) -> None:
        self.evidence, votes, groups, k = evidence, evidence.votes, evidence.groups, start.shape[1]
        self.members = membership(groups.labels, groups.count).T * evidence.weights
        self._anchors = evidence.anchors[:k]  # Each is fixed in a cluster that it has at the start.
        self._taken = linear_sum_assignment((self.members @ start)[self._anchors], True)[1]
        rules = groups.cannot[~np.isin(groups.cannot, self._anchors).all(axis=1)]
        ends = np.sort(groups.labels[votes.pairs], axis=1)
        self._across = ends[:, 0] < ends[:, 1]
        keys, edges = np.unique(np.r_[ends[self._across], rules] @ [groups.count, 1], False, True)
        self._edge_of, self._ruled = np.split(edges, [self._across.sum()])
        signed = np.setdiff1d(self._edge_of[votes.who[self._across] >= 0], self._ruled)
        # Messages e and e + edges run along the same edge, in opposite directions.
        self._signed = np.tile(np.isin(np.arange(len(keys)), signed), 2)
        self._nodes, self._senders = np.unique(np.r_[divmod(keys, groups.count)], False, True)
        self._back = np.roll(np.arange(2 * len(keys)), len(keys))
        # Groups send in turns, since messages that are all renewed at once can swing for ever.
        turns = (np.flatnonzero(self._senders % _TURNS == turn) for turn in range(_TURNS))
        receivers = membership(self._senders[self._back], len(self._nodes))
        self._turns = [(sent, receivers[sent].T) for sent in turns]
        self._messages, self._heard = np.ones((2 * len(keys), k)), np.zeros((len(self._nodes), k))
        given = USUAL_RATE if evidence.error_rate in (None, 0, "auto") else evidence.error_rate
        self.rates = np.tile(np.where(votes.unrated, given, 1 - votes.confidence), (2, 1))
        self.alike, self.trust, self._misjudged = blurred(np.eye(k), USUAL_RATE), 1.0, _TINY

    def __call__(self, priors: FloatArray, sweeps: int) -> FloatArray:
        """Each group's log chance of each cluster, from its items' chances before the pairs."""
        own, same = self.members @ np.log(priors), self.evidence.votes.same
        own[self._anchors] -= np.where(self._taken[:, None] == np.arange(own.shape[1]), 0, np.inf)
        (chances, self.of_groups), (missed, false) = normalised(own), self.rates
        apart = np.log(np.where(same, false, 1 - false))
        strengths = np.log(np.where(same, 1 - missed, missed)) - apart
        edges = np.bincount(self._edge_of, strengths[self._across], len(self._back) // 2)
        odds = np.exp(edges.clip(np.log(_TINY), -np.log(_TINY)))
        odds[self._ruled] = _TINY
        seen, gains = np.log(blurred(chances[self._nodes], self._misjudged)), np.tile(odds - 1, 2)
        for _ in range(sweeps):
            if max(self._send(seen, gains, turn) for turn in range(_TURNS)) < 0.1:
                break
        beliefs, totals = normalised(seen + self._heard)
        bethe = self.of_groups.sum() + totals.sum() - self._judge(beliefs, odds)
        self.log_likelihood = float(bethe + apart.sum() + strengths[~self._across].sum())
        own[self._nodes] += np.log(blurred(normalised(self._heard)[0], self._misjudged))
        return own

    def _send(self, own: FloatArray, gains: FloatArray, turn: int) -> float:
        """Renew the messages of every third group, and return their greatest change."""
        sent, receivers = self._turns[turn]
        chances = normalised(own[turn::_TURNS] + self._heard[turn::_TURNS])[0]
        chances = self._cavities(chances[self._senders[sent] // _TURNS], sent)
        chances[self._signed[sent]] @= self.alike
        messages = np.maximum(1 + gains[sent, None] * chances, _TINY)
        changes, self._messages[sent] = np.log(messages / self._messages[sent]), messages
        self._heard += receivers @ changes
        return float(abs(changes).max(initial=0))

    def _cavities(self, chances: FloatArray, sent: IntArray | slice) -> FloatArray:
        """The senders' chances without what their receivers told them."""
        chances /= self._messages[self._back[sent]]
        return chances / chances.sum(axis=1, keepdims=True)

    def _judge(self, beliefs: FloatArray, odds: FloatArray) -> float:
        """The E step for the votes. Returns the edges' term in Bethe's log-likelihood."""
        first, second = np.split(self._cavities(beliefs[self._senders], slice(None)), 2)
        signed, same = self._signed[: len(odds)], self.evidence.votes.same
        shared = np.einsum("ij,ij->i", first, second).clip(0, 1)
        looks, both, ends = shared.copy(), shared.copy(), (first[signed], second[signed])
        looks[signed] = (ends[0] @ self.alike * ends[1]).sum(axis=1)
        both[signed] = ends[0] * ends[1] @ self.alike.diagonal()
        totals, chances = 1 - looks + odds * looks, np.ones((3, len(same)))
        each = np.array([odds * looks, shared - both + odds * both, looks * totals]) / totals
        chances[:, self._across] = each[:, self._edge_of]
        self._slips, self.chance_wrong = np.where(same, 1 - chances[:2], chances[:2])
        self.foreseen = chances[2]
        weights = np.array([odds, np.ones_like(odds)]) / totals
        self._confusions = ends[0].T * weights[:, None, signed] @ ends[1]
        return float(np.log(totals).sum())

    def learn_rates(self) -> None:
        """The M step: one rate for nobody's votes, and two for each person, shrunk to the pool."""
        votes, slips = self.evidence.votes, self._slips
        unsigned, signed = votes.unrated & (votes.who < 0), votes.unrated & (votes.who >= 0)
        if self.evidence.error_rate in (None, "auto"):
            self.rates[:, unsigned] = min(_shrunk(slips[unsigned].sum(), unsigned.sum()), 0.5)
        who, slips, same = votes.who[signed], slips[signed], votes.same[signed]
        overall = _shrunk(slips.sum(), len(who))
        each = _shrunk(np.bincount(who, slips), np.bincount(who), overall) / overall
        for row in (0, 1):
            errors, chances = slips * (same == row), np.where(same == row, slips, 1 - slips)
            centre = each * _shrunk(errors.sum(), chances.sum(), overall)
            rates = _shrunk(np.bincount(who, errors), np.bincount(who, chances), centre)
            self.rates[row, signed] = np.minimum(rates, 0.9)[who]
        # People who often err also err alike: they confuse clusters, and misjudge items whole.
        rate = _shrunk(self.chance_wrong.sum(), len(votes))
        self.trust = max(1 - (rate / _USELESS_RATE) ** 2, _TINY)
        self._misjudged = rate * (1 - self.trust) ** 2 / 3
        yes, no = (self._confusions + self._confusions.mT) * [self.alike, 1 - self.alike]
        self.alike = _shrunk(yes, yes + no, blurred(np.eye(len(yes)), rate * (1 - self.trust)))


def _shrunk(errors: Any, count: Any, centre: Any = USUAL_RATE) -> Any:
    return (errors + _PRIOR_VOTES * centre) / (count + _PRIOR_VOTES)


def normalised(logs: FloatArray) -> tuple[FloatArray, FloatArray]:
    """The softmax of each row, and the log of its normaliser."""
    top = logs.max(axis=1, keepdims=True, initial=-np.inf)
    totals = (values := np.exp(logs - top)).sum(axis=1, keepdims=True)
    return values / totals, (top + np.log(totals)).ravel()


def blurred(chances: FloatArray, share: FloatArray | float) -> FloatArray:
    """As if the cluster were drawn blindly for this share of the items."""
    return (1 - share) * chances + share / chances.shape[1]
