"""What the voters leave behind, to score items that they did not see."""

from typing import Any

import numpy as np
from scipy.special import expit, softmax

from pairclust.core.threads import row_blocks
from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.neighbours import nearest_neighbours
from pairclust.methods.constrained_spectral.graph import neighbour_weights, reaches
from pairclust.methods.constrained_spectral.items import rows_of
from pairclust.methods.constrained_spectral.panel import Panel
from pairclust.methods.constrained_spectral.voters import neighbour_votes

_BLOCK_ROWS = 20_000
_FAR = 3.3
"""In steps from a cluster's median log reach to its 90th centile. A Gaussian ends near 2.5."""


class Classifier:
    def __init__(self, panel: Panel, labels: IntArray, k: int, weights: FloatArray) -> None:
        self._spaces, self._points = panel.spaces, panel.points
        self._labels, self._k, self._n_neighbors = labels, k, panel.n_neighbors
        self._weights, self._model_spaces = weights, panel.model_spaces
        self._models = [model.fitted(np.eye(k)[labels]) for model in panel.models]
        # Whether an item is far is judged in the space that counts most, if possible by lengths.
        shares = np.bincount(panel.voter_spaces, weights)
        self._ruler = int(np.lexsort((-shares, [space.angular for space in panel.spaces]))[0])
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

    def doubting_the_far(self, scores: FloatArray, reach: list[FloatArray]) -> FloatArray:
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
        return self.doubting_the_far(np.tensordot(self._weights, votes, 1), reach)
