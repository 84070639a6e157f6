"""Blocks and listed pairs side by side, so that a pair never splits a block into its items."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pairclust.constraints.blocks import Blocks
from pairclust.constraints.errors import InconsistentConstraints
from pairclust.constraints.pairs import canonical_pairs, pair_keys
from pairclust.constraints.votes import Votes
from pairclust.core.types import BoolArray, IntArray, Kind


@dataclass(frozen=True, eq=False)
class Facts:
    blocks: Blocks
    """Tracks, labels or a closure. They are always rules."""
    votes: Votes

    @property
    def n_items(self) -> int:
        return len(self.blocks.labels)

    @cached_property
    def listed(self) -> Blocks:
        """The distinct listed pairs."""
        must, cannot = (self.votes.distinct(kind, self.n_items) for kind in ("must", "cannot"))
        return Blocks(np.arange(self.n_items), must, cannot)

    @cached_property
    def merged(self) -> Blocks:
        """Exactly these pairs. Each item of a listed pair becomes a block of its own."""
        return self.blocks.merged(self.listed)

    def spanning(self) -> Blocks:
        """Few of these pairs, from which rules 1 and 2 give all the others."""
        if not (len(self.votes) and self.blocks.linked.any()):
            return self.merged.as_joined()
        blocks, count = self.blocks.as_joined(), self.n_items
        must = np.r_[blocks.spanning_must_links(), self.listed.must]
        cannot = np.r_[blocks.firsts[blocks.cannot], self.listed.cannot]
        must, cannot = (canonical_pairs(pairs, count) for pairs in (must, cannot))
        return Blocks(np.arange(count), must, cannot)

    def n_pairs(self, kind: Kind) -> int:
        new = ~self.blocks.holds(getattr(self.listed, kind), kind)
        return self.blocks.n_pairs(kind) + int(new.sum())

    def holds(self, pairs: IntArray, kind: Kind) -> BoolArray:
        return self.blocks.holds(pairs, kind) | self.listed.holds(pairs, kind)

    def subset(self, items: IntArray) -> "Facts":
        places = np.full(self.n_items, -1)
        places[items] = np.arange(len(items))
        return Facts(self.blocks.subset(items), self.votes.renumbered(places))

    def only(self, kind: Kind) -> "Facts":
        return Facts(self.blocks.only(kind), self.votes.only(kind))

    def split(self, doubt_unrated: bool) -> tuple["Facts", Votes]:
        """The rules, and the pairs that may be wrong."""
        doubtful = (self.votes.confidence < 1) | (self.votes.unrated & doubt_unrated)
        return Facts(self.blocks, self.votes[~doubtful]), self.votes[doubtful]

    def broken_by(self, clusters: IntArray) -> IntArray:
        listed = self.votes.pairs[self.votes.broken_by(clusters)]
        return canonical_pairs(np.r_[self.blocks.broken_by(clusters), listed], self.n_items)

    def refuse_both_ways(self, among: Votes | None = None) -> None:
        """Raise if a listed pair is also given the other way; only one of ``among``, if given."""
        among = self.votes if among is None else among
        opposed = np.where(among.same, *(self.holds(among.pairs, k) for k in ("cannot", "must")))
        if opposed.any():
            pairs = among.pairs[opposed]
            a, b = pairs[pair_keys(pairs, self.n_items).argmin()].tolist()
            raise InconsistentConstraints(
                "a pair is given both ways", [(a, b, "must"), (a, b, "cannot")]
            )
