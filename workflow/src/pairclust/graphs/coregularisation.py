"""Cao's eqs. (13) and (18): spectral embeddings drawn to the links and to each other."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from scipy import sparse

from pairclust.constraints.links import Constraints, known_blocks
from pairclust.constraints.pairs import membership
from pairclust.core.types import FloatArray
from pairclust.graphs.eigen import top_eigenvectors
from pairclust.graphs.spectral import inverse_root, normalised_affinity

_TOLERANCE = 1e-6


class LinkedGraph:
    """L + alpha L_ml + beta L_cl, as a sparse matrix plus a term of low rank.

    The links' term is S B S', where S has a column for each block of items and kind of link, so a
    track's pairs are never listed. ``pull`` adds ``pull @ pull.T``.
    """

    def __init__(self, affinity: Any, links: Constraints, alpha: float, beta: float) -> None:
        blocks = known_blocks(links)
        members = membership(blocks.labels, blocks.count)
        spreads, gathers, diagonal = [], [], np.zeros(links.n_items)
        for matrix, weight in ((blocks.matrix("must"), alpha), (blocks.matrix("cannot"), -beta)):
            scale = inverse_root(matrix.degrees())
            if weight and scale.any():
                spreads.append(members * scale[:, None])
                gathers.append(weight * matrix.between @ spreads[-1].T)
                diagonal += weight * scale**2 * matrix.between.diagonal()[blocks.labels]
        self._graph = sparse.csr_array(normalised_affinity(affinity)) - sparse.diags_array(diagonal)
        self._spread = sparse.hstack(spreads, format="csr") if spreads else None
        self._gather = sparse.vstack(gathers, format="csr") if spreads else None
        self.shape = affinity.shape
        self.lower_bound = -1.0 - (alpha + beta if spreads else 0.0)
        self.pull: FloatArray | None = None

    def __matmul__(self, vectors: FloatArray) -> FloatArray:
        image = self._graph @ vectors
        if self._spread is not None and self._gather is not None:
            image += self._spread @ (self._gather @ vectors)
        if self.pull is not None:
            image += self.pull @ (self.pull.T @ vectors)
        return image

    def embedding(
        self, k: int, pull: FloatArray | None = None, start: FloatArray | None = None
    ) -> FloatArray:
        self.pull = pull
        options: dict[str, Any] = {"lower_bound": self.lower_bound, "tolerance": _TOLERANCE}
        vectors = top_eigenvectors(self, k, start=start, **options)[1]
        self.pull = None
        return vectors


def sweeps(graphs: Sequence[LinkedGraph], k: int, gamma: float) -> Iterator[list[FloatArray]]:
    """Each view's own embedding, then the embeddings after each cycle of eq. (18), without end."""
    embeddings = [graph.embedding(k) for graph in graphs]
    while True:
        yield list(embeddings)
        if gamma > 0 and len(graphs) > 1:
            for view, graph in enumerate(graphs):
                others = np.hstack(embeddings[:view] + embeddings[view + 1 :])
                embeddings[view] = graph.embedding(k, np.sqrt(gamma) * others, embeddings[view])


def objective(
    graphs: Sequence[LinkedGraph], embeddings: Sequence[FloatArray], gamma: float
) -> float:
    """What eq. (18) climbs: eq. (17) with each pair of views counted once."""
    own = sum(np.vdot(U, graph @ U) for graph, U in zip(graphs, embeddings, strict=True))
    agreement = sum(((U.T @ V) ** 2).sum() for U, V in combinations(embeddings, 2))
    return float(own + gamma * agreement)
