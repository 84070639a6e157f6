"""What CSC and CSC-AP share: a dense affinity, Gaussian or given."""

from typing import Any

from scipy import sparse

from pairclust.core.settings import check_choice, check_number
from pairclust.core.types import FloatArray, Seed
from pairclust.graphs.gaussian_kernel import gaussian_kernel
from pairclust.methods.base import ConstrainedClusterer


class KernelClusterer(ConstrainedClusterer):
    _max_items = 5000

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        affinity: str = "rbf",
        sigma: float | None = None,
        width: float = 1.0,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.affinity = affinity
        self.sigma = sigma
        self.width = width
        self.random_state = random_state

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
