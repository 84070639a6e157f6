"""Clustering with a hidden Markov random field: HMRF-com (Wu, Zhang, Hu and Ji 2013)."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from scipy import linalg

from pairclust.constraints.links import Constraints, known_blocks
from pairclust.core.pca import principal_components
from pairclust.core.settings import check_count, check_number
from pairclust.core.types import FloatArray, IntArray, Seed
from pairclust.graphs.kmeans import kmeans_labels
from pairclust.graphs.neighbours import nearest_neighbours, neighbour_graph
from pairclust.graphs.spectral import normalised_affinity
from pairclust.methods.base import ConstrainedClusterer
from pairclust.methods.hmrf.simulated_field import fit_field

_SPREAD = 0.5
"""The share of a link's strength that passes to the neighbours at each step."""


@dataclass(eq=False, repr=False)
class HMRF(ConstrainedClusterer):
    """A Gaussian mixture whose labels are coupled by the links and by nearness.

    Links spread to near neighbours, and neighbours act as weak must-links; without any link only
    the latter is left. The strength of the coupling is learnt, and kept as ``beta_``.

    Parameters
    ----------
    n_clusters : the number of clusters.
    n_components : the principal components that are modelled; by default ``n_clusters``.
    n_neighbors : neighbours an item in the graph.
    smoothness : the weight of the neighbours against that of the strongest link.
    n_sweeps : rounds of sampling and refitting in each run.
    n_init : runs from different k-means starts; the highest pseudo-likelihood wins.
    random_state : seeds the starts and the sampling.
    """

    _max_items = 5000

    n_clusters: int = 8
    _: KW_ONLY
    n_components: int | None = None
    n_neighbors: int = 10
    smoothness: float = 1.0
    n_sweeps: int = 30
    n_init: int = 3
    random_state: Seed = None

    def _check_settings(self) -> None:
        for name in ("n_neighbors", "n_sweeps", "n_init"):
            check_count(name, getattr(self, name))
        if self.n_components is not None:
            check_count("n_components", self.n_components)
        check_number("smoothness", self.smoothness)

    def _cluster(self, views: list[Any], links: Constraints, rng: np.random.Generator) -> IntArray:
        self.beta_ = 0.0
        if (labels := self._trivial_labels(links.n_items)) is not None:
            return labels
        k = self.n_clusters
        points = principal_components(views[0] - views[0].mean(axis=0), self.n_components or k)
        points /= points.std() or 1.0
        graph = _neighbour_graph(points, self.n_neighbors)
        weights = spread_links(graph, links) + self.smoothness * graph
        np.fill_diagonal(weights, 0)
        starts = [kmeans_labels(points, k, rng, n_init=3) for _ in range(self.n_init)]
        runs = [fit_field(points, weights, start, k, self.n_sweeps, rng) for start in starts]
        best = max(runs, key=lambda run: run.pseudo_likelihood)
        self.beta_ = best.beta
        return best.labels


def _neighbour_graph(points: FloatArray, n_neighbors: int) -> FloatArray:
    """The normalised affinity, with each item's scale the distance to its last neighbour."""
    neighbours, distances = nearest_neighbours(points, n_neighbors)
    scales = np.maximum(distances[:, -1], 1e-9)
    strengths = np.exp(-(distances**2) / (scales[:, None] * scales[neighbours]))
    affinity = neighbour_graph(neighbours, strengths).toarray()
    return normalised_affinity(np.maximum(affinity, affinity.T))


def spread_links(graph: FloatArray, links: Constraints) -> FloatArray:
    """(I - aV)^-1 Z (I - aV)^-1 for the signed links Z, scaled to a largest magnitude of 1."""
    blocks = known_blocks(links)
    reach = linalg.inv(np.eye(len(graph)) - _SPREAD * graph)
    spread = reach @ (blocks.matrix("must") @ reach - blocks.matrix("cannot") @ reach)
    return spread / (abs(spread).max() or 1.0)
