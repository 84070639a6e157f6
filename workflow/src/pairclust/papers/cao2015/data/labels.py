"""Labels as tables spell them."""

from collections.abc import Iterable

import numpy as np

from pairclust.core.names import name_key
from pairclust.core.types import IntArray
from pairclust.papers.cao2015.data.face_set import NOT_A_FACE, OTHER_PERSON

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
