"""Improving a partition: the voters guess, the pairs weigh the voters and correct the guesses."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from pairclust.core.types import BoolArray, FloatArray, IntArray
from pairclust.methods.constrained_spectral.beliefs import Beliefs
from pairclust.methods.constrained_spectral.evidence import Evidence, blind_chance
from pairclust.methods.constrained_spectral.panel import Panel

_SELF_TRUST = 30.0
"""How many paired items the partition itself counts as when the voters are weighed."""
_RIDGE = 2.0
_SLIP = 0.01
_WEIGHED_ITEMS = 1000
_SWEEPS = 3
_SHARPNESS = 3.0
"""Memberships are firmer than the beliefs, or overlapping clusters would melt into one."""


class Refinement:
    """One partition as it improves.

    If the pairs ``steered`` it, it trusts them at first. If not, it starts from the error rate at
    which they disagree with it, so that useless pairs leave it as it would be without them.
    """

    def __init__(
        self, labels: IntArray, k: int, panel: Panel, evidence: Evidence, steered: bool
    ) -> None:
        self.labels, self.k, self.panel, self.evidence = labels, k, panel, evidence
        self.members = self.scores = np.eye(k)[labels]
        self.weights = np.full(len(panel.voter_spaces), 1 / len(panel.voter_spaces))
        self.beliefs = Beliefs(evidence, k)
        self.settled = False
        self._likeliest = labels
        """The labels without a propped cluster, which would flatter the support for must-links."""
        self._trusting = steered
        if not steered:
            together = np.equal(*labels[evidence.votes.pairs.T])
            self.beliefs.together = np.where(together, 1 - _SLIP, _SLIP)
            self.beliefs.learn_error_rate(blind_chance(labels))
        self._told: FloatArray | None = None

    @property
    def propped(self) -> bool:
        """Whether a cluster would have died out at the last step."""
        return len(np.unique(self._likeliest)) < self.k

    def improve(self, steps: int) -> None:
        for _ in range(steps):
            if not self.settled:
                self._step()

    def support(self, far: BoolArray | None = None) -> float:
        chances = softmax(self.scores, axis=1)
        return self.evidence.support(chances, self._likeliest, self.beliefs.together, far)

    def _step(self) -> None:
        votes = self.panel.votes(self.members)
        if self._told is None:
            self._believe(votes, 1)
        if self.panel.steps.weighing:
            self.weights = self._fitted_weights(votes)
        believed = self._believe(votes, _SWEEPS)
        labels, strengths = believed.argmax(axis=1), self.beliefs.strengths.copy()
        if not self._trusting:
            self.beliefs.learn_error_rate(blind_chance(self.labels))
        self._trusting = False
        self._likeliest = labels
        if self.propped:
            # No cluster may die out, so its items stay.
            lost = ~np.isin(self.labels, labels)
            lead = believed[lost].max(axis=1) - believed[lost, self.labels[lost]]
            for table in (believed, self.scores):
                table[lost, self.labels[lost]] += lead + 1
            labels = believed.argmax(axis=1)
        steady = np.allclose(strengths, self.beliefs.strengths, atol=0.1)
        self.settled = steady and np.mean(labels != self.labels) < 0.002
        self.labels = labels
        self.members = softmax(_SHARPNESS * believed, axis=1)

    def _believe(self, votes: FloatArray, sweeps: int) -> FloatArray:
        self.scores = np.tensordot(self.weights, votes, 1)
        believed = self.beliefs(self.scores, sweeps)[self.evidence.groups.labels]
        self._told = believed - self.scores
        return believed

    def _fitted_weights(self, votes: FloatArray) -> FloatArray:
        """The weights under which the votes best predict what the pairs tell of each item."""
        assert self._told is not None
        paired = np.unique(self.evidence.tests.pairs)
        tested, own = paired[:_WEIGHED_ITEMS], np.arange(len(self.labels))[: _WEIGHED_ITEMS // 2]
        told = softmax(self._told[tested], axis=1) + _SLIP / self.k
        targets = np.r_[told, np.eye(self.k)[self.labels[own]] + 1e-100].T
        counts = np.repeat(
            [len(paired) / max(len(tested), 1), _SELF_TRUST / len(own)], [len(tested), len(own)]
        )
        chosen = votes[:, np.r_[tested, own]].transpose(0, 2, 1).reshape(len(votes), -1)

        def loss(weights: FloatArray) -> tuple[float, FloatArray]:
            chances = softmax((weights @ chosen).reshape(self.k, -1), axis=0)
            likelihoods = (chances * targets).sum(axis=0)
            slopes = counts * chances * (targets / likelihoods - 1)
            cost = _RIDGE * weights @ weights / 2 - counts @ np.log(likelihoods)
            return cost, _RIDGE * weights - chosen @ slopes.ravel()

        bounds, options = [(1e-4, None)] * len(votes), {"maxiter": 8, "ftol": 1e-3}
        return minimize(
            loss, self.weights, jac=True, method="L-BFGS-B", bounds=bounds, options=options
        ).x
