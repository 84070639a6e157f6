"""What Spectral Learning and COSC share: a graph of nearest neighbours, or a given one."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

from scipy import sparse

from pairclust.constraints.links import Constraints
from pairclust.core.settings import check_choice, check_count
from pairclust.core.types import Seed
from pairclust.graphs.components import check_connected
from pairclust.graphs.gaussian_graph import gaussian_graph, unit_edges
from pairclust.methods.base import ConstrainedClusterer


@dataclass(eq=False, repr=False)
class NeighbourClusterer(ConstrainedClusterer):
    n_clusters: int = 8
    _: KW_ONLY
    affinity: str = "nearest_neighbors"
    n_neighbors: int = 5
    random_state: Seed = None

    def _check_settings(self) -> None:
        check_choice("affinity", self.affinity, ("nearest_neighbors", "precomputed"))
        check_count("n_neighbors", self.n_neighbors)

    def _edges(self, view: Any, links: Constraints) -> sparse.coo_array:
        graph = view if self._precomputed else gaussian_graph(view, self.n_neighbors)
        remedy = "add edges" if self._precomputed else "raise n_neighbors"
        check_connected([graph], links, self.n_clusters, remedy)
        return unit_edges(graph)
