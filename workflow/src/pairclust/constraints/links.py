"""Must-link and cannot-link pairs."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from pairclust.constraints.blocks import Blocks
from pairclust.constraints.closure import close
from pairclust.constraints.errors import InconsistentConstraints
from pairclust.constraints.pairs import (
    canonical_pairs,
    checked_pairs,
    matrix_pairs,
    membership,
    no_pairs,
    pair_keys,
)
from pairclust.core.types import IntArray, Kind

Pairs = Iterable[Sequence[int]] | IntArray | None


class Constraints:
    """Pairs of items that belong together (must-link) or apart (cannot-link).

    Items are row numbers from 0. The object holds what was given, is never changed, and infers
    nothing until :meth:`propagate` is called.

    >>> links = Constraints(3, must_link=[(0, 1)], cannot_link=[(1, 2)])
    >>> links.relation(0, 2), links.propagate().relation(0, 2)
    (0, -1)
    """

    _known: Blocks
    _given: Blocks

    def __init__(self, n_items: int, must_link: Pairs = (), cannot_link: Pairs = ()) -> None:
        if not isinstance(n_items, Integral) or n_items < 0:
            raise ValueError(f"n_items must be a whole number, 0 or more, not {n_items!r}")
        must, cannot = _checked(must_link, cannot_link, int(n_items))
        blocks = Blocks(
            np.arange(n_items), canonical_pairs(must, n_items), canonical_pairs(cannot, n_items)
        )
        _refuse_double_relations(blocks)
        self._known = self._given = blocks
        self._rule_counts: dict[int, int] = {}

    @classmethod
    def _of(cls, known: Blocks, given: Blocks | None = None) -> Self:
        links = cls.__new__(cls)
        links._known, links._given = known, known if given is None else given
        links._rule_counts = {}
        return links

    @classmethod
    def from_tracks(cls, tracks: ArrayLike, frames: ArrayLike | None = None) -> Self:
        """Must-links inside each track, and cannot-links between tracks that share a frame.

        Both arguments have one entry a face. Call this on all faces and then take a
        :meth:`subset`: a sample of faces seldom shows which tracks overlap.
        """
        labels = _numbered(tracks, "tracks")
        if frames is None or len(labels) == 0:
            return cls._of(Blocks(labels, no_pairs(), no_pairs()))
        moments = _numbered(frames, "frames")
        if len(moments) != len(labels):
            raise ValueError(f"there are {len(labels)} tracks entries but {len(moments)} frames")
        seen = membership(labels, labels.max() + 1).T @ membership(moments, moments.max() + 1)
        return cls._of(Blocks(labels, no_pairs(), matrix_pairs(seen @ seen.T)))

    @property
    def n_items(self) -> int:
        return len(self._known.labels)

    @property
    def n_known(self) -> int:
        """The number of unordered pairs whose relation is known, the given ones included."""
        return self._known.n_pairs("must") + self._known.n_pairs("cannot")

    @property
    def must_link(self) -> IntArray:
        """Every known must-link as a row (a, b) with a < b. This lists whole tracks and groups."""
        return self._known.pairs("must")

    @property
    def cannot_link(self) -> IntArray:
        """Every known cannot-link as a row (a, b) with a < b."""
        return self._known.pairs("cannot")

    @property
    def rule_counts(self) -> dict[int, int]:
        """For a result of :meth:`propagate`: how many pairs rules 1, 2 and 3 each added."""
        return dict(self._rule_counts)

    def relation(self, a: int, b: int) -> int:
        """1 for must-link, -1 for cannot-link, 0 for unknown."""
        pair = self._known.labels[checked_pairs([(a, b)], self.n_items, "relation")]
        if pair[0, 0] == pair[0, 1]:
            return int(a == b or self._known.joined)
        key = pair_keys(pair, self._known.count)[0]
        for sign, keys in self._keys.items():
            place = np.searchsorted(keys, key)
            if place < len(keys) and keys[place] == key:
                return sign
        return 0

    def subset(self, indices: ArrayLike) -> Self:
        """The pairs among these items (row numbers or a mask), renumbered in the order given."""
        chosen = np.asarray(indices)
        try:
            items = np.arange(self.n_items)[chosen if chosen.size else []]
        except IndexError as error:
            raise ValueError(f"indices must pick from {self.n_items} items: {error}") from None
        if items.ndim != 1 or len(np.unique(items)) != len(items):
            raise ValueError("indices must be a flat list that names each item at most once")
        return self._of(self._known.subset(items), self._given.subset(items))

    def only(self, kind: Kind) -> Self:
        """Just the ``"must"`` or just the ``"cannot"`` links."""
        if kind not in ("must", "cannot"):
            raise ValueError(f"kind must be 'must' or 'cannot', not {kind!r}")
        return self._of(self._known.only(kind), self._given.only(kind))

    def with_pairs(self, must_link: Pairs = (), cannot_link: Pairs = ()) -> Self:
        """The given pairs and these, as new constraints that are not yet propagated."""
        blocks = self._given.with_pairs(*_checked(must_link, cannot_link, self.n_items))
        _refuse_double_relations(blocks)
        return self._of(blocks)

    def propagate(self, n_clusters: int | None = None) -> Self:
        """Everything that follows by Voiron's rules 1 and 2, and by rule 3 if k is given.

        Raises :class:`InconsistentConstraints` with the given pairs that contradict each other.
        """
        try:
            groups, counts = close(self._known.as_joined(), n_clusters)
        except InconsistentConstraints:
            if self._known is self._given:
                raise
            try:  # Some known pairs were inferred; name given ones alone if they suffice.
                close(self._given.as_joined(), n_clusters)
            except InconsistentConstraints as in_given_pairs:
                raise in_given_pairs from None
            raise
        closed = self._of(groups, self._given)
        closed._rule_counts = {r: n + self._rule_counts.get(r, 0) for r, n in counts.items()}
        return closed

    def violations(self, labels: ArrayLike) -> list[tuple[int, int]]:
        """The given pairs (a, b), a < b, that ``labels`` break; :meth:`relation` has the kind."""
        clusters = _numbered(labels, "labels")
        if len(clusters) != self.n_items:
            raise ValueError(f"there are {len(clusters)} labels for {self.n_items} items")
        return [(a, b) for a, b in self._given.broken_by(clusters).tolist()]

    @cached_property
    def _keys(self) -> dict[int, IntArray]:
        known = self._known
        return {1: pair_keys(known.must, known.count), -1: pair_keys(known.cannot, known.count)}

    def __repr__(self) -> str:
        must, cannot = self._known.n_pairs("must"), self._known.n_pairs("cannot")
        return f"<Constraints on {self.n_items} items: {must} must, {cannot} cannot>"


def known_blocks(links: Constraints) -> Blocks:
    """The stored form of every known pair, for the library's own algorithms."""
    return links._known


def from_blocks(blocks: Blocks) -> Constraints:
    """Constraints that count every pair of ``blocks`` as given."""
    return Constraints._of(blocks)


def _numbered(values: ArrayLike, name: str) -> IntArray:
    array = np.asarray(values)
    if array.ndim != 1:
        raise ValueError(f"{name} must have one entry an item, but has the shape {array.shape}")
    missing = np.flatnonzero((array != array) | np.equal(array.astype(object), np.array(None)))
    if len(missing):
        raise ValueError(f"{name} has no value for item {missing[0]}")
    return np.unique(array, return_inverse=True)[1]


def _checked(must_link: Pairs, cannot_link: Pairs, n_items: int) -> tuple[IntArray, IntArray]:
    cannot = checked_pairs(cannot_link, n_items, "cannot_link")
    loops = cannot[cannot[:, 0] == cannot[:, 1], 0].tolist()
    if loops:
        raise InconsistentConstraints(
            "an item cannot differ from itself", [(loops[0], loops[0], "cannot")]
        )
    return checked_pairs(must_link, n_items, "must_link"), cannot


def _refuse_double_relations(blocks: Blocks) -> None:
    both = np.isin(pair_keys(blocks.cannot, blocks.count), pair_keys(blocks.must, blocks.count))
    if both.any():
        a, b = sorted(blocks.firsts[blocks.cannot[both][0]].tolist())
        raise InconsistentConstraints(
            "a pair is given both ways", [(a, b, "must"), (a, b, "cannot")]
        )
