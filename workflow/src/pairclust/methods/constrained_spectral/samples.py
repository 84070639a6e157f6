"""Which items the costly steps look at."""

import hashlib

import numpy as np

from pairclust.core.types import FloatArray, IntArray
from pairclust.methods.constrained_spectral.evidence import Evidence

_SEARCHED_WHOLE = 5000
_SAMPLE = 4000
_ITEMS_A_CLUSTER = 20


def fingerprints(views: list[FloatArray]) -> list[bytes]:
    """A digest of each item's features, equal for equal rows."""
    return [
        hashlib.blake2b(b"".join((row + 0.0).tobytes() for row in rows), digest_size=16).digest()
        for rows in zip(*views, strict=True)
    ]


def stand_ins(prints: list[bytes], evidence: Evidence) -> IntArray:
    """For each item, itself or, if it has no links, its first copy, preferring one with links.

    Copies would otherwise be each other's only neighbours and come out as a cluster.
    """
    groups = evidence.groups
    linked = ((groups.sizes > 1) | np.isin(np.arange(groups.count), groups.cannot))[groups.labels]
    first: dict[bytes, int] = {}
    for item in np.argsort(~linked, kind="stable").tolist():
        first.setdefault(prints[item], item)
    return np.where(linked, np.arange(len(prints)), [first[row] for row in prints])


def search_sample(evidence: Evidence, k: int, rng: np.random.Generator) -> IntArray:
    """All the items if they are few; else some, up to half of them being the ends of pairs."""
    n_items = len(evidence.groups.labels)
    size = max(_SAMPLE, _ITEMS_A_CLUSTER * k)
    if n_items <= max(_SEARCHED_WHOLE, size):
        return np.arange(n_items)
    ends = np.unique(np.r_[evidence.must[: size // 6], evidence.cannot[: size // 12]])
    others = rng.permutation(np.setdiff1d(np.arange(n_items), ends))
    return np.sort(np.r_[ends, others[: size - len(ends)]])
