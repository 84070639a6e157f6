"""What a tool is given, and what it gives back."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from benchmarks.comparison.pairs import Pairs
from pairclust.core.types import FloatArray, IntArray

CHANCE_BINS = (0, 0.45, 0.55, 0.65, 0.75, 0.85, 0.95, 1)
"""The edges of the reliability plot's bins."""


class Trial(NamedTuple):
    views: list[FloatArray]
    truth: IntArray
    pairs: Pairs
    seed: int

    @property
    def k(self) -> int:
        return len(np.unique(self.truth))

    @property
    def X(self) -> FloatArray:
        """For a tool of one view: several stand side by side, with equal total variances."""
        if len(self.views) == 1:
            return self.views[0]
        return np.hstack([view / np.sqrt(view.var(axis=0).sum()) for view in self.views])


class Found(NamedTuple):
    labels: IntArray
    notes: dict[str, Any]
    """More columns for the run's row."""


Settings = dict[str, Callable[[Trial], IntArray | Found]]
