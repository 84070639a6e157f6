"""Pairs that were listed one by one, each with its confidence and the person who gave it."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any, Self

import numpy as np

from pairclust.constraints.blocks import Blocks
from pairclust.constraints.errors import InconsistentConstraints
from pairclust.constraints.pairs import canonical_pairs, checked_pairs, pair_keys
from pairclust.core.types import BoolArray, FloatArray, IntArray, Kind

_UNSTATED = (None, "auto")


@dataclass(frozen=True, eq=False)
class Votes:
    """Rows (a, b) with a < b, which may repeat and contradict each other."""

    pairs: IntArray
    same: BoolArray
    confidence: FloatArray
    """NaN for a pair that has none."""
    who: IntArray
    """The person who gave each pair, as a position in ``people``; -1 for nobody."""
    people: tuple[Hashable, ...] = ()
    """Taking rows leaves this as it is, so a person may have no pair."""

    @classmethod
    def of(
        cls,
        n_items: int,
        must_link: Any = (),
        cannot_link: Any = (),
        must_confidence: Any = None,
        cannot_confidence: Any = None,
        who: Iterable[Hashable] = (),
    ) -> Self:
        """A caller's pairs, checked. ``who`` runs over the must-links and then the cannot-links."""
        cannot = checked_pairs(cannot_link, n_items, "cannot_link")
        for item in cannot[cannot[:, 0] == cannot[:, 1], 0][:1].tolist():
            raise InconsistentConstraints(
                "an item cannot differ from itself", [(item, item, "cannot")]
            )
        must = checked_pairs(must_link, n_items, "must_link")
        pairs = np.sort(np.r_[must, cannot], axis=1)
        confidence = np.r_[
            _checked_confidence(must_confidence, len(must), "must_confidence"),
            _checked_confidence(cannot_confidence, len(cannot), "cannot_confidence"),
        ]
        same, nobody = np.arange(len(pairs)) < len(must), np.full(len(pairs), -1)
        return cls(pairs, same, confidence, nobody).given_by(who)[pairs[:, 0] < pairs[:, 1]]

    def given_by(self, who: Iterable[Hashable]) -> Self:
        """With a name, or None, for each pair."""
        codes: dict[Hashable, int] = {None: -1}
        numbers = [codes.setdefault(name, len(codes) - 1) for name in who]
        return replace(self, who=np.array(numbers), people=tuple(codes)[1:]) if numbers else self

    def __len__(self) -> int:
        return len(self.pairs)

    def __getitem__(self, rows: Any) -> Self:
        columns = self.pairs, self.same, self.confidence, self.who
        pairs, same, confidence, who = (column[rows] for column in columns)
        return type(self)(pairs, same, confidence, who, self.people)

    def __add__(self, other: Self) -> Self:
        codes = {name: i for i, name in enumerate(dict.fromkeys(self.people + other.people))}
        recoded = np.array([*map(codes.get, other.people), -1])
        return type(self)(
            np.r_[self.pairs, other.pairs],
            np.r_[self.same, other.same],
            np.r_[self.confidence, other.confidence],
            np.r_[self.who, recoded[other.who]],
            tuple(codes),
        )

    @property
    def unrated(self) -> BoolArray:
        return np.isnan(self.confidence)

    @property
    def uncertain(self) -> BoolArray:
        """The pairs that are votes at any error rate. A confidence of 1 outranks a person."""
        return (self.confidence < 1) | (self.unrated & (self.who >= 0))

    def only(self, kind: Kind) -> Self:
        return self[self.same == (kind == "must")]

    def distinct(self, kind: Kind, n_items: int) -> IntArray:
        return canonical_pairs(self.only(kind).pairs, n_items)

    def renumbered(self, places: IntArray) -> Self:
        """Item i becomes ``places[i]``; a pair with an item whose place is -1 is left out."""
        pairs = np.sort(places[self.pairs], axis=1)
        return replace(self, pairs=pairs)[pairs[:, 0] >= 0]

    def broken_by(self, clusters: IntArray) -> BoolArray:
        return (clusters[self.pairs[:, 0]] == clusters[self.pairs[:, 1]]) != self.same


@dataclass(frozen=True, eq=False)
class PairStore:
    """Blocks and listed pairs side by side, so that a pair never splits a block into items."""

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

    def subset(self, items: IntArray) -> "PairStore":
        places = np.full(self.n_items, -1)
        places[items] = np.arange(len(items))
        return PairStore(self.blocks.subset(items), self.votes.renumbered(places))

    def only(self, kind: Kind) -> "PairStore":
        return PairStore(self.blocks.only(kind), self.votes.only(kind))

    def extended(self, new: Votes) -> "PairStore":
        """With more listed pairs. One of confidence 1 is refused if a rule says the opposite."""
        extended = PairStore(self.blocks, self.votes + new)
        extended.split(doubt_unrated=True)[0].refuse_both_ways(new[new.confidence == 1])
        return extended

    def split(self, doubt_unrated: bool) -> tuple["PairStore", Votes]:
        """The rules, and the pairs that may be wrong."""
        doubtful = self.votes.uncertain | (self.votes.unrated & doubt_unrated)
        return PairStore(self.blocks, self.votes[~doubtful]), self.votes[doubtful]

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


def check_error_rate(value: Any) -> None:
    number = isinstance(value, Real) and not isinstance(value, bool)
    if not (0 <= value < 0.5 if number else isinstance(value, str | None) and value in _UNSTATED):
        raise ValueError(
            f"error_rate must be None, 'auto' or a share from 0 to under 0.5, not {value!r}"
        )


def _checked_confidence(values: Any, count: int, name: str) -> FloatArray:
    try:
        array = np.asarray(np.nan if values is None else values, dtype=np.float64)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be a number, or one for each pair") from None
    if array.shape not in ((), (count,)):
        raise ValueError(f"{name} has {array.size} values for {count} pairs")
    for value in array[(array < 0.5) | (array > 1)][:1]:
        raise ValueError(f"{name} is the chance that a pair is right, from 0.5 to 1, not {value:g}")
    return np.broadcast_to(array, count)
