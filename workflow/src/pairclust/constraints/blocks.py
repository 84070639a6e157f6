"""How constraints are stored: links between blocks of items."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from pairclust.constraints.pairs import (
    canonical_pairs,
    matrix_pairs,
    membership,
    no_pairs,
    pair_keys,
    pair_matrix,
)
from pairclust.core.types import BoolArray, FloatArray, IntArray, Kind


class LinkMatrix:
    """A 0/1 matrix, never formed: entry (i, j), i != j, is ``between[blocks[i], blocks[j]]``."""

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


@dataclass(frozen=True, eq=False)
class Blocks:
    """A link between two blocks stands for every pair of their items.

    Plain pairs have one item a block; a track is a block; so is a group of a closure.
    """

    labels: IntArray
    """Each item's block, from 0, with no number unused."""
    must: IntArray
    cannot: IntArray
    """Canonical pairs of blocks."""
    joined: bool = True
    """Whether the items inside a block are must-linked. If not, ``must`` is empty."""

    @cached_property
    def sizes(self) -> IntArray:
        return np.bincount(self.labels)

    @property
    def count(self) -> int:
        return len(self.sizes)

    @cached_property
    def firsts(self) -> IntArray:
        """The first item of each block."""
        return np.unique(self.labels, return_index=True)[1]

    @cached_property
    def linked(self) -> BoolArray:
        """Whether each item is in any pair."""
        linked = (self.sizes > 1) & self.joined
        linked[self.must], linked[self.cannot] = True, True
        return linked[self.labels]

    @cached_property
    def _keys(self) -> dict[Kind, IntArray]:
        """Sorted, and ended by one that no pair has."""
        return {
            kind: np.r_[pair_keys(getattr(self, kind), self.count), self.count**2]
            for kind in ("must", "cannot")
        }

    def holds(self, pairs: IntArray, kind: Kind) -> BoolArray:
        """Whether each of these pairs of items has this relation."""
        blocks, keys = self.labels[pairs], self._keys[kind]
        asked = pair_keys(blocks, self.count)
        inside = (blocks[:, 0] == blocks[:, 1]) & (kind == "must" and self.joined)
        return inside | (keys[np.searchsorted(keys, asked)] == asked)

    def n_pairs(self, kind: Kind) -> int:
        """How many pairs of items have this relation."""
        across = int(self.sizes[getattr(self, kind)].prod(axis=1).sum())
        inside = int((self.sizes * (self.sizes - 1) // 2).sum())
        return across + inside if kind == "must" and self.joined else across

    @cached_property
    def _matrices(self) -> dict[Kind, LinkMatrix]:
        return {}

    def matrix(self, kind: Kind) -> LinkMatrix:
        if kind not in self._matrices:
            between = pair_matrix(getattr(self, kind), self.count)
            if kind == "must" and self.joined:
                between = between + sparse.eye_array(self.count, format="csr")
            self._matrices[kind] = LinkMatrix(self.labels, between)
        return self._matrices[kind]

    def pairs(self, kind: Kind) -> IntArray:
        """The canonical pairs of items with this relation."""
        return matrix_pairs(self.matrix(kind).tocsr())

    def only(self, kind: Kind) -> "Blocks":
        if kind == "must":
            return replace(self, cannot=no_pairs())
        return replace(self, must=no_pairs(), joined=False)

    def subset(self, items: IntArray) -> "Blocks":
        kept, labels = np.unique(self.labels[items], return_inverse=True)
        renumbered = np.full(self.count, -1)
        renumbered[kept] = np.arange(len(kept))
        must, cannot = (
            pairs[(pairs >= 0).all(axis=1)]
            for pairs in (renumbered[self.must], renumbered[self.cannot])
        )
        return Blocks(labels, must, cannot, self.joined)

    def as_joined(self) -> "Blocks":
        """The same pairs of items, in blocks that are must-linked inside."""
        if self.joined:
            return self
        return Blocks(np.arange(len(self.labels)), no_pairs(), self.pairs("cannot"))

    def merged(self, other: "Blocks") -> "Blocks":
        """The pairs of both. Items share a block if neither tells them apart."""
        if not (self.linked.any() and other.linked.any()):
            return self if self.linked.any() else other
        parts = self.as_joined(), other.as_joined()
        first, second = (np.where(part.linked, part.labels + 1, 0) for part in parts)
        alone = (first == 0) & (second == 0)
        keys = np.where(alone, -1 - np.arange(len(first)), second * (len(first) + 1) + first)
        _, firsts, labels = np.unique(keys, return_index=True, return_inverse=True)
        pieces = [part.subset(firsts) for part in parts]
        must, cannot = (
            canonical_pairs(np.vstack([piece.pairs(kind) for piece in pieces]), len(firsts))
            for kind in ("must", "cannot")
        )
        return Blocks(labels, must, cannot)

    def spanning_must_links(self) -> IntArray:
        """Pairs of items that connect all that the must-links of joined blocks connect."""
        inside = np.column_stack((self.firsts[self.labels], np.arange(len(self.labels))))
        return np.r_[self.firsts[self.must], inside[inside[:, 0] != inside[:, 1]]]

    def broken_by(self, clusters: IntArray) -> IntArray:
        """The canonical pairs of items that a clustering breaks; kept pairs are never listed."""
        n_items = len(clusters)
        keys = self.labels.astype(np.int64) * max(n_items, 1) + clusters
        _, firsts, piece_of = np.unique(keys, return_index=True, return_inverse=True)
        pieces = Blocks(self.labels[firsts], self.must, self.cannot, self.joined)
        must, cannot, cluster = pieces.pairs("must"), pieces.pairs("cannot"), clusters[firsts]
        split = must[cluster[must[:, 0]] != cluster[must[:, 1]]]
        merged = cannot[cluster[cannot[:, 0]] == cluster[cannot[:, 1]]]
        return Blocks(piece_of, no_pairs(), np.r_[split, merged]).pairs("cannot")
