"""The default method with one step switched off: each step is a setting."""

from dataclasses import fields
from functools import partial

from benchmarks.comparison.ours import FITS, Estimator
from benchmarks.comparison.plan import ABLATED
from benchmarks.comparison.trial import Settings
from pairclust.methods.constrained_spectral import ConstrainedSpectral
from pairclust.methods.constrained_spectral.steps import Steps


def without(step: str) -> Estimator:
    return type("Ablated", (ConstrainedSpectral,), {"_steps": Steps(**{step: False})})


SETTINGS: dict[str, Settings] = {
    name: {step.name: partial(FITS[tool], estimator=without(step.name)) for step in fields(Steps)}
    for tool, name in ABLATED.items()
}
