"""COSC's splits in two: their graphs, their starts, and the schedules for gamma.

Gamma is the price of a broken cannot-link.
"""

from collections.abc import Iterable
from math import isclose
from typing import NamedTuple

import numpy as np
from scipy import sparse

from pairclust.constraints.blocks import Blocks
from pairclust.constraints.pairs import pair_keys
from pairclust.core.types import BoolArray, FloatArray, IntArray
from pairclust.graphs.eigen import DENSE_SIZE, top_eigenvectors
from pairclust.methods.cosc.descent import CutGraph, best_threshold, components, descend

_LEAST_VOLUME = 1e-6
_START_TOLERANCE = 1e-4
_FIRST_GAMMA = 0.2
_GAMMA_GAP = 0.01
_MOST_DOUBLINGS = 30
_NOISE_LEVELS = np.arange(0.001, 0.1, 0.01)
_FAILED_RESTARTS = 5
_GAMMA_STEP = 0.1
_GAMMA_VALUES = 5
_COMPONENTS_TRIED = 50


def merged_graph(edges: sparse.coo_array, groups: Blocks) -> CutGraph:
    """One vertex a must-link group, whose volume is the sum of its items' degrees."""
    ends = groups.labels[np.column_stack(edges.coords)]
    strengths = edges.data.astype(np.float32).astype(np.float64)  # See _rounded.
    volumes = np.maximum(_degrees(ends, strengths, groups.count), _LEAST_VOLUME)
    across = ends[:, 0] != ends[:, 1]
    keys, parallel = np.unique(pair_keys(ends[across], groups.count), return_inverse=True)
    weights = np.bincount(parallel, strengths[across]).astype(np.float64)
    # In a mixed order, an edge seldom waits for the update of the one before it.
    mixed = np.random.default_rng(0).permutation(len(keys))
    pairs = np.column_stack(np.divmod(keys[mixed], groups.count)).astype(np.uint32)
    cannot = np.ascontiguousarray(groups.cannot, dtype=np.uint32)
    return CutGraph(pairs, weights[mixed], cannot, volumes, np.zeros(groups.count))


def subgraph(graph: CutGraph, chosen: BoolArray) -> CutGraph:
    number = (np.cumsum(chosen) - 1).astype(np.uint32)
    first, second = chosen[graph.edges.T]
    inside, leaving = first & second, first ^ second
    outside = graph.outside + _degrees(graph.edges[leaving], graph.weights[leaving], len(chosen))
    cannot = graph.cannot[chosen[graph.cannot[:, 0]] & chosen[graph.cannot[:, 1]]]
    return CutGraph(
        number[graph.edges[inside]],
        graph.weights[inside],
        number[cannot],
        graph.volumes[chosen],
        outside[chosen],
    )


def fiedler_start(graph: CutGraph) -> FloatArray:
    """The lowest solution of L f = lambda B f that is not constant."""
    size, volumes = len(graph.volumes), graph.volumes
    lowest = _lowest_vectors(graph, np.arange(size), np.ones(size), 2)
    lowest -= volumes @ lowest / volumes.sum()
    return _rounded(lowest[:, (volumes @ lowest**2).argmax()])


def opposed_start(graph: CutGraph) -> FloatArray:
    """The lowest solution with f_i = -f_j on each cannot-link; no two links may share a vertex."""
    column, signs = np.arange(len(graph.volumes)), np.ones(len(graph.volumes))
    first, second = graph.cannot.T
    column[second], signs[second] = first, -1.0
    column = np.unique(column, return_inverse=True)[1]
    return _rounded(signs * _lowest_vectors(graph, column, signs, 1)[column, 0])


def _rounded(start: FloatArray) -> FloatArray:
    """The descent magnifies the last bits, which differ between processors, into other cuts."""
    return np.round(start / abs(start).max(), 7)


def _lowest_vectors(graph: CutGraph, column: IntArray, signs: FloatArray, k: int) -> FloatArray:
    """The lowest x of L f = lambda B f, where f = signs * x[column]."""
    scale = np.bincount(column, graph.volumes) ** -0.5
    (i, j), factors = graph.edges.T, signs * scale[column]
    rows, columns = np.r_[i, j, i, j], np.r_[j, i, i, j]
    entries = np.outer([1, 1, -1, -1], graph.weights).ravel() * factors[rows] * factors[columns]
    size, places = len(scale), (column[rows], column[columns])
    if size <= DENSE_SIZE:
        matrix = np.zeros((size, size))
        np.add.at(matrix, places, entries)
    else:
        matrix = sparse.csr_array((entries, places), (size, size))
    vectors = top_eigenvectors(matrix, k, lower_bound=-2.0, tolerance=_START_TOLERANCE)[1]
    return scale[:, None] * vectors


def _degrees(ends: IntArray, weights: FloatArray, count: int) -> FloatArray:
    return np.bincount(ends.ravel(), np.repeat(weights, 2), count)


class Split(NamedTuple):
    penalised: float
    cut: float
    broken: int
    side: BoolArray


class Descent(NamedTuple):
    """Where a start has got to."""

    f: FloatArray
    flows: FloatArray
    split: Split


def strict_split(graph: CutGraph, n_starts: int, rng: np.random.Generator) -> Split:
    """The lowest cut found that breaks no cannot-link. No two links may share a vertex."""
    starts = [fiedler_start(graph)]
    if len(graph.cannot) and n_starts > 1:
        starts.append(opposed_start(graph))
    starts += list(rng.standard_normal((n_starts - len(starts), len(graph.volumes))))
    feasible = [_made_feasible(graph, split) for split in _isolated_components(graph)]

    def attempt(descents: list[Descent], gamma: float) -> tuple[list[Descent], bool]:
        ends = [_continued(graph, gamma, f, flows) for f, flows, _ in descents]
        ends.sort(key=lambda end: end.split.penalised)
        ends[0] = _restarted(graph, gamma, ends[0], rng)
        # Starts that have met would only repeat each other's work.
        ends = list({_key(end.split.side): end for end in reversed(ends)}.values())
        feasible.extend(_made_feasible(graph, end.split) for end in ends)
        return ends, min(ends, key=lambda end: end.split.penalised).split.broken == 0

    low = high = 0.0
    descents, met = attempt([_begun(graph, f) for f in starts], high)
    for _ in range(_MOST_DOUBLINGS):
        if met:
            break
        low, high = high, 2 * high or _FIRST_GAMMA
        ends, met = attempt(descents, high)
        descents = descents if met else ends
    while met and high - low > _GAMMA_GAP * max(high, _FIRST_GAMMA):
        middle = (low + high) / 2
        ends, enough = attempt(descents, middle)
        low, high, descents = (low, middle, descents) if enough else (middle, high, ends)
    return _lowest_cut(feasible)


class Cluster:
    """A cluster's graph, and the work on it that needs no random numbers and so serves all runs."""

    def __init__(self, graph: CutGraph) -> None:
        self.graph, self.isolated = graph, _isolated_components(graph)
        self._descents: dict[tuple[float, ...], Descent] = {(): _begun(graph, fiedler_start(graph))}

    def spectral_descent(self, gammas: tuple[float, ...]) -> Descent:
        if gammas not in self._descents:
            f, flows, _ = self.spectral_descent(gammas[:-1])
            self._descents[gammas] = _continued(self.graph, gammas[-1], f, flows)
        return self._descents[gammas]


def lenient_split(cluster: Cluster, allowed: int, rng: np.random.Generator) -> Split:
    """A split that breaks at most ``allowed`` links; if no gamma gives one, the lowest cut."""
    graph, isolated = cluster.graph, cluster.isolated
    drawn = _begun(graph, rng.standard_normal(len(graph.volumes)))
    tried: list[Split] = []
    gammas, step = [0.0], _GAMMA_STEP
    for _ in range(_GAMMA_VALUES):
        drawn = _continued(graph, gammas[-1], drawn.f, drawn.flows)
        descents = cluster.spectral_descent(tuple(gammas)), drawn
        splits = [*(descent.split for descent in descents), *isolated]
        if meeting := [split for split in splits if split.broken <= allowed]:
            return _lowest_cut(meeting)
        tried.append(_lowest_cut(descent.split for descent in descents))
        if len(tried) > 1 and isclose(tried[-1].cut, tried[-2].cut, rel_tol=1e-5, abs_tol=1e-8):
            step *= 2
        gammas.append(gammas[-1] + step)
    return _lowest_cut([*tried, *isolated])


def _split(graph: CutGraph, gamma: float, f: FloatArray) -> Split:
    penalised, cut, broken, threshold = best_threshold(graph, gamma, f)
    return Split(penalised, cut, broken, f > threshold)


def _begun(graph: CutGraph, f: FloatArray) -> Descent:
    return Descent(f, np.zeros(len(graph.edges)), _split(graph, 0.0, f))


def _continued(graph: CutGraph, gamma: float, f: FloatArray, flows: FloatArray) -> Descent:
    flows = flows.copy()
    f = descend(graph, gamma, f, flows)
    return Descent(f, flows, _split(graph, gamma, f))


def _restarted(graph: CutGraph, gamma: float, best: Descent, rng: np.random.Generator) -> Descent:
    """Restart with more and more noise, until that has failed a few times."""
    failures = 0
    for level in _NOISE_LEVELS:
        if failures == _FAILED_RESTARTS or best.split.penalised == 0:
            break
        noise = rng.normal(scale=level * np.ptp(best.f), size=len(best.f))
        other = _continued(graph, gamma, best.f + noise, best.flows)
        if other.split.penalised < best.split.penalised * (1 - 1e-9):
            best = other
        else:
            failures += 1
    return best


def _isolated_components(graph: CutGraph) -> list[Split]:
    parts = components(graph)
    largest = np.argsort(-np.bincount(parts, graph.volumes), kind="stable")[:_COMPONENTS_TRIED]
    return [_split(graph, 0.0, 1.0 * (parts == part)) for part in largest if len(largest) > 1]


def _made_feasible(graph: CutGraph, split: Split) -> Split:
    """Move the lighter end of each broken link across, so that a feasible split always exists."""
    if split.broken == 0:
        return split
    side, (i, j) = split.side.copy(), graph.cannot.T
    lighter = np.where(graph.volumes[i] < graph.volumes[j], i, j)
    side[lighter[side[i] == side[j]]] ^= True
    return _split(graph, 0.0, 1.0 * side)


def _lowest_cut(splits: Iterable[Split]) -> Split:
    return min(splits, key=lambda split: split.cut)


def _key(side: BoolArray) -> bytes:
    return (side ^ side[0]).tobytes()
