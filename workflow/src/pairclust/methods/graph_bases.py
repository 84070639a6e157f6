"""Base classes of the methods that start from a Gaussian affinity, or from a given one."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

from scipy import sparse

from pairclust.constraints.links import Constraints
from pairclust.core.settings import check_choice, check_count, check_number
from pairclust.core.types import FloatArray, Seed
from pairclust.graphs.affinity import check_connected, gaussian_graph, gaussian_kernel, unit_edges
from pairclust.methods.base import ConstrainedClusterer


@dataclass(eq=False, repr=False)
class KernelClusterer(ConstrainedClusterer):
    """On a dense affinity: CSC and CSC-AP."""

    _max_items = 5000

    n_clusters: int = 8
    _: KW_ONLY
    affinity: str = "rbf"
    sigma: float | None = None
    width: float = 1.0
    random_state: Seed = None

    def _check_settings(self) -> None:
        check_choice("affinity", self.affinity, ("rbf", "precomputed"))
        check_number("width", self.width, positive=True)
        if self.sigma is not None:
            check_number("sigma", self.sigma, positive=True)
            if self.width != 1:
                raise ValueError("give sigma or width, not both")

    def _kernel(self, view: Any) -> FloatArray:
        """A new dense matrix whose largest entry is 1."""
        if not self._precomputed:
            return gaussian_kernel(view, self.sigma, self.width)
        dense = view.toarray() if sparse.issparse(view) else view
        return (dense + dense.T) / (2 * dense.max() or 1.0)


@dataclass(eq=False, repr=False)
class NeighbourClusterer(ConstrainedClusterer):
    """On a graph of nearest neighbours: Spectral Learning and COSC."""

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
