"""The default method with one part switched off: each part is a setting."""

from functools import partial
from typing import Any

from benchmarks.ours import fit
from benchmarks.pairs import Trial
from pairclust.methods.constrained_spectral import PARTS, ConstrainedSpectral


def _without(part: str, trial: Trial) -> Any:
    ablated = type("Ablated", (ConstrainedSpectral,), {"_without": frozenset([part])})
    return fit(trial, ablated(trial.k))


SETTINGS = {"ablated": {part: partial(_without, part) for part in PARTS}}
