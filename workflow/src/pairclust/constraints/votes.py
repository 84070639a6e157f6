"""Pairs that were listed one by one, each with the chance that it is right."""

from dataclasses import dataclass
from numbers import Real
from typing import Any, Self

import numpy as np

from pairclust.constraints.errors import InconsistentConstraints
from pairclust.constraints.pairs import canonical_pairs, checked_pairs
from pairclust.core.types import BoolArray, FloatArray, IntArray, Kind


@dataclass(frozen=True, eq=False)
class Votes:
    """Rows (a, b) with a < b, which may repeat and contradict each other."""

    pairs: IntArray
    same: BoolArray
    confidence: FloatArray
    """NaN for a pair that has none."""

    @classmethod
    def of(
        cls,
        n_items: int,
        must_link: Any = (),
        cannot_link: Any = (),
        must_confidence: Any = None,
        cannot_confidence: Any = None,
    ) -> Self:
        """A caller's pairs, checked."""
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
        return cls(pairs, np.arange(len(pairs)) < len(must), confidence)[pairs[:, 0] < pairs[:, 1]]

    def __len__(self) -> int:
        return len(self.pairs)

    def __getitem__(self, rows: Any) -> Self:
        return type(self)(self.pairs[rows], self.same[rows], self.confidence[rows])

    def __add__(self, other: Self) -> Self:
        return type(self)(
            np.r_[self.pairs, other.pairs],
            np.r_[self.same, other.same],
            np.r_[self.confidence, other.confidence],
        )

    @property
    def unrated(self) -> BoolArray:
        return np.isnan(self.confidence)

    def only(self, kind: Kind) -> Self:
        return self[self.same == (kind == "must")]

    def distinct(self, kind: Kind, n_items: int) -> IntArray:
        return canonical_pairs(self.only(kind).pairs, n_items)

    def renumbered(self, places: IntArray) -> Self:
        """Item i becomes ``places[i]``; a pair with an item whose place is -1 is left out."""
        pairs = np.sort(places[self.pairs], axis=1)
        return type(self)(pairs, self.same, self.confidence)[pairs[:, 0] >= 0]

    def broken_by(self, clusters: IntArray) -> BoolArray:
        return (clusters[self.pairs[:, 0]] == clusters[self.pairs[:, 1]]) != self.same


def check_error_rate(value: Any) -> None:
    number = isinstance(value, Real) and not isinstance(value, bool)
    if not (0 <= value < 0.5 if number else isinstance(value, str) and value == "auto"):
        raise ValueError(f"error_rate must be 'auto' or a share from 0 to under 0.5, not {value!r}")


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
