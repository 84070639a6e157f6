"""What the voters leave behind, to score items that they did not see."""

from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import expit, softmax

from pairclust.core.threads import row_blocks
from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.neighbours import nearest_neighbours
from pairclust.methods.constrained_spectral.evidence import Evidence
from pairclust.methods.constrained_spectral.graph import neighbour_weights, reaches
from pairclust.methods.constrained_spectral.items import rows_of
from pairclust.methods.constrained_spectral.labelled import SecondOpinion
from pairclust.methods.constrained_spectral.panel import Panel
from pairclust.methods.constrained_spectral.refinement import Refinement
from pairclust.methods.constrained_spectral.voters import neighbour_votes

_BLOCK_ROWS = 20_000
_FAR = 3.3
"""In steps from a cluster's median log reach to its 90th centile. A Gaussian ends near 2.5."""


class Calibration(NamedTuple):
    """Voters learn from each other's guesses and so grow too sure. The pairs tell by how much."""

    sharpness: float = 1.0
    blind_share: float = 0.0

    @classmethod
    def of(cls, scores: FloatArray, believed: FloatArray, evidence: Evidence) -> Self:
        items = np.unique(evidence.tests.pairs)[:2000]
        told = softmax(believed[evidence.groups.labels[items]] - scores[items], axis=1)
        tried = [
            cls(*pair) for pair in product((1, 0.8, 0.6, 0.45, 0.3), (0, 0.02, 0.05, 0.1, 0.2, 0.4))
        ]
        fits = [np.log((np.exp(one(scores[items])) * told).sum(axis=1)).sum() for one in tried]
        # A few pairs should change little.
        chances = softmax(
            np.array(fits) - [3 * (1 - t.sharpness) + 10 * t.blind_share for t in tried]
        )
        return cls(*(chances @ np.array(tried)))

    def __call__(self, scores: FloatArray) -> FloatArray:
        chances = softmax(self.sharpness * scores, axis=1)
        return np.log(
            (1 - self.blind_share) * chances + self.blind_share / scores.shape[1] + 1e-300
        )


class Classifier:
    calibration = Calibration()
    _second_opinion: SecondOpinion | None = None

    def __init__(self, panel: Panel, labels: IntArray, k: int, weights: FloatArray) -> None:
        self._spaces, self._points = panel.spaces, panel.points
        self._labels, self._k, self._n_neighbors = labels, k, panel.n_neighbors
        self._weights, self._model_spaces = weights, panel.model_spaces
        self._models = [model.fitted(np.eye(k)[labels]) for model in panel.models]
        # Whether an item is far is judged in the space that counts most, if possible by lengths.
        shares = np.bincount(panel.voter_spaces, weights)
        self._ruler = int(
            np.lexsort((-shares, np.array([space.angular for space in panel.spaces])))[0]
        )
        reach = panel.reaches[self._ruler]
        self._least = reach[reach > 0].min() if reach.any() else 1.0
        logs = np.log(np.maximum(reach, self._least))
        self._usual = np.array(
            [np.median(logs[labels == c]) if c in labels else 0 for c in range(k)]
        )
        self._spread = max(np.quantile(logs - self._usual[labels], 0.9), 0.1)

    def __call__(self, views: list[Any]) -> FloatArray:
        """Each item's log chance of each cluster."""
        blocks = row_blocks(views[0].shape[0], _BLOCK_ROWS)
        return np.vstack([self._scores(rows_of(views, rows)) for rows in blocks])

    def held_out(self, found: Refinement) -> FloatArray:
        """The scores of the fitted items. If some are labelled, a second opinion is learnt."""
        scores, labelled = found.scores, found.evidence.labelled(self._k)
        if found.panel.steps.kernel and len(labelled):
            self._second_opinion = SecondOpinion(self._points, labelled, self._labels, scores)
            scores = self._second_opinion(self._points, scores, fitted=True)
        return self._doubting_the_far(scores, found.panel.reaches)

    def _doubting_the_far(self, scores: FloatArray, reach: list[FloatArray]) -> FloatArray:
        """Log chances that fall to even ones for an item much lonelier than its cluster's."""
        logs = np.log(np.maximum(reach[self._ruler], self._least))
        excess = (logs - self._usual[scores.argmax(axis=1)]) / self._spread
        trust = np.maximum(expit(4 * (_FAR - excess)), 1e-3)[:, None]
        return np.log(trust * softmax(scores, axis=1) + (1 - trust) / self._k + 1e-12)

    def _scores(self, views: list[Any]) -> FloatArray:
        points, members = [space(views) for space in self._spaces], np.eye(self._k)[self._labels]
        votes, reach = [], []
        for new, fitted in zip(points, self._points, strict=True):
            found, distances = nearest_neighbours(fitted, self._n_neighbors, new)
            votes.append(neighbour_votes(neighbour_weights(found, distances, len(fitted)), members))
            reach.append(reaches(distances))
        votes += [m.votes(points[i]) for i, m in zip(self._model_spaces, self._models, strict=True)]
        scores = np.tensordot(self._weights, votes, 1)
        if self._second_opinion:
            scores = self._second_opinion(points, scores)
        return self.calibration(self._doubting_the_far(scores, reach))
