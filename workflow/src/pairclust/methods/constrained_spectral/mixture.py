"""One run of expectation-maximisation, from one start."""

from typing import Self

import numpy as np
from scipy.optimize import minimize

from pairclust.core.types import FloatArray, IntArray
from pairclust.methods.constrained_spectral.experts import Experts
from pairclust.methods.constrained_spectral.pairs import Beliefs, Evidence, blurred, normalised

MISLEADING = 0.03  # The share of the items that the features are taken to misplace.


class Mixture:
    """``members`` is each item's share in each cluster, and ``priors`` the experts' prediction."""

    def __init__(
        self, experts: Experts, pairs: Evidence, start: IntArray, k: int, heed: float = 1
    ) -> None:
        self.experts, self.evidence, self.k, self._heed = experts, pairs, k, heed
        self.labels, self.members = start, np.eye(k)[start]
        self.weights = np.full(len(experts.each), 1 / len(experts.each))
        self.beliefs, self._told = Beliefs(pairs, self.members), np.empty(0)

    def run(self, steps: int = 3) -> Self:
        """Each step refits the experts and their weights, then the beliefs and the error rates."""
        for _ in range(steps):
            scores, before = self.experts(self.members), self.members
            # Nobody else can predict a cluster of one bundle, so that one stays.
            bundles = np.unique(self.experts.bundles * self.k + self.labels) % self.k
            alone = np.bincount(bundles, minlength=self.k)[self.labels] == 1
            scores[:, alone] = np.log(blurred(self.members[alone], MISLEADING))
            if not len(self._told):
                self._believe(scores)
            self.weights = self._fitted_weights(scores)
            own, believed = self._believe(scores)
            self.beliefs.learn_rates()
            believed = own + self._heed * self.beliefs.trust * (believed - own)
            lost = ~np.isin(self.labels, believed.argmax(1)) & np.isfinite(believed).all(axis=1)
            believed[lost, self.labels[lost]] = believed[lost].max(axis=1) + 1  # No cluster dies.
            self.priors[lost] = self.members[lost]
            # Members are firmer than beliefs, or overlapping clusters would melt into one.
            self.labels, self.members = believed.argmax(axis=1), normalised(2 * believed)[0]
            if abs(self.members - before).sum(axis=1).mean() < 0.005:
                break
        return self

    def _believe(self, scores: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Each item's log chances before and after the pairs."""
        self.priors = normalised(np.tensordot(self.weights, scores, 1))[0]
        priors = blurred(self.priors, MISLEADING)
        own, believed = np.log(priors), self.beliefs(priors, 3)[self.evidence.groups.labels]
        self._told = believed - self.evidence.weights[:, None] * own
        return own, believed

    def _fitted_weights(self, scores: FloatArray) -> FloatArray:
        """Those that best predict what the pairs tell of each item, and the partition if few do."""
        linked, most = np.flatnonzero(self.evidence.linked), max(20_000 // self.k, 200)
        told, own = linked[:most], np.arange(len(self.labels))[: min(most, 500)]
        targets = blurred(normalised(self._told[told])[0], MISLEADING)
        targets = np.r_[targets, np.eye(self.k)[self.labels[own]] + 1e-100].T
        counts = self._heed * self.evidence.weights[told] * len(linked) / max(len(told), 1)
        counts = np.r_[counts, np.full(len(own), max(30 - counts.sum(), 3) / len(own))]
        chosen = scores[:, np.r_[told, own]].transpose(0, 2, 1).reshape(len(scores), -1)

        def loss(weights: FloatArray) -> tuple[float, FloatArray]:
            chances = normalised((weights @ chosen).reshape(self.k, -1).T)[0].T
            likelihoods = (chances * targets).sum(axis=0)
            slopes = chosen @ (counts * chances * (targets / likelihoods - 1)).ravel()
            return weights @ weights / 2 - counts @ np.log(likelihoods), weights - slopes

        bounds, options = [(1e-4, None)] * len(scores), {"maxiter": 8, "ftol": 1e-3}
        return minimize(loss, self.weights, jac=True, bounds=bounds, options=options).x

    def information(self) -> float:
        """What the experts' geometric mean knows of an item's cluster: the mutual information."""
        mean = normalised(np.log(self.priors + 1e-300) / self.weights.sum())[0]
        chances = blurred(mean, MISLEADING)[np.arange(len(self.labels)), self.labels]
        return float(np.log(chances * len(chances) / np.bincount(self.labels)[self.labels]).mean())
