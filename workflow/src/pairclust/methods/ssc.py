"""Sparse subspace clustering (Elhamifar and Vidal 2013)."""

from typing import Any

import numpy as np

from pairclust.constraints.links import Constraints
from pairclust.core.types import IntArray, Seed
from pairclust.graphs.spectral import embedding_labels, spectral_embedding
from pairclust.methods.subspace_base import SubspaceClusterer


class SSC(SubspaceClusterer):
    """Spectral clustering of the graph of sparse codes. Links are only checked, never used.

    ``alpha_z`` and ``alpha_e`` weigh the noise Z and the outliers E relative to the data; ``None``
    drops that term. The authors' setting for faces is ``alpha_z=None, centre=False`` on raw pixels.
    Fitting sets ``affinity_matrix_`` and ``embedding_``.
    """

    def __init__(
        self,
        n_clusters: int = 2,
        *,
        alpha_z: float | None = 5.0,
        alpha_e: float | None = 20.0,
        centre: bool = True,
        solver: str = "fast",
        affinity: str = "sparse_code",
        n_jobs: int | None = None,
        random_state: Seed = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.alpha_z = alpha_z
        self.alpha_e = alpha_e
        self.centre = centre
        self.solver = solver
        self.affinity = affinity
        self.n_jobs = n_jobs
        self.random_state = random_state

    def _cluster(self, views: list[Any], links: Constraints, rng: np.random.Generator) -> IntArray:
        self.affinity_matrix_ = self._graph(views[0], Constraints(links.n_items))
        self._check_connected([self.affinity_matrix_], links, joining=0)
        self.embedding_ = spectral_embedding(self.affinity_matrix_, self.n_clusters)
        return embedding_labels(self.embedding_, self.n_clusters, rng)
