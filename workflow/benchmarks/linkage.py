"""Constrained linkage as a baseline. Apart from the peers, which depend on none of our methods."""

from benchmarks.pairs import Trial, settings
from pairclust import ConstrainedLinkage, Constraints
from pairclust.core.types import IntArray


def _linkage(trial: Trial, linkage: str) -> IntArray:
    links = Constraints(len(trial.X), trial.must, trial.cannot)
    return ConstrainedLinkage(trial.k, linkage=linkage).fit_predict(trial.X, constraints=links)


SETTINGS = {"ConstrainedLinkage": settings(_linkage, linkage=("ward", "average"))}
