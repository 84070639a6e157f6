"""Constrained multi-view face clustering (Cao et al. 2015, section III-E)."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from pairclust.constraints.links import Constraints
from pairclust.core.progress import progress
from pairclust.core.settings import check_choice, check_count, check_number
from pairclust.core.types import IntArray
from pairclust.graphs.coregularisation import ROW_ERROR, LinkedGraph, objective, sweeps
from pairclust.graphs.spectral import embedding_labels
from pairclust.methods.subspace_base import SubspaceClusterer


@dataclass(eq=False, repr=False, kw_only=True)
class CMVFC(SubspaceClusterer):
    """:class:`CSVFC` on each view, with the views' embeddings drawn together by ``gamma``.

    k-means runs on all embeddings side by side (``labels_from="stacked"``) or on the ``"first"``.
    Fitting sets ``affinity_matrices_`` and ``embeddings_``, one a view, and ``objective_trace_``:
    the objective at the start and after each of ``n_sweeps`` cycles of eq. (18). It never falls.
    """

    _multi_view = True

    alpha: float = 1.0
    beta: float = 0.1
    gamma: float = 1.0
    n_sweeps: int = 5
    labels_from: str = "stacked"

    def _check_settings(self) -> None:
        super()._check_settings()
        check_choice("labels_from", self.labels_from, ("stacked", "first"))
        check_count("n_sweeps", self.n_sweeps, least=0)
        for name in ("alpha", "beta", "gamma"):
            check_number(name, getattr(self, name))

    def _cluster(self, views: list[Any], links: Constraints, rng: np.random.Generator) -> IntArray:
        self.affinity_matrices_ = [self._graph(view, links) for view in views]
        self._check_connected(self.affinity_matrices_, links, self.alpha)
        graphs = LinkedGraph.each(self.affinity_matrices_, links, self.alpha, self.beta)
        stages = islice(sweeps(graphs, self.n_clusters, self.gamma), self.n_sweeps + 1)
        trace = []
        for embeddings in progress(stages, "embedding", self.n_sweeps + 1):
            trace.append(objective(graphs, embeddings, self.gamma))
        self.embeddings_, self.objective_trace_ = embeddings, np.array(trace)
        rows = np.hstack(embeddings) if self.labels_from == "stacked" else embeddings[0]
        return embedding_labels(rows, self.n_clusters, rng, zero=ROW_ERROR)
