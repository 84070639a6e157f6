"""Estimating the number of clusters from the graphs and the pairs."""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from pairclust.core.progress import progress
from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.kmeans import kmeans_labels
from pairclust.graphs.spectral import unit_rows
from pairclust.methods.constrained_spectral.graph import Spectrum, contracted, graph_of
from pairclust.methods.constrained_spectral.panel import Panel
from pairclust.methods.constrained_spectral.problem import Problem
from pairclust.methods.constrained_spectral.voters import neighbour_votes

_GUESSED_K = 5
_SPECTRAL_COUNTS = 30
_GAP, _MODULARITY = 8.0, 15.0
"""Weights in nats, beside the pairs' log-likelihood."""
_CHOICE_COST = 10.0
"""Nats against the idea that must-links were looked for, and not met by chance."""
_MOST_SEARCHES = 6
_PLAUSIBLE = 2.0
_BLOB = 0.6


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
    structure, scores = _screened(problem, panel, least, most, rng)
    if len(evidence.tests):
        scores = _searched(problem, structure, scores)
    k = max(scores, key=scores.__getitem__)
    scores = {count: float(scores[count] - scores[k]) for count in sorted(scores)}
    close = [count for count in scores if scores[count] >= -_PLAUSIBLE]
    if fewest == 1 and evidence.votes.same.all() and _is_one_blob(panel, rng):
        reason = "no cut of the items is clearer than one through a single Gaussian cloud"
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
    problem: Problem, panel: Panel, least: int, most: int, rng: np.random.Generator
) -> tuple[dict[int, float], dict[int, float]]:
    """For each count, what the graphs say for a quick partition; and that with the pairs."""
    structure: dict[int, float] = {}
    scores: dict[int, float] = {}
    sources = panel.starting_graphs, panel.spectra(_SPECTRAL_COUNTS + 6), panel.trees
    for graph, spectrum, tree in progress(list(zip(*sources, strict=True)), "estimating k"):
        gaps = _gaps(tree.roughness, most)
        gaps[: _SPECTRAL_COUNTS + 1] = _gaps(spectrum.roughness, min(most, _SPECTRAL_COUNTS))
        ladder = np.geomspace(least, most, 1 + int(np.log(most / least) / np.log(1.25))).round()
        widest = least + np.argsort(-gaps[least:], kind="stable")[:4]
        for k in (
            np.unique(np.r_[least : min(least + 8, most + 1), ladder, widest]).astype(int).tolist()
        ):
            if k <= _SPECTRAL_COUNTS:
                labels = kmeans_labels(unit_rows(spectrum.vectors[:, :k]), k, rng, 1)
            else:
                labels = tree.cut(k)
            shares = contracted(graph, labels) / graph.sum()
            merit = _GAP * gaps[k] + _MODULARITY * (
                shares.trace() - (shares.sum(axis=0) ** 2).sum()
            )
            structure[k] = max(structure.get(k, -np.inf), merit)
            if len(problem.evidence.tests):
                chances = softmax(2 * neighbour_votes(graph, np.eye(k)[labels]), axis=1)
                merit += problem.evidence.support(chances, choice_cost=_CHOICE_COST)
            scores[k] = max(scores.get(k, -np.inf), merit)
    return structure, scores


def _searched(
    problem: Problem, structure: dict[int, float], quick: dict[int, float]
) -> dict[int, float]:
    """Search in full at the most promising counts, then beside the best until none is better."""
    counts, scores = sorted(quick), {}
    by_chance = 1 / max(problem.evidence.tests.same.mean(), 1e-9)
    waiting = [max(counts, key=quick.__getitem__)]
    if by_chance < waiting[0]:
        waiting.append(min(counts, key=lambda k: abs(k - by_chance)))
    while waiting and len(scores) < _MOST_SEARCHES:
        k = waiting.pop(0)
        scores[k] = structure[k] + problem.search(k).support(_CHOICE_COST)
        place = counts.index(max(scores, key=scores.__getitem__))
        beside = counts[max(place - 1, 0) : place + 2]
        waiting = [c for c in waiting or beside if c not in scores]
        waiting = waiting or [c for c in beside if c not in scores]
    return scores


def _gaps(roughness: FloatArray, most: int) -> FloatArray:
    """Entry k is the log ratio of level k + 1 to level k, averaged with that a tenth further out."""
    levels, counts = np.log(np.r_[0, roughness] + 0.005), np.arange(most + 1)

    def rise(reach: IntArray | int) -> FloatArray:
        return levels.take(counts + 1 + reach, mode="clip") - levels.take(
            counts - reach, mode="clip"
        )

    return (rise(0) + rise(counts // _SPECTRAL_COUNTS * 2)) / 2


def _is_one_blob(panel: Panel, rng: np.random.Generator) -> bool:
    """Whether no graph is much easier to cut than that of a Gaussian of the same covariance."""
    for space, points, spectrum in zip(panel.spaces, panel.points, panel.spectra(8), strict=False):
        spreads = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
        cloud = rng.standard_normal((len(points), len(spreads))) * spreads
        graph = graph_of(cloud, panel.n_neighbors, panel.bundles)[0]
        usual = Spectrum.of(graph, 8, panel.bundles).roughness
        if not space.angular or space is panel.spaces[0]:
            if (spectrum.roughness[1:] < _BLOB * usual[1:]).any():
                return False
    return True
