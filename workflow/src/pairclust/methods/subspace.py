"""Spectral clustering of a graph of sparse codes: SSC, and the two methods of Cao built on it."""

from dataclasses import KW_ONLY, dataclass
from itertools import islice
from typing import Any

import numpy as np
from scipy import sparse

from pairclust.constraints.links import Constraints, known_blocks
from pairclust.core.settings import check_choice, check_count, check_number
from pairclust.core.threads import progress
from pairclust.core.types import FloatArray, IntArray, Seed
from pairclust.graphs.affinity import check_connected
from pairclust.graphs.coregularisation import ROW_ERROR, LinkedGraph, objective, sweeps
from pairclust.graphs.eigen import top_eigenvectors
from pairclust.graphs.sparse_coding import SOLVERS, subspace_graph
from pairclust.graphs.spectral import embedding_labels, inverse_root, spectral_embedding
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


class SSC(SubspaceClusterer):
    """Sparse subspace clustering (Elhamifar and Vidal 2013). Links are checked, never used.

    ``alpha_z`` and ``alpha_e`` weigh the noise Z and the outliers E relative to the data; ``None``
    drops that term. The authors' setting for faces is ``alpha_z=None, centre=False`` on raw pixels.
    Fitting sets ``affinity_matrix_`` and ``embedding_``.
    """

    def _cluster(self, views: list[Any], links: Constraints, rng: np.random.Generator) -> IntArray:
        self.affinity_matrix_ = self._graph(views[0], Constraints(links.n_items))
        self._check_connected([self.affinity_matrix_], links, joining=0)
        self.embedding_ = spectral_embedding(self.affinity_matrix_, self.n_clusters)
        return embedding_labels(self.embedding_, self.n_clusters, rng)


@dataclass(eq=False, repr=False, kw_only=True)
class CSVFC(SubspaceClusterer):
    """Constrained single-view face clustering (Cao et al. 2015, sections III-C and III-D).

    Linked items may not code each other, and the links then shape the embedding.
    ``link_form="regularised"`` is eq. (13), with ``alpha`` and ``beta`` as its weights on must- and
    cannot-links. ``"additive"`` is eq. (7): must-links add ``zeta`` to the graph and cannot-links
    take ``eta`` from it, and degrees sum the terms' magnitudes. The other arguments are as for
    :class:`SSC`. Fitting sets ``affinity_matrix_``, ``embedding_`` and its ``objective_``.
    """

    alpha: float = 1.0
    beta: float = 0.1
    link_form: str = "regularised"
    zeta: float = 1.0
    eta: float = 0.1

    def _check_settings(self) -> None:
        super()._check_settings()
        check_choice("link_form", self.link_form, ("regularised", "additive"))
        for name in ("alpha", "beta", "zeta", "eta"):
            check_number(name, getattr(self, name))

    def _cluster(self, views: list[Any], links: Constraints, rng: np.random.Generator) -> IntArray:
        k = self.n_clusters
        self.affinity_matrix_ = self._graph(views[0], links)
        joining = self.alpha if self.link_form == "regularised" else self.zeta
        self._check_connected([self.affinity_matrix_], links, joining)
        if self.link_form == "regularised":
            graphs = LinkedGraph.each([self.affinity_matrix_], links, self.alpha, self.beta)
            [self.embedding_] = next(sweeps(graphs, k, 0.0))
            self.objective_ = objective(graphs, [self.embedding_], 0.0)
        else:
            edited = _EditedGraph(self.affinity_matrix_, links, self.zeta, self.eta)
            values, self.embedding_ = top_eigenvectors(edited, k, lower_bound=-1.0)
            self.objective_ = float(values.sum())
        return embedding_labels(self.embedding_, k, rng, zero=ROW_ERROR)


class _EditedGraph:
    """D^-1/2 (W + zeta M + eta C) D^-1/2, where C is -1 on cannot-links."""

    def __init__(self, affinity: Any, links: Constraints, zeta: float, eta: float) -> None:
        blocks = known_blocks(links)
        self.shape = affinity.shape
        self._terms = [
            (1.0, sparse.csr_array(affinity)),
            (zeta, blocks.matrix("must")),
            (-eta, blocks.matrix("cannot")),
        ]
        ones = np.ones(links.n_items)
        degrees = np.sum([abs(weight) * (term @ ones) for weight, term in self._terms], axis=0)
        self._scale = inverse_root(degrees)[:, None]

    def __matmul__(self, vectors: FloatArray) -> FloatArray:
        scaled = self._scale * vectors
        return self._scale * sum(weight * (term @ scaled) for weight, term in self._terms)


@dataclass(eq=False, repr=False, kw_only=True)
class CMVFC(SubspaceClusterer):
    """Constrained multi-view face clustering (Cao et al. 2015, section III-E).

    It is :class:`CSVFC` on each view, with the views' embeddings drawn together by ``gamma``.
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
