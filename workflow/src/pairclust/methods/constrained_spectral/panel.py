"""The voters of one set of items, and the classifier that they leave behind for new items."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from pairclust.core.threads import row_blocks
from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.neighbours import nearest_neighbours
from pairclust.methods.constrained_spectral.graph import neighbour_graph, neighbour_weights
from pairclust.methods.constrained_spectral.spaces import Space
from pairclust.methods.constrained_spectral.voters import (
    Gaussians,
    OwnShapes,
    SharedShape,
    neighbour_votes,
)

_BLOCK_ROWS = 20_000


class Panel:
    """Voters in this order: a graph and a shared shape for each space, own shapes for each view.

    ``graph_spaces`` can limit the graphs, which are the costly voters, to some of the spaces.
    """

    def __init__(
        self,
        spaces: list[Space],
        views: list[FloatArray],
        bundles: IntArray,
        n_neighbors: int,
        graph_spaces: list[int] | None = None,
    ) -> None:
        self.spaces, self.bundles, self.n_neighbors = spaces, bundles, n_neighbors
        self.points = [space(views) for space in spaces]
        every = list(range(len(spaces)))
        self.graph_spaces = every if graph_spaces is None else graph_spaces
        self.graphs = [
            neighbour_graph(self.points[i], n_neighbors, bundles) for i in self.graph_spaces
        ]
        self.views = np.array([space.view for space in spaces])
        firsts = np.unique(self.views, return_index=True)[1].tolist()
        self.model_spaces = every + firsts
        self.models = [SharedShape(points, bundles) for points in self.points]
        self.models += [OwnShapes(self.points[i], bundles) for i in firsts]

    def __len__(self) -> int:
        return len(self.graphs) + len(self.models)

    def starting_graphs(self) -> list[sparse.csr_array]:
        """Each graph and, for several views, their sum, which shows what no view shows alone."""
        if len(set(self.views)) == 1:
            return self.graphs
        return [*self.graphs, sum(self.graphs[1:], self.graphs[0])]

    def votes(self, members: FloatArray) -> FloatArray:
        """Log chances by voter, item and cluster, from each item's share in each cluster."""
        votes = [neighbour_votes(graph, members) for graph in self.graphs]
        return np.array(votes + [model.held_out_votes(members) for model in self.models])

    def view_weights(self, weights: FloatArray, n_views: int) -> FloatArray:
        totals = np.bincount(self.views[self.graph_spaces + self.model_spaces], weights, n_views)
        return totals / totals.sum()

    def classifier(self, labels: IntArray, weights: FloatArray) -> "Classifier":
        members, graphs = np.eye(labels.max() + 1)[labels], len(self.graphs)
        models = [model.fitted(members) for model in self.models]
        return Classifier(
            self.spaces,
            labels,
            np.arange(members.shape[1]),
            self.n_neighbors,
            [(i, w, self.points[i]) for i, w in zip(self.graph_spaces, weights, strict=False)],
            list(zip(self.model_spaces, weights[graphs:], models, strict=True)),
        )


@dataclass(frozen=True)
class Classifier:
    spaces: list[Space]
    labels: IntArray
    names: IntArray
    """What each cluster is called in the answer."""
    n_neighbors: int
    neighbours: list[tuple[int, float, FloatArray]]
    """A space, its weight, and the fitted items in it."""
    models: list[tuple[int, float, Gaussians]]

    def __call__(self, views: list[FloatArray]) -> IntArray:
        blocks = row_blocks(len(views[0]), _BLOCK_ROWS)
        return np.concatenate([self._labels([view[rows] for view in views]) for rows in blocks])

    def renamed(self, labels: IntArray) -> "Classifier":
        """The same classifier, for the same partition under other cluster numbers."""
        names = np.zeros_like(self.names)
        names[self.labels] = labels
        return replace(self, names=names)

    def _labels(self, views: list[FloatArray]) -> IntArray:
        points = [space(views) for space in self.spaces]
        members = np.eye(self.labels.max() + 1)[self.labels]
        scores = np.zeros((len(views[0]), members.shape[1]))
        for space, weight, model in self.models:
            scores += weight * model.votes(points[space])
        for space, weight, fitted in self.neighbours:
            found, distances = nearest_neighbours(fitted, self.n_neighbors, points[space])
            near = neighbour_weights(found, distances, len(fitted))
            scores += weight * neighbour_votes(near, members)
        return self.names[scores.argmax(axis=1)]
