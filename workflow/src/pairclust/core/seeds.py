"""Random numbers that depend on names, never on global state or job order."""

import hashlib
import json

import numpy as np

from pairclust.core.types import Seed


def derive_seed(base: int, *names: str | int) -> int:
    """A 31-bit seed for the job with these names."""
    key = json.dumps([str(part) for part in (base, *names)]).encode()
    return int.from_bytes(hashlib.sha256(key).digest()[:4]) >> 1


def generator(seed: Seed) -> np.random.Generator:
    """A generator from anything that scikit-learn takes as ``random_state``."""
    if isinstance(seed, np.random.RandomState):
        return np.random.default_rng(seed.randint(2**31 - 1))
    return np.random.default_rng(seed)


def draw_seed(rng: np.random.Generator) -> int:
    """An integer seed for code that takes no generator."""
    return int(rng.integers(2**31 - 1))
