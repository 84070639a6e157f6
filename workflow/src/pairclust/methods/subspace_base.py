"""What SSC, CSVFC and CMVFC share: a graph from sparse codes, or one that is handed in."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

from pairclust.constraints.links import Constraints
from pairclust.core.settings import check_choice, check_number
from pairclust.core.types import Seed
from pairclust.graphs.components import check_connected
from pairclust.graphs.sparse_coding import SOLVERS
from pairclust.graphs.sparse_coding.graph import subspace_graph
from pairclust.methods.base import ConstrainedClusterer


@dataclass(eq=False, repr=False)
class SubspaceClusterer(ConstrainedClusterer):
    n_clusters: int = 2
    _: KW_ONLY
    alpha_z: float | None = 5.0
    alpha_e: float | None = 20.0
    centre: bool = True
    solver: str = "fast"
    affinity: str = "sparse_code"
    n_jobs: int | None = None
    random_state: Seed = 0

    def _check_settings(self) -> None:
        check_choice("affinity", self.affinity, ("sparse_code", "precomputed"))
        check_choice("solver", self.solver, SOLVERS)
        for name in ("alpha_z", "alpha_e"):
            if getattr(self, name) is not None:
                check_number(name, getattr(self, name), positive=True)

    def _check_connected(self, graphs: list[Any], links: Constraints, joining: float) -> None:
        """Must-links join components only if their weight, ``joining``, is above 0."""
        remedy = "add edges" if self._precomputed else "raise alpha_z"
        used = links if joining else Constraints(links.n_items)
        check_connected(graphs, used, self.n_clusters, remedy)

    def _graph(self, view: Any, links: Constraints) -> Any:
        if self._precomputed:
            return view
        return subspace_graph(
            view,
            links,
            alpha_z=self.alpha_z,
            alpha_e=self.alpha_e,
            centre=self.centre,
            solver=self.solver,
            n_jobs=self.n_jobs,
        )
