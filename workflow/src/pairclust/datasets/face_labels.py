"""Labels as tables spell them."""

from collections.abc import Iterable

import numpy as np

from pairclust.core.face_set import NOT_A_FACE, OTHER_PERSON
from pairclust.core.types import IntArray

_SPECIAL = {"not-a-face": NOT_A_FACE, "other": OTHER_PERSON}


def numbered_labels(names: Iterable[str]) -> tuple[IntArray, tuple[str, ...]]:
    """Each face's label, and the people that the labels index, in sorted order."""
    names = list(names)
    special = {
        name: _SPECIAL.get("-".join(name.lower().replace("_", " ").split())) for name in names
    }
    people = tuple(sorted(name for name, code in special.items() if code is None))
    codes = special | {person: number for number, person in enumerate(people)}
    return np.array([codes[name] for name in names], dtype=np.int64), people
