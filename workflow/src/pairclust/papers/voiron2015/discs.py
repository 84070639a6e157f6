"""Voiron's synthetic sets, rebuilt from the paper's description."""

from collections.abc import Sequence

import numpy as np

from pairclust.core.types import FloatArray, IntArray


def ring_classes(
    radii: Sequence[Sequence[float]], n_items: int, rng: np.random.Generator
) -> tuple[FloatArray, IntArray]:
    """Points and their classes: equal shares, each uniform on the ring (inner, outer radius)."""
    classes = np.arange(n_items) % len(radii)
    inner, outer = np.asarray(radii, dtype=np.float64)[classes].T
    if (inner > outer).any():
        raise ValueError(f"a ring is [inner radius, outer radius], but the rings are {radii}")
    radius, angle = np.sqrt(rng.uniform(inner**2, outer**2)), rng.uniform(0, 2 * np.pi, n_items)
    return np.column_stack((radius * np.cos(angle), radius * np.sin(angle))), classes
