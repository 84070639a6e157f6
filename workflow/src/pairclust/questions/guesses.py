"""What the features suggest about the items that the answers have not placed in a class yet."""

from collections.abc import Sequence

import numpy as np
from scipy import linalg, sparse, special
from scipy.spatial.distance import cdist

from pairclust.constraints.pairs import membership
from pairclust.core.pca import principal_components
from pairclust.core.types import BoolArray, FloatArray, IntArray
from pairclust.graphs.neighbours import nearest_neighbours, neighbour_graph

UNPLACED = -1

DIMENSIONS = 64
_VOTERS = 20
_WALK_NEIGHBOURS = 7
_WALK_STEPS = 12
_WALK_SURVIVAL = 0.99
_WALK_COLUMNS = 32
_SMOOTHING_STEPS = 3
_SPOKESMEN = 10
_PLACED_COMPARED = 3000


class Guesses:
    """Neighbours' votes and a linear discriminant rank the classes; random walks rank the items."""

    def __init__(self, views: Sequence[FloatArray]) -> None:
        self.points = _joined(views)
        self._neighbours = nearest_neighbours(self.points, _VOTERS)[0]
        self._votes = 1.0 / np.arange(1, self._neighbours.shape[1] + 1)
        self._walk = _random_walk(self._neighbours[:, :_WALK_NEIGHBOURS])
        self.forget()

    def forget(self) -> None:
        self._reached = np.zeros((len(self.points), 0), dtype=np.float32)

    def learn(self, classes: IntArray, n_classes: int) -> None:
        """Fit the discriminant to each item's class, which may be ``UNPLACED``."""
        points, labels = self.points[classes != UNPLACED], classes[classes != UNPLACED]
        sizes, width = np.bincount(labels, minlength=n_classes), points.shape[1]
        # Means and covariance start from those of all items, which a few answers cannot overrule.
        means = (membership(labels, n_classes).T @ points) / (sizes[:, None] + 1)
        residuals = points - means[labels]
        covariance = (residuals.T @ residuals + np.eye(width)) / (len(points) + width)
        self._slopes = linalg.solve(covariance, means.T, assume_a="pos").T
        self._offsets = np.log(sizes) - (self._slopes * means).sum(axis=1) / 2

    def likeliest_first(self, item: int, groups: IntArray, class_groups: IntArray) -> IntArray:
        """The classes in order, given every item's group and the group that is each class."""
        votes = (groups[self._neighbours[item]] == class_groups[:, None]) @ self._votes
        linear = special.softmax(self._slopes @ self.points[item] + self._offsets)
        return np.argsort(-(votes + linear), kind="stable")

    def shares(self, items: IntArray, classes: IntArray, present: BoolArray) -> FloatArray:
        """How much ``items`` look like each class. Only the ``present`` ones have members."""
        own = self.points[items[:: 1 + len(items) // _SPOKESMEN]]
        placed = np.flatnonzero(classes != UNPLACED)
        placed = placed[:: 1 + len(placed) // _PLACED_COMPARED]
        nearest = np.argsort(cdist(own, self.points[placed]), kind="stable")[:, :_VOTERS]
        weights = np.tile(1.0 / np.arange(1, nearest.shape[1] + 1) ** 2, len(own))
        votes = np.bincount(classes[placed[nearest]].ravel(), weights, len(present))
        linear = special.softmax(
            np.where(present, own @ self._slopes.T + self._offsets, -np.inf), 1
        )
        return (votes / votes.sum() + linear.mean(axis=0)) / 2

    def most_telling(self, classes: IntArray, allowed: BoolArray, count: int) -> list[int]:
        """Up to ``count`` allowed items, no two adjacent, in the middle of the most doubt."""
        gain = self._doubt(classes)
        for _ in range(_SMOOTHING_STEPS):
            gain = self._walk.T @ gain
        chosen: list[int] = []
        free, starts = allowed.copy(), self._walk.indptr
        for item in np.flatnonzero(allowed)[np.argsort(-gain[allowed], kind="stable")].tolist():
            if free[item]:
                chosen.append(item)
                free[self._walk.indices[starts[item] : starts[item + 1]]] = False
                if len(chosen) == count:
                    break
        return chosen

    def _doubt(self, classes: IntArray) -> FloatArray:
        """The chance that a walk from each item fails to end in that item's likeliest class."""
        placed = np.flatnonzero(classes != UNPLACED)
        columns = classes[placed] % _WALK_COLUMNS  # Sharing columns bounds the work at any k.
        missing = max(0, columns.max(initial=0) + 1 - self._reached.shape[1])
        reached = np.pad(self._reached, ((0, 0), (0, missing)))
        for _ in range(_WALK_STEPS):
            reached = self._walk @ reached
            reached[placed] = 0
            reached[placed, columns] = 1
        self._reached = reached
        return 1 - reached.max(axis=1)


def _joined(views: Sequence[FloatArray]) -> FloatArray:
    """The views side by side, centred and with equal shares of a total variance of 1."""
    parts = []
    for view in views:
        centred = view - view.mean(axis=0)
        parts.append(centred / (np.linalg.norm(centred) or 1.0))
    points = np.hstack(parts) * np.sqrt(len(parts[0]) / len(parts))
    if points.shape[1] <= DIMENSIONS or not points.any():
        return points[:, :DIMENSIONS]
    return principal_components(points, DIMENSIONS, rough=True)


def _random_walk(neighbours: IntArray) -> sparse.csr_array:
    edges = neighbour_graph(neighbours, 1.0)
    edges = edges + edges.T
    shares = _WALK_SURVIVAL / np.maximum(edges.sum(axis=1), 1)
    return (sparse.diags_array(shares) @ edges).astype(np.float32).tocsr()
