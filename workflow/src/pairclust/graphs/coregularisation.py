"""Cao's eqs. (13) and (18): spectral embeddings drawn to the links and to each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, Self

import numpy as np
from scipy import sparse

from pairclust.constraints.links import Constraints, known_blocks
from pairclust.constraints.pairs import membership
from pairclust.core.types import FloatArray
from pairclust.graphs.eigen import top_eigenvectors
from pairclust.graphs.spectral import inverse_root, normalised_affinity

_TOLERANCE = 1e-6
ROW_ERROR = 1000 * _TOLERANCE
"""Links lift some components above others, whose rows are then zero but for the solver's error."""


@dataclass(frozen=True)
class LinkedGraph:
    """L + alpha L_ml + beta L_cl, as a sparse matrix plus a term of low rank.

    The links' term is S B S', where S has a column for each block of items and kind of link, so a
    track's pairs are never listed. The other views' embeddings add ``others @ others.T``.
    """

    graph: sparse.csr_array
    spread: sparse.csr_array | None
    gather: sparse.csr_array | None
    lower_bound: float
    others: FloatArray | None = None

    @classmethod
    def each(
        cls, affinities: Sequence[Any], links: Constraints, alpha: float, beta: float
    ) -> list[Self]:
        blocks = known_blocks(links)
        spreads, gathers, diagonal = [], [], np.zeros(links.n_items)
        for matrix, weight in ((blocks.matrix("must"), alpha), (blocks.matrix("cannot"), -beta)):
            scale = inverse_root(matrix.degrees())
            if weight and scale.any():
                spreads.append(membership(blocks.labels, blocks.count))
                spreads[-1].data = scale
                gathers.append(weight * matrix.between @ spreads[-1].T)
                diagonal += weight * scale**2 * matrix.between.diagonal()[blocks.labels]
        graphs = (sparse.csr_array(normalised_affinity(affinity)) for affinity in affinities)
        if not spreads:
            return [cls(graph, None, None, -1.0) for graph in graphs]
        own = sparse.diags_array(diagonal, format="csr")
        spread, gather = sparse.hstack(spreads, format="csr"), sparse.vstack(gathers, format="csr")
        return [cls(graph - own, spread, gather, -1.0 - alpha - beta) for graph in graphs]

    @property
    def shape(self) -> tuple[int, ...]:
        return self.graph.shape

    def __matmul__(self, vectors: FloatArray) -> FloatArray:
        image = self.graph @ vectors
        if self.spread is not None and self.gather is not None:
            image += self.spread @ (self.gather @ vectors)
        if self.others is not None:
            image += self.others @ (self.others.T @ vectors)
        return image

    def top_vectors(self, k: int, start: FloatArray | None = None) -> FloatArray:
        """The embedding in the first ``k`` columns. All of them start the next sweep."""
        options: dict[str, Any] = {"lower_bound": self.lower_bound, "tolerance": _TOLERANCE}
        return top_eigenvectors(self, k, start=start, spare=True, **options)[1]


def sweeps(graphs: Sequence[LinkedGraph], k: int, gamma: float) -> Iterator[list[FloatArray]]:
    """Each view's own embedding, then the embeddings after each cycle of eq. (18), without end."""
    found = [graph.top_vectors(k) for graph in graphs]
    while True:
        yield [vectors[:, :k].copy() for vectors in found]
        if gamma > 0 and len(graphs) > 1:
            for view, graph in enumerate(graphs):
                others = np.hstack([vectors[:, :k] for vectors in found[:view] + found[view + 1 :]])
                drawn = replace(graph, others=np.sqrt(gamma) * others)
                found[view] = drawn.top_vectors(k, found[view])


def objective(
    graphs: Sequence[LinkedGraph], embeddings: Sequence[FloatArray], gamma: float
) -> float:
    """What eq. (18) climbs: eq. (17) with each pair of views counted once."""
    own = sum(np.vdot(U, graph @ U) for graph, U in zip(graphs, embeddings, strict=True))
    agreement = sum(((U.T @ V) ** 2).sum() for U, V in combinations(embeddings, 2))
    return float(own + gamma * agreement)
