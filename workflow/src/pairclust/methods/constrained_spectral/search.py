"""Many first partitions are refined for a while, and the best is refined to the end."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pairclust.constraints.pairs import membership
from pairclust.core.progress import progress
from pairclust.core.types import FloatArray, IntArray
from pairclust.methods.constrained_spectral.evidence import Evidence
from pairclust.methods.constrained_spectral.graph import Spectrum, escape
from pairclust.methods.constrained_spectral.panel import Panel
from pairclust.methods.constrained_spectral.proposals import compact_proposals, spectral_proposals
from pairclust.methods.constrained_spectral.refinement import Refinement

_ROUNDS = ((2, 5), (4, 1))
"""Steps of refinement, and how many partitions go on after them."""
_LAST_STEPS = 4
# What speaks for a partition beside the pairs, in nats. A few dozen pairs outweigh all of it.
_CLARITY, _BALANCE, _CONSENSUS, _COMPACTNESS = 5.0, 10.0, 10.0, 2.0


class Candidate(NamedTuple):
    refinement: Refinement
    spectrum: Spectrum
    """Of the graph that it came from."""


def search(panel: Panel, evidence: Evidence, k: int, rng: np.random.Generator) -> Refinement:
    candidates = [
        Candidate(Refinement(labels, k, panel, evidence), spectrum)
        for labels, spectrum in progress(_proposals(panel, evidence, k, rng), "first partitions")
    ]
    rivals = candidates
    for steps, kept in _ROUNDS:
        for candidate in progress(candidates, "refining"):
            candidate.refinement.improve(steps)
        merits = [_merit(candidate, rivals, panel, k) for candidate in candidates]
        candidates = [candidates[i] for i in np.argsort(np.negative(merits), kind="stable")[:kept]]
    best = candidates[0].refinement
    best.improve(_LAST_STEPS)
    return best


def _proposals(
    panel: Panel, evidence: Evidence, k: int, rng: np.random.Generator
) -> Iterator[tuple[IntArray, Spectrum]]:
    spectra = [Spectrum.of(graph, 2 * k + 8, panel.bundles) for graph in panel.starting_graphs()]
    for spectrum in spectra:
        yield from ((labels, spectrum) for labels in spectral_proposals(spectrum, evidence, k, rng))
    for space, points, spectrum in zip(panel.spaces, panel.points, spectra, strict=False):
        if not space.angular:
            yield from (
                (labels, spectrum) for labels in compact_proposals(points, evidence, k, rng)
            )


def _merit(candidate: Candidate, rivals: list[Candidate], panel: Panel, k: int) -> float:
    labels, spectrum = candidate.refinement.labels, candidate.spectrum
    # The cut is judged against the graph's next eigenvalues, so that graphs can be compared.
    further = spectrum.roughness[min(k, len(spectrum.roughness) - 1) : 2 * k].mean()
    clarity = np.log((further + 0.01) / (escape(spectrum.graph, labels) + 0.01))
    shares = np.bincount(labels) / len(labels)
    consensus = np.mean([_agreement(labels, rival.refinement.labels, k) for rival in rivals])
    compactness = np.mean([_explained(points, labels) for points in panel.points])
    return float(
        candidate.refinement.support
        + _CLARITY * clarity
        - _BALANCE * np.log(k * shares @ shares)
        + _CONSENSUS * consensus
        + _COMPACTNESS * compactness
    )


def _agreement(first: IntArray, second: IntArray, k: int) -> float:
    """The adjusted Rand index in its limit for many items, which is quick to compute."""
    table = np.bincount(first * k + second, minlength=k * k).reshape(k, k) / len(first)
    rows, columns = (table.sum(axis=0) ** 2).sum(), (table.sum(axis=1) ** 2).sum()
    return float(
        ((table**2).sum() - rows * columns) / ((rows + columns) / 2 - rows * columns + 1e-9)
    )


def _explained(points: FloatArray, labels: IntArray) -> float:
    centred, sizes = points - points.mean(axis=0), np.bincount(labels)
    sums = membership(labels, len(sizes)).T @ centred
    return float(
        ((sums**2).sum(axis=1) / np.maximum(sizes, 1)).sum() / ((centred**2).sum() + 1e-12)
    )
