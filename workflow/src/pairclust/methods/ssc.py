"""Sparse subspace clustering (Elhamifar and Vidal 2013)."""

from typing import Any

import numpy as np

from pairclust.constraints.links import Constraints
from pairclust.core.types import IntArray
from pairclust.graphs.spectral import embedding_labels, spectral_embedding
from pairclust.methods.subspace_base import SubspaceClusterer


class SSC(SubspaceClusterer):
    """Spectral clustering of the graph of sparse codes. Links are only checked, never used.

    ``alpha_z`` and ``alpha_e`` weigh the noise Z and the outliers E relative to the data; ``None``
    drops that term. The authors' setting for faces is ``alpha_z=None, centre=False`` on raw pixels.
    Fitting sets ``affinity_matrix_`` and ``embedding_``.
    """

    def _cluster(self, views: list[Any], links: Constraints, rng: np.random.Generator) -> IntArray:
        self.affinity_matrix_ = self._graph(views[0], Constraints(links.n_items))
        self._check_connected([self.affinity_matrix_], links, joining=0)
        self.embedding_ = spectral_embedding(self.affinity_matrix_, self.n_clusters)
        return embedding_labels(self.embedding_, self.n_clusters, rng)
