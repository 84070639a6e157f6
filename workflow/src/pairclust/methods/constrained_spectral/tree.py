"""Average linkage on a sparse graph: a partition for every k at once."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from pairclust.constraints.pairs import pair_matrix
from pairclust.core.types import FloatArray, IntArray


@dataclass(frozen=True)
class Tree:
    merges: IntArray
    """A vertex from each side of each merge, the closest merge first."""
    roughness: FloatArray
    """How much flows across each merge, rising, on the scale of the Laplacian's eigenvalues."""
    ties: IntArray

    @classmethod
    def of(cls, graph: sparse.csr_array, ties: IntArray) -> Self:
        """Items with the same number in ``ties`` start together. Weights may be negative.

        Each round merges all clusters that are each other's closest, which for this linkage gives
        the same tree as merging one pair at a time.
        """
        count = int(ties.max()) + 1
        sizes, names = np.bincount(ties).astype(float), np.arange(count)
        edges = graph.tocoo()
        # A chain of empty edges lets the components merge last, but before what repels.
        rows = np.r_[ties[edges.row], names[1:], names[:-1]]
        columns = np.r_[ties[edges.col], names[:-1], names[1:]]
        weights = np.r_[edges.data, np.zeros(2 * count - 2)]
        found = [np.empty((0, 4))]
        while len(names := np.unique(rows[rows != columns])):
            apart = rows != columns
            keys, places = np.unique(rows[apart] * count + columns[apart], return_inverse=True)
            (rows, columns), weights = divmod(keys, count), np.bincount(places, weights[apart])
            closeness = (weights / (sizes[rows] * sizes[columns])).astype(np.float32)
            starts = np.searchsorted(rows, names)
            top = np.maximum.reduceat(closeness, starts)[np.searchsorted(names, rows)]
            best = np.flatnonzero(closeness == top)
            best = best[np.unique(rows[best], return_index=True)[1]]
            partner = np.arange(count)
            partner[names] = columns[best]
            mutual = (partner[partner[names]] == names) & (names < partner[names])
            mutual[closeness[best].argmax()] |= not mutual.any()  # Rounding can break symmetry.
            best = best[mutual]
            kept, gone = rows[best], columns[best]
            sizes[kept] += sizes[gone]
            found.append(np.column_stack([kept, gone, closeness[best], sizes[kept]]))
            renamed = np.arange(count)
            renamed[gone] = kept
            rows, columns = renamed[rows], renamed[columns]
        table = np.vstack(found)
        table = table[np.argsort(-table[:, 2], kind="stable")]
        flows = np.maximum(table[:, 2] * table[:, 3], 0) * len(ties) / abs(graph).sum()
        return cls(table[:, :2].astype(np.int64), np.r_[0, np.sort(flows)], ties)

    def cut(self, k: int) -> IntArray:
        count = len(self.merges) + 1
        joined = pair_matrix(self.merges[: max(count - k, 0)], count)
        return connected_components(joined)[1].astype(np.int64)[self.ties]
