"""Many first partitions are refined for a while, and the best is refined to the end."""

import numpy as np

from pairclust.constraints.pairs import membership
from pairclust.core.threads import progress
from pairclust.core.types import FloatArray, IntArray
from pairclust.methods.constrained_spectral.evidence import Evidence
from pairclust.methods.constrained_spectral.graph import escape
from pairclust.methods.constrained_spectral.panel import MOST_SPECTRAL_CLUSTERS, Panel
from pairclust.methods.constrained_spectral.proposals import proposals
from pairclust.methods.constrained_spectral.refinement import Refinement

_ROUNDS = ((2, 4), (4, 1))
"""Steps of refinement, and how many partitions go on after them."""
LAST_STEPS = 6
# What speaks for a partition beside the pairs, in nats. A few dozen pairs outweigh all of it.
_CLARITY, _BALANCE, _CONSENSUS, _SILHOUETTE = 5.0, 10.0, 10.0, 2.0


def search(panel: Panel, evidence: Evidence, k: int, rng: np.random.Generator) -> Refinement:
    candidates = [
        (Refinement(labels, k, panel, evidence, steered), graph)
        for labels, graph, steered in progress(
            proposals(panel, evidence, k, rng), "first partitions"
        )
    ]
    rivals = [refinement for refinement, _ in candidates]
    for steps, kept in _ROUNDS:
        for refinement, _ in progress(candidates, "refining"):
            refinement.improve(steps)
        # A partition can bend to wrong pairs, so they count less if even the best leaves many.
        wrong = min(refinement.beliefs.chance_wrong.sum() for refinement, _ in candidates)
        trust = max(1 - 2 * wrong / max(len(evidence.tests), 1), 0) ** 3
        merits = [
            trust * refinement.support()
            + _structure(refinement, graph, rivals) * panel.steps.structure
            for refinement, graph in candidates
        ]
        candidates = [candidates[i] for i in np.argsort(np.negative(merits), kind="stable")[:kept]]
    best = candidates[0][0]
    best.improve(LAST_STEPS)
    return best


def _structure(candidate: Refinement, graph: int, rivals: list[Refinement]) -> float:
    labels, panel, k = candidate.labels, candidate.panel, candidate.k
    # The cut is judged against the graph's next eigenvalues, so that graphs can be compared.
    levels = (panel.spectra(2 * k) if k <= MOST_SPECTRAL_CLUSTERS else panel.trees)[graph].roughness
    further = levels[min(k, len(levels) - 1) : 2 * k].mean()
    clarity = np.log((further + 0.01) / (escape(panel.starting_graphs[graph], labels) + 0.01))
    shares = np.bincount(labels) / len(labels)
    consensus = np.mean([_agreement(labels, rival.labels, k) for rival in rivals])
    return float(
        _CLARITY * clarity
        - _BALANCE * np.log(k * shares @ shares)
        + _CONSENSUS * consensus
        + _SILHOUETTE * silhouette(panel.points[0], labels)
    )


def _agreement(first: IntArray, second: IntArray, k: int) -> float:
    """The adjusted Rand index in its limit for many items, which is quick to compute."""
    table = np.bincount(first * k + second, minlength=k * k).reshape(k, k) / len(first)
    rows, columns = (table.sum(axis=0) ** 2).sum(), (table.sum(axis=1) ** 2).sum()
    return float(
        ((table**2).sum() - rows * columns) / ((rows + columns) / 2 - rows * columns + 1e-9)
    )


def silhouette(points: FloatArray, labels: IntArray) -> float:
    """The mean silhouette, with root mean square distances, which the centres give at once."""
    labels, points = np.unique(labels, return_inverse=True)[1], points - points.mean(axis=0)
    sizes, own = np.bincount(labels), (np.arange(len(labels)), labels)
    centres = membership(labels, len(sizes)).T @ points / sizes[:, None]
    squares = (points**2).sum(axis=1)[:, None] - 2 * points @ centres.T + (centres**2).sum(axis=1)
    squares += np.bincount(labels, squares[own]) / sizes + 1e-12
    inside = np.sqrt(abs(squares[own]) * (sizes / np.maximum(sizes - 1, 1))[labels])
    squares[own] = squares.max()
    outside = np.sqrt(abs(squares.min(axis=1)))
    return float(((outside - inside) / np.maximum(inside, outside) * (sizes > 1)[labels]).mean())
