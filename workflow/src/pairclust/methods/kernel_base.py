"""What CSC and CSC-AP share: a dense affinity, Gaussian or given."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

from scipy import sparse

from pairclust.core.settings import check_choice, check_number
from pairclust.core.types import FloatArray, Seed
from pairclust.graphs.gaussian_kernel import gaussian_kernel
from pairclust.methods.base import ConstrainedClusterer


@dataclass(eq=False, repr=False)
class KernelClusterer(ConstrainedClusterer):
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
