"""The items as each other's dictionary: their inner products, and who may code whom."""

from functools import cached_property

import numpy as np
from scipy import sparse

from pairclust.constraints.link_matrix import LinkMatrix
from pairclust.constraints.links import Constraints, known_blocks
from pairclust.core.threads import parallel_map, row_blocks
from pairclust.core.types import FloatArray

MAX_ITEMS = 40_000
"""The Gram matrix then takes 6.4 GB."""

_DOUBLE_PRECISION_ITEMS = 8_000
_TILE = 500
_ITEMS_AT_ONCE = 128


class Dictionary:
    """A large one keeps its Gram matrix in single precision, which the solver allows for."""

    def __init__(self, rows: FloatArray, links: Constraints, n_jobs: int | None = None) -> None:
        if len(rows) > MAX_ITEMS:
            raise ValueError(
                f"sparse coding holds an n x n Gram matrix and takes at most {MAX_ITEMS:,} items, "
                f"not {len(rows):,}; use ConstrainedSpectral, whose graph is sparse"
            )
        self.rows = np.require(rows, np.float64, ["C", "W"])
        self.n_jobs = n_jobs
        self.batches = row_blocks(len(rows), _ITEMS_AT_ONCE)
        self._dtype = np.float64 if len(rows) <= _DOUBLE_PRECISION_ITEMS else np.float32
        blocks = known_blocks(links)
        either = blocks.matrix("must").between + blocks.matrix("cannot").between
        self._linked = LinkMatrix(blocks.labels, either)

    def barred(self, items: slice) -> sparse.csr_array:
        """For these items, the others that a link of either kind ties them to (eq. 2)."""
        return self._linked.rows(items)

    def allowed(self, items: slice) -> np.ndarray:
        """For these items, a mask of the others that may code them."""
        mask = self.barred(items).toarray() == 0
        np.fill_diagonal(mask[:, items], False)
        return mask

    @cached_property
    def gram(self) -> FloatArray:
        rows = self.rows
        gram = np.empty((len(rows), len(rows)), self._dtype)

        def fill(tile: tuple[slice, slice]) -> None:
            down, across = tile
            product = rows[down] @ rows[across].T
            gram[down, across], gram[across, down] = product, product.T

        spans = row_blocks(len(rows), _TILE)
        tiles = [(down, across) for i, down in enumerate(spans) for across in spans[i:]]
        parallel_map(fill, tiles, n_jobs=self.n_jobs, description="inner products")
        return gram

    def columns(self, needed: bool) -> FloatArray:
        """The transpose, as precise as the Gram matrix; empty unless it is needed."""
        return np.array(self.rows.T[: None if needed else 0], self._dtype, order="C")

    def coherence(self) -> float:
        """mu_z: the least, over items, of the largest inner product with an allowed item."""
        return self._least_largest(self.gram)

    def mass(self) -> float:
        """mu_e: the least, over items, of the largest l1 norm of an allowed item."""
        norms = np.concatenate([abs(self.rows[items]).sum(axis=1) for items in self.batches])
        return self._least_largest(np.broadcast_to(norms, (len(norms), len(norms))))

    def _least_largest(self, values: FloatArray) -> float:
        """Items that nothing can code are left out, or the weights would be infinite."""
        largest = np.concatenate(
            [(abs(values[items]) * self.allowed(items)).max(axis=1) for items in self.batches]
        )
        real = largest[largest > 1e-9 * largest.max()]
        return float(real.min()) if len(real) else 1.0
