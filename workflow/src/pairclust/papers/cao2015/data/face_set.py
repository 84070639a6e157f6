"""The faces of one data set, as every loader returns them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from pairclust.core.names import name_key
from pairclust.core.types import FloatArray, IntArray, Pixels

NOT_A_FACE = -1
OTHER_PERSON = -2


@dataclass(frozen=True)
class FaceSet:
    """One entry a face, in every array."""

    images: Pixels
    """Crops of one size: grey (n, height, width) or RGB (n, height, width, 3)."""
    labels: IntArray
    """An index into ``people``, or ``NOT_A_FACE``, or ``OTHER_PERSON`` outside the main cast."""
    people: tuple[str, ...]
    tracks: IntArray
    frames: IntArray | None = None
    intensity_shape: tuple[int, int] = (50, 50)
    """Height and width of the intensity descriptor."""
    recut: tuple[int, int] | None = None
    """For still photographs: (tracks a person, faces a track), cut anew in each repetition."""
    cast: int = 0
    """If not 0, each repetition draws this many of the people."""
    views: dict[str, FloatArray] = field(default_factory=dict)
    """Descriptors that came with the data, by the names in ``VIEWS``; else they are computed."""


_SPECIAL = {"not-a-face": NOT_A_FACE, "other": OTHER_PERSON}


def numbered_labels(names: Iterable[str]) -> tuple[IntArray, tuple[str, ...]]:
    """Each face's label, and the people that the labels index, in sorted order.

    Names that differ only in letter case or spacing are one person, spelt as at first.
    """
    names = list(names)
    keys = list(map(name_key, names))
    spelling = dict(zip(reversed(keys), reversed(names), strict=True))
    people = sorted(spelling.keys() - _SPECIAL.keys())
    codes = _SPECIAL | {person: number for number, person in enumerate(people)}
    labels = np.array([codes[key] for key in keys], dtype=np.int64)
    return labels, tuple(spelling[person] for person in people)
