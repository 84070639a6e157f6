"""Improving a partition: the voters guess, the pairs weigh the voters, the links correct them."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from pairclust.core.types import FloatArray, IntArray
from pairclust.methods.constrained_spectral.assignment import beliefs
from pairclust.methods.constrained_spectral.evidence import Evidence
from pairclust.methods.constrained_spectral.panel import Panel

_SELF_TRUST = 30.0
"""How many pairs the partition itself counts as when the voters are weighed."""
_RIDGE = 2.0
_SLIP = 0.01
_WEIGHED_ITEMS = 600
_WEIGHED_PAIRS = 600
_MEMORY = 0.3
_SHARPNESS = 3.0
"""Memberships are firmer than the beliefs, or overlapping clusters would melt into one."""


class Refinement:
    """One partition as it improves."""

    def __init__(self, labels: IntArray, k: int, panel: Panel, evidence: Evidence) -> None:
        self.labels, self.panel, self.evidence = labels, panel, evidence
        self.members = np.eye(k)[labels]
        self.weights = np.full(len(panel), 1 / len(panel))
        self.scores = self.members
        self.support = 0.0
        self.settled = False

    def improve(self, steps: int) -> None:
        for _ in range(steps):
            if not self.settled:
                self._step()

    def _step(self) -> None:
        votes = self.panel.votes(self.members)
        self.weights = _voter_weights(votes, self.labels, self.evidence, self.weights)
        self.scores = np.tensordot(self.weights, votes, 1)
        self.support = self.evidence.support(softmax(self.scores, axis=1))
        groups = self.evidence.groups
        believed = beliefs(self.scores, groups)[groups.labels]
        labels = believed.argmax(axis=1)
        if len(np.unique(labels)) < len(np.unique(self.labels)):
            # No cluster may die out, so the partition stands as it was.
            self.scores = self.scores + np.ptp(self.scores) * np.eye(votes.shape[2])[self.labels]
            self.settled = True
            return
        self.settled = np.mean(labels != self.labels) < 0.002
        self.labels = labels
        self.members = _MEMORY * self.members + (1 - _MEMORY) * softmax(
            _SHARPNESS * believed, axis=1
        )


def _voter_weights(
    votes: FloatArray, labels: IntArray, evidence: Evidence, start: FloatArray
) -> FloatArray:
    """The non-negative weights under which the pooled votes best predict the pairs and labels."""
    must, cannot = evidence.must, evidence.cannot
    kept_must, kept_cannot = must[: _WEIGHED_PAIRS // 2], cannot[:_WEIGHED_PAIRS]
    pairs = np.r_[kept_must, kept_cannot]
    counts = [len(kept_must), len(kept_cannot)]
    same = np.repeat([True, False], counts)
    stands_for = np.repeat([len(must), len(cannot)] / np.maximum(counts, 1), counts)
    items = np.arange(0, len(labels), 1 + len(labels) // _WEIGHED_ITEMS)
    m, k = len(pairs), votes.shape[2]
    chosen = (
        votes[:, np.r_[pairs[:, 0], pairs[:, 1], items]].transpose(0, 2, 1).reshape(len(votes), -1)
    )
    own = np.eye(k)[:, labels[items]]
    trust = _SELF_TRUST / len(items)

    def loss(weights: FloatArray) -> tuple[float, FloatArray]:
        chances = softmax((weights @ chosen).reshape(k, -1), axis=0)
        first, second, alone = chances[:, :m], chances[:, m : 2 * m], chances[:, 2 * m :]
        both = first * second
        together = both.sum(axis=0)
        likelihoods = np.where(same, together + _SLIP / k, 1 + _SLIP - together)
        pull = np.where(same, stands_for, -stands_for) / likelihoods
        slopes = np.hstack(
            [
                pull * (both - together * first),
                pull * (both - together * second),
                trust * (own - alone),
            ]
        )
        fit = (
            stands_for @ np.log(likelihoods)
            + trust * np.log((alone * own).sum(axis=0) + 1e-300).sum()
        )
        return _RIDGE * weights @ weights / 2 - fit, _RIDGE * weights - chosen @ slopes.ravel()

    bounds = [(1e-4, None)] * len(start)
    options = {"maxiter": 8, "ftol": 1e-3}
    return minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x
