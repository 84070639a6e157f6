"""One run of expectation-maximisation, from one start."""

from typing import Self

import numpy as np
from scipy.optimize import linear_sum_assignment, minimize

from pairclust.core.types import FloatArray, IntArray
from pairclust.methods.constrained_spectral.beliefs import Beliefs, normalised
from pairclust.methods.constrained_spectral.evidence import Evidence
from pairclust.methods.constrained_spectral.experts import Experts

MISLEADING = 0.01
SHARES = np.array([0.0005, 0.006, 0.04, 0.12, 0.25, 0.45, 0.7, 0.95])
"""The share of the items that the features misplace: during EM, and the values tried after it."""
_SHARPNESS, _OWN_ITEMS = 3, 6


def matched(labels: IntArray, others: IntArray, k: int) -> IntArray:
    """``labels`` renumbered to agree with ``others`` where they can; -1 there is no label."""
    known = others >= 0
    table = np.bincount(labels[known] * k + others[known], minlength=k * k).reshape(k, k)
    return linear_sum_assignment(table, maximize=True)[1][labels] if known.any() else labels


def blurred(chances: FloatArray, share: FloatArray | float) -> FloatArray:
    """As if the features misled for this share of the items."""
    return (1 - share) * chances + share / chances.shape[1]


class Mixture:
    def __init__(self, experts: Experts, evidence: Evidence, labels: IntArray, k: int) -> None:
        self.experts, self.evidence, self.k = experts, evidence, k
        self.labels = matched(labels, evidence.labels(k), k)
        self.members = self.priors = np.eye(k)[self.labels]
        """Each item's share in each cluster, from which the experts learn; their prediction."""
        self.weights = np.full(len(experts.each), 1 / len(experts.each))
        self.beliefs = Beliefs(evidence, k)
        self.settled = False
        self._told: FloatArray | None = None

    def distrusting(self) -> Self:
        """Begin at the error rate that the start shows, so that useless pairs leave it alone."""
        self.beliefs.together = np.equal(*self.labels[self.beliefs.votes.pairs.T]) * 1.0
        self.beliefs.learn_rates()
        return self

    def run(self, steps: int) -> Self:
        for _ in range(steps):
            if not self.settled:
                self.step()
        return self

    def step(self) -> None:
        """Refit the experts and their weights, then the beliefs and the error rates."""
        scores = self.experts(self.members)
        if self._told is None:
            self._believe(scores, 1)
        if "weights" not in self.experts.without:
            self.weights = self._fitted_weights(scores)
        believed = self._believe(scores, 3)
        rates = self.beliefs.rates.copy()
        self.beliefs.learn_rates()
        labels = believed.argmax(axis=1)
        lost = ~np.isin(self.labels, labels) & (self.evidence.labels(self.k) < 0)
        labels[lost] = self.labels[lost]  # No cluster may die out.
        self.priors[lost] = self.members[lost]
        believed[lost, labels[lost]] = believed[lost].max(axis=1) + 1
        steady = np.allclose(rates, self.beliefs.rates, rtol=0.1)
        self.settled = steady and np.mean(labels != self.labels) < 0.002
        # The experts learn what the pairs tell as far as those are trusted, and more firmly than
        # it is believed, or overlapping clusters would melt into one.
        own = np.log(blurred(self.priors, MISLEADING))
        taught = own + self.beliefs.trust * (believed - own)
        self.labels, self.members = labels, normalised(_SHARPNESS * taught)[0]

    def _believe(self, scores: FloatArray, sweeps: int) -> FloatArray:
        self.priors = normalised(np.tensordot(self.weights, scores, 1))[0]
        # Nobody else can predict a cluster of one bundle, so that one stays.
        bundles = np.unique(self.experts.bundles * self.k + self.labels) % self.k
        alone = np.bincount(bundles, minlength=self.k)[self.labels] == 1
        self.priors[alone] = self.members[alone]
        priors = blurred(self.priors, MISLEADING)
        believed = self.beliefs(priors, sweeps)[self.evidence.groups.labels]
        self._told = believed - self.evidence.weights[:, None] * np.log(priors)
        return believed

    def _fitted_weights(self, scores: FloatArray) -> FloatArray:
        """The weights under which the experts best predict what the pairs tell of each item.

        The partition itself counts as a few such items, so that no pairs are needed.
        """
        assert self._told is not None
        linked, most = np.flatnonzero(self.evidence.linked), max(20_000 // self.k, 200)
        told, own = linked[:most], np.arange(len(self.labels))[: min(most, 500)]
        targets = blurred(normalised(self._told[told])[0], MISLEADING)
        targets = np.r_[targets, np.eye(self.k)[self.labels[own]] + 1e-100].T
        counts = self.evidence.weights[told] * len(linked) / max(len(told), 1)
        counts = np.r_[counts, np.full(len(own), _OWN_ITEMS / len(own))]
        chosen = scores[:, np.r_[told, own]].transpose(0, 2, 1).reshape(len(scores), -1)

        def loss(weights: FloatArray) -> tuple[float, FloatArray]:
            chances = normalised((weights @ chosen).reshape(self.k, -1).T)[0].T
            likelihoods = (chances * targets).sum(axis=0)
            slopes = counts * chances * (targets / likelihoods - 1)
            cost = weights @ weights - counts @ np.log(likelihoods)
            return cost, 2 * weights - chosen @ slopes.ravel()

        bounds, options = [(1e-4, None)] * len(scores), {"maxiter": 8, "ftol": 1e-3}
        return minimize(loss, self.weights, jac=True, bounds=bounds, options=options).x
