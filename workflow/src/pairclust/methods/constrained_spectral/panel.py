"""The voters of one set of items, and the graphs' spectra and trees."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from pairclust.core.types import FloatArray, IntArray
from pairclust.methods.constrained_spectral.graph import Spectrum, graph_of
from pairclust.methods.constrained_spectral.spaces import Space
from pairclust.methods.constrained_spectral.steps import Steps
from pairclust.methods.constrained_spectral.tree import Tree
from pairclust.methods.constrained_spectral.voters import OwnShapes, SharedShape, neighbour_votes

MOST_SPECTRAL_CLUSTERS = 50
"""For more clusters, eigenvectors and a covariance each cost too much."""


class Panel:
    """Voters in this order: a graph and a shared shape for each space, own shapes for each view."""

    def __init__(
        self,
        spaces: list[Space],
        views: list[Any],
        bundles: IntArray,
        n_neighbors: int,
        steps: Steps,
        own_shapes: bool,
    ) -> None:
        self.spaces, self.bundles, self.steps = spaces, bundles, steps
        self.n_neighbors = n_neighbors
        self.points = [space(views) for space in spaces]
        built = [graph_of(points, n_neighbors, bundles) for points in self.points]
        self.graphs, self.reaches = [pair[0] for pair in built], [pair[1] for pair in built]
        self.views = np.array([space.view for space in spaces])
        shared = list(range(len(spaces))) if steps.gaussians else []
        own = np.unique(self.views[shared], return_index=True)[1].tolist() if own_shapes else []
        self.model_spaces = shared + own
        self.models = [SharedShape(self.points[i], bundles) for i in shared]
        self.models += [OwnShapes(self.points[i], bundles) for i in own]
        self.voter_spaces = np.array([*range(len(spaces)), *self.model_spaces])
        self._spectra: list[Spectrum] = []

    @cached_property
    def starting_graphs(self) -> list[sparse.csr_array]:
        """Each graph and, for several views, their sum, which shows what no view shows alone."""
        if len(set(self.views)) == 1:
            return self.graphs
        return [*self.graphs, sum(self.graphs[1:], self.graphs[0]) / len(self.graphs)]

    def spectra(self, count: int) -> list[Spectrum]:
        count = min(count, self.bundles.max() + 1)
        if not self._spectra or len(self._spectra[0].roughness) < count:
            self._spectra = [Spectrum.of(g, count, self.bundles) for g in self.starting_graphs]
        return [Spectrum(s.roughness[:count], s.vectors[:, :count]) for s in self._spectra]

    @cached_property
    def trees(self) -> list[Tree]:
        return [Tree.of(graph, self.bundles) for graph in self.starting_graphs]

    def votes(self, members: FloatArray) -> FloatArray:
        """Log chances by voter, item and cluster, from each item's share in each cluster."""
        votes = [neighbour_votes(graph, members) for graph in self.graphs]
        return np.array(votes + [model.held_out_votes(members) for model in self.models])

    def view_weights(self, weights: FloatArray, n_views: int) -> FloatArray:
        totals = np.bincount(self.views[self.voter_spaces], weights, n_views)
        return totals / totals.sum()
