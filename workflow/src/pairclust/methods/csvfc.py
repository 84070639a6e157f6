"""Constrained single-view face clustering (Cao et al. 2015, sections III-C and III-D)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from pairclust.constraints.links import Constraints, known_blocks
from pairclust.core.settings import check_choice, check_number
from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.coregularisation import ROW_ERROR, LinkedGraph, objective, sweeps
from pairclust.graphs.eigen import top_eigenvectors
from pairclust.graphs.spectral import embedding_labels, inverse_root
from pairclust.methods.subspace_base import SubspaceClusterer


@dataclass(eq=False, repr=False, kw_only=True)
class CSVFC(SubspaceClusterer):
    """Linked items may not code each other, and the links then shape the embedding.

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
