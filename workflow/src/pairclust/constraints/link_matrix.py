"""One kind of link as an n x n matrix that is never formed."""

import numpy as np
from scipy import sparse

from pairclust.constraints.pairs import membership
from pairclust.core.types import FloatArray, IntArray


class LinkMatrix:
    """The 0/1 matrix whose entry (i, j), for i != j, is ``between[blocks[i], blocks[j]]``."""

    def __init__(self, blocks: IntArray, between: sparse.csr_array) -> None:
        self.blocks = blocks
        self.between = between
        self._members = membership(blocks, between.shape[0])
        self._totals = self._members.T.tocsr()
        self._diagonal = between.diagonal()[blocks]

    def __matmul__(self, vectors: FloatArray) -> FloatArray:
        spread = (self.between @ (self._totals @ vectors))[self.blocks]
        return spread - (self._diagonal * vectors.T).T

    def degrees(self) -> FloatArray:
        return self @ np.ones(len(self.blocks))

    def rows(self, items: slice | IntArray) -> sparse.csr_array:
        """Those rows; an item in a must-linked block has a 1 for itself too."""
        return self.between[self.blocks[items]] @ self._totals

    def tocsr(self) -> sparse.csr_array:
        """Every pair listed: memory grows with the square of a block's size."""
        matrix = (self.rows(slice(None)) - sparse.diags_array(self._diagonal)).tocsr()
        matrix.eliminate_zeros()
        matrix.sort_indices()
        return matrix
