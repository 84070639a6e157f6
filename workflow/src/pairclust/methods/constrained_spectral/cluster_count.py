"""Estimating the number of clusters from the pairs and the graphs' spectra."""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from pairclust.constraints.blocks import Blocks
from pairclust.core.progress import progress
from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.recolouring import recolour
from pairclust.graphs.spectral import kmeans_labels, unit_rows
from pairclust.methods.constrained_spectral.evidence import Evidence
from pairclust.methods.constrained_spectral.graph import Spectrum, contracted
from pairclust.methods.constrained_spectral.panel import Panel
from pairclust.methods.constrained_spectral.voters import neighbour_votes

MOST_CLUSTERS = 60
_GAP, _MODULARITY = 8.0, 15.0
"""Weights in nats, beside the pairs' log-likelihood ratio."""
_CLOSE = 1.0


class Trial(NamedTuple):
    k: int
    support: float
    gap: float
    modularity: float

    @property
    def merit(self) -> float:
        return self.support + _GAP * float(np.log(self.gap)) + _MODULARITY * self.modularity


def estimate_count(
    panel: Panel, evidence: Evidence, groups: Blocks, rng: np.random.Generator
) -> tuple[int, str]:
    """The best k from 2, and a sentence that says why. ``groups`` holds all the cannot-links."""
    most = int(np.clip(min(len(panel.bundles) // 4, panel.bundles.max() // 2), 2, MOST_CLUSTERS))
    spectra = [Spectrum.of(graph, most + 1, panel.bundles) for graph in panel.starting_graphs()]
    jobs = [(spectrum, k) for spectrum in spectra for k in _counts(spectrum, most)]
    trials = [_trial(*job, evidence, rng) for job in progress(jobs, "estimating k")]
    best, *others = sorted(trials, key=lambda trial: -trial.merit)
    reason = (
        f"of 2 to {most}, {best.k} scored best: the Laplacian's next eigenvalue is "
        f"{best.gap:.2f} times as large, and the modularity is {best.modularity:.2f}"
    )
    if len(evidence.must) + len(evidence.cannot):
        reason += f"; the pairs support it with a log-likelihood ratio of {best.support:.1f}"
    if second := next((trial for trial in others if trial.k != best.k), None):
        close = best.merit - second.merit < _CLOSE
        reason += f"; {second.k} {'is nearly as good' if close else 'came second'}"
    k = fewest_from(best.k, groups)
    return k, reason if k == best.k else f"the cannot-links need {k} clusters; {reason}"


def fewest_from(k: int, groups: Blocks) -> int:
    """The first count from ``k`` with which the search keeps every cannot-link."""
    linked, cannot = np.unique(groups.cannot, return_inverse=True)
    while k < len(linked):
        try:
            recolour(cannot.reshape(-1, 2), np.zeros((len(linked), k)))
            break
        except ValueError:
            k += 1
    return k


def _gaps(spectrum: Spectrum) -> FloatArray:
    """Entry k is the ratio of eigenvalue k + 1 to eigenvalue k."""
    levels = spectrum.roughness + 0.005
    return np.r_[1.0, levels[1:] / levels[:-1], 1.0]


def _counts(spectrum: Spectrum, most: int) -> list[int]:
    """Every small count, a ladder of larger ones, and those at the widest gaps."""
    ladder = np.geomspace(12, MOST_CLUSTERS, 8).round()
    counts = np.r_[2:12, ladder, np.argsort(-_gaps(spectrum))[:6]].astype(int)
    return [k for k in np.unique(counts).tolist() if 2 <= k <= most]


def _trial(spectrum: Spectrum, k: int, evidence: Evidence, rng: np.random.Generator) -> Trial:
    labels: IntArray = kmeans_labels(unit_rows(spectrum.vectors[:, :k]), k, rng, 1)
    chances = softmax(2 * neighbour_votes(spectrum.graph, np.eye(k)[labels]), axis=1)
    shares = contracted(spectrum.graph, labels).toarray() / spectrum.graph.sum()
    modularity = shares.trace() - (shares.sum(axis=0) ** 2).sum()
    return Trial(k, evidence.support(chances), _gaps(spectrum)[k], modularity)
