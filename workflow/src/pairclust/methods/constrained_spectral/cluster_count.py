"""Estimating the number of clusters from the graphs and the pairs."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import softmax

from pairclust.core.pca import principal_axes, principal_components
from pairclust.core.threads import progress
from pairclust.core.types import BoolArray, FloatArray, IntArray
from pairclust.graphs.kmeans import kmeans_labels
from pairclust.graphs.spectral import unit_rows
from pairclust.methods.constrained_spectral.graph import Spectrum, graph_of, modularity
from pairclust.methods.constrained_spectral.panel import Panel
from pairclust.methods.constrained_spectral.problem import Problem
from pairclust.methods.constrained_spectral.search import silhouette
from pairclust.methods.constrained_spectral.tree import Tree
from pairclust.methods.constrained_spectral.voters import neighbour_votes

_GUESSED_K = 5
_SPECTRAL_COUNTS = 30
_RUNG = 1.25
_GAP, _MODULARITY, _SILHOUETTE = 8.0, 10.0, 20.0
"""Weights in nats, beside the pairs' log-likelihood."""
_WIDEST_GAP = 2.0
_BESIDE_PAIRS = 0.5
_CLUSTER_COST = 3.0
_CLEARLY = 10.0
_MOST_SEARCHES = 6
_PLAUSIBLE = 2.0
_EASIER_CUT = 0.5


class Count(NamedTuple):
    k: int
    reason: str
    scores: dict[int, float]
    """For each number tried, in nats below the best."""
    plausible: tuple[int, int]


def estimate_count(problem: Problem, fewest: int) -> Count:
    """``fewest`` is the number that the rules need."""
    evidence, panel = problem.evidence, problem.panel(_GUESSED_K)
    least = max(fewest, 2)
    most = max(min(len(problem) // 3, panel.bundles.max() // 2, evidence.groups.count - 1), least)
    rng = np.random.default_rng(problem.seed)
    reached = panel.graphs[0] + sparse.eye_array(len(problem))
    first, second = (reached[items] for items in evidence.tests.pairs.T)
    far = (first * second).sum(axis=1) == 0
    structure, scores = _screened(problem, panel, far, least, most, rng)
    if len(evidence.tests):
        scores = _searched(problem, far, structure, scores)
    k = max(scores, key=scores.__getitem__)
    scores = {count: float(scores[count] - scores[k]) for count in sorted(scores)}
    close = [count for count in scores if scores[count] >= -_PLAUSIBLE]
    if k > _SPECTRAL_COUNTS and len(close) > 1:
        k = _tightest(panel, k, close[0], close[-1])
        scores = dict(sorted((scores | {k: 0.0}).items()))
    if fewest == 1 and not _pairs_divide(problem, k) and _is_one_blob(panel, k, rng):
        reason = "the items look like a single Gaussian cloud"
        return Count(1, reason, {1: 0.0} | {c: s - _PLAUSIBLE for c, s in scores.items()}, (1, 1))
    judges = "the graph's gaps" + (" and the pairs" if len(evidence.tests) else "")
    reason = f"of {least} to {most}, {k} fits {judges} best"
    if fewest > 2:
        reason = f"the cannot-links need {fewest} clusters; {reason}"
    if len(close) > 1:
        reason += f"; the evidence is flat, and {close[0]} to {close[-1]} are plausible"
    elif len(scores) > 1:
        second = sorted(scores, key=scores.__getitem__)[-2]
        reason += f"; {second} comes second, {-scores[second]:.1f} nats behind"
    if close[-1] > 0.9 * most > least:
        reason += f"; the search stops at {most}, so there may be more"
    return Count(k, reason, scores, (close[0], close[-1]))


def _screened(
    problem: Problem, panel: Panel, far: BoolArray, least: int, most: int, rng: np.random.Generator
) -> tuple[dict[int, float], dict[int, float]]:
    """For each count, what the features say for a quick partition; and that with the pairs."""
    structure: dict[int, float] = {}
    scores: dict[int, float] = {}
    paired, spectra = len(problem.evidence.tests) > 0, panel.spectra(_SPECTRAL_COUNTS + 1)
    ladder = np.geomspace(least, most, 1 + int(np.log(most / least) / np.log(_RUNG))).round()
    for number in progress(range(len(spectra)), "estimating k"):
        graph, spectrum, tree = panel.starting_graphs[number], spectra[number], panel.trees[number]
        gaps = _gaps(spectrum, tree, most)
        widest = least + np.argsort(-gaps[least:], kind="stable")[:4]
        counts = np.unique(np.r_[least : min(least + 10, most + 1), ladder, widest])
        for k in counts.astype(int).tolist():
            if k <= _SPECTRAL_COUNTS:
                labels = kmeans_labels(unit_rows(spectrum.vectors[:, :k]), k, rng, 1)
            else:
                labels = tree.cut(k)
            # A few far items open a wide gap, which says nothing of how the rest divide.
            divided = modularity(graph, labels)
            merit = _GAP * min(gaps[k], _WIDEST_GAP, 10 * divided) + _MODULARITY * divided
            merit += _SILHOUETTE * silhouette(panel.points[number % len(panel.points)], labels)
            merit = _BESIDE_PAIRS * merit - _CLUSTER_COST * np.log(k) if paired else merit
            structure[k] = max(structure.get(k, -np.inf), merit)
            if paired:
                chances = softmax(2 * neighbour_votes(graph, np.eye(k)[labels]), axis=1)
                merit += problem.evidence.support(chances, labels, far=far)
            scores[k] = max(scores.get(k, -np.inf), merit)
    return structure, scores


def _searched(
    problem: Problem, far: BoolArray, structure: dict[int, float], quick: dict[int, float]
) -> dict[int, float]:
    """Search in full at the most promising counts, then beside the best until none is better."""
    counts = sorted(quick)
    scores: dict[int, float] = {}
    by_chance = 1 / max(problem.evidence.tests.same.mean(), 1e-9)
    waiting = [max(counts, key=quick.__getitem__)]
    if by_chance < waiting[0]:
        waiting.append(min(counts, key=lambda k: abs(k - by_chance)))
    while waiting and len(scores) < _MOST_SEARCHES:
        k = waiting.pop(0)
        found = problem.search(k)
        scores[k] = structure[k] + found.support(far) - _CLEARLY * found.propped
        place = counts.index(max(scores, key=scores.__getitem__))
        beside = counts[max(place - 1, 0) : place + 2]
        waiting = [c for c in waiting or beside if c not in scores]
        waiting = waiting or [c for c in beside if c not in scores]
    return scores


def _tightest(panel: Panel, k: int, low: int, high: int) -> int:
    """Of many plausible counts, the one with the best silhouette: their gaps are too blurred."""
    counts = np.union1d(np.arange(max(low, round(k / _RUNG)), high + 1, 1 + k // 50), k).tolist()
    return max(counts, key=lambda count: silhouette(panel.points[0], panel.trees[0].cut(count)))


def _pairs_divide(problem: Problem, k: int) -> bool:
    """Whether some pair parts its items, or ``k`` clusters clearly predict the must-links."""
    if not len(problem.evidence.tests):
        return False
    found = problem.search(k)
    blind = problem.evidence.support(
        np.tile(found.members.mean(axis=0), (len(problem), 1)), found.labels
    )
    return not problem.evidence.tests.same.all() or found.support() > blind + _CLEARLY


def _gaps(spectrum: Spectrum, tree: Tree, most: int) -> FloatArray:
    """Entry k is the log ratio of level k + 1 to level k: of eigenvalues, then of the tree's cuts.

    Where many clusters overlap, the rise is spread out, so it is also taken over a wider span.
    """
    counts = np.arange(most + 1)

    def rise(levels: FloatArray, span: IntArray | int = 0) -> FloatArray:
        logs = np.log(np.r_[levels[0], levels])
        return logs.take(counts + 1 + span, mode="clip") - logs.take(counts - span, mode="clip")

    cuts = tree.roughness + 0.005
    many = (rise(cuts) + rise(cuts, counts // 15)) / 2
    return np.where(counts <= _SPECTRAL_COUNTS, rise(spectrum.roughness + 3e-5), many)


def _is_one_blob(panel: Panel, k: int, rng: np.random.Generator) -> bool:
    """Whether the items could be a single Gaussian cloud in every space.

    They are not if their graph is much easier to cut than such a cloud's, or if 2 or ``k`` clouds
    of one shape have a better BIC than one.
    """
    spaces = [i for i, space in enumerate(panel.spaces) if space.name != "whitened"]
    for number in spaces:
        points = panel.points[number] - panel.points[number].mean(axis=0)
        spreads = principal_axes(points, points.shape[1])[0]
        cloud = rng.standard_normal((len(points), len(spreads))) * spreads
        graph = graph_of(cloud, panel.n_neighbors, panel.bundles)[0]
        usual = Spectrum.of(graph, 8, panel.bundles).roughness
        if (panel.spectra(8)[number].roughness[1:] < _EASIER_CUT * usual[1:] - 1e-9).any():
            return False
    from sklearn.mixture import GaussianMixture  # Slow to import, and seldom needed.

    for number in spaces:
        points = principal_components(panel.points[number] - panel.points[number].mean(axis=0), 4)
        mixtures = (GaussianMixture(c, covariance_type="tied", random_state=0) for c in (1, 2, k))
        if np.argmin([mixture.fit(points).bic(points) for mixture in mixtures]):
            return False
    return True
