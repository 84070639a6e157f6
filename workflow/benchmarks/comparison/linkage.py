"""Constrained linkage as a baseline. It is the library's, so it stands apart from the peers."""

from functools import partial

from benchmarks.comparison.trial import Settings, Trial
from pairclust.constraints.links import Constraints
from pairclust.core.types import IntArray
from pairclust.methods.constrained_linkage import ConstrainedLinkage


def _linkage(trial: Trial, linkage: str) -> IntArray:
    links = Constraints(len(trial.truth), trial.pairs.must, trial.pairs.cannot)
    return ConstrainedLinkage(trial.k, linkage=linkage).fit_predict(trial.X, constraints=links)


SETTINGS: dict[str, Settings] = {
    "ConstrainedLinkage": {name: partial(_linkage, linkage=name) for name in ("ward", "average")}
}
