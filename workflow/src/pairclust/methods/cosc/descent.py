"""Descent on the 1-Laplacian form of the constrained normalised cut (Rangapuram and Hein 2012).

    F(f) = [sum_edges w |f_i - f_j| + gamma sum_cannot (max f - min f - |f_i - f_j|)] / S(f)
    S(f) = sum_{i<j} b_i b_j |f_i - f_j| / V

On the indicator of a set, F is (cut + gamma violations) V / (vol(set) vol(rest)).
"""

from typing import NamedTuple

import numpy as np

from pairclust.core.jit import compiled
from pairclust.core.types import FloatArray, IntArray

_FIRST_SWEEPS = 10
_MOST_SWEEPS = 160
_MOST_STEPS = 100
_RELAXATION = 1.8
_LEAST_GAIN = 1e-3


class CutGraph(NamedTuple):
    """Vertices to be split in two. Edges and cannot-links are rows (i, j) of uint32."""

    edges: IntArray
    weights: FloatArray
    cannot: IntArray
    volumes: FloatArray
    """b, above 0."""
    outside: FloatArray
    """The weight of each vertex's edges to the rest of the whole graph."""


@compiled
def descend(graph: CutGraph, gamma: float, f: FloatArray, flows: FloatArray) -> FloatArray:
    """A vector with no higher F than ``f``. ``flows``, the inner dual, is updated in place."""
    masses = graph.volumes + 0.1 * graph.volumes.mean()
    order = np.argsort(f)
    value, slope = ratio_and_subgradient(graph, gamma, f, order)
    sweeps = _FIRST_SWEEPS
    for _ in range(_MOST_STEPS):
        if value < 1e-12 or sweeps > _MOST_SWEEPS:
            break
        trial, order = inner_solution(
            graph, masses, slope, gamma * len(graph.cannot), flows, sweeps
        )
        if not trial[order[-1]] > trial[order[0]]:
            break
        new_value, new_slope = ratio_and_subgradient(graph, gamma, trial, order)
        if not new_value < value * (1 - _LEAST_GAIN):
            sweeps *= 2
        if new_value < value:
            f, value, slope = trial, new_value, new_slope
    return f


@compiled
def ratio_and_subgradient(
    graph: CutGraph, gamma: float, f: FloatArray, order: IntArray
) -> tuple[float, FloatArray]:
    """F(f), and the subgradient gamma r + F s of its concave terms; ``order`` breaks ties in f."""
    edges, weights, cannot, volumes, _ = graph
    slope, rank = np.empty(len(f)), np.empty(len(f), np.int32)
    total, before, balance, cost = volumes.sum(), 0.0, 0.0, 0.0
    lowest, span = f[order[0]], f[order[-1]] - f[order[0]]
    for place, i in enumerate(order):
        slope[i] = volumes[i] * (2 * before + volumes[i] - total) / total
        balance += slope[i] * (f[i] - lowest)
        before += volumes[i]
        rank[i] = place
    for e in range(len(edges)):
        cost += weights[e] * abs(f[edges[e, 0]] - f[edges[e, 1]])
    n_cannot = len(cannot) if gamma > 0 else 0
    for e in range(n_cannot):
        cost += gamma * (span - abs(f[cannot[e, 0]] - f[cannot[e, 1]]))
    value = cost / max(balance, 1e-300)
    for i in range(len(f)):
        slope[i] *= value
    for e in range(n_cannot):
        i, j = cannot[e, 0], cannot[e, 1]
        push = gamma * (2 * (rank[i] > rank[j]) - 1)
        slope[i] += push
        slope[j] -= push
    return value, slope


@compiled
def inner_solution(
    graph: CutGraph, masses: FloatArray, slope: FloatArray, c: float, flows: FloatArray, sweeps: int
) -> tuple[FloatArray, IntArray]:
    """Minimise sum m f^2 / 2 + sum_edges w |f_i - f_j| + c (max f - min f) - slope'f; sort f too.

    Up to scale, this is the paper's inner problem on the unit ball of the norm with the masses m.
    Without c it is total-variation denoising, solved by over-relaxed coordinate descent on the
    dual. The range term then only clips f, which keeps every edge's subgradient valid.
    """
    edges, weights = graph.edges, graph.weights
    f, lightness, steps = np.empty(len(slope)), np.empty(len(slope)), np.empty(len(edges))
    for vertex in range(len(f)):
        lightness[vertex] = 1 / masses[vertex]
        f[vertex] = slope[vertex] * lightness[vertex]
    for e in range(len(edges)):
        i, j = edges[e, 0], edges[e, 1]
        steps[e] = _RELAXATION / (lightness[i] + lightness[j])
        f[i] -= flows[e] * lightness[i]
        f[j] += flows[e] * lightness[j]
    for _ in range(sweeps):
        for e in range(len(edges)):
            i, j = edges[e, 0], edges[e, 1]
            first, second, old, most = f[i], f[j], flows[e], weights[e]
            flow = old + steps[e] * (first - second)
            flow = flow if flow > -most else -most  # min and max would test for NaN too.
            flows[e] = flow = flow if flow < most else most
            f[i] = first - (flow - old) * lightness[i]
            f[j] = second + (flow - old) * lightness[j]
    order = np.argsort(f)
    low, high = _level(f, masses, order, c, 1), _level(f, masses, order, c, -1)
    for vertex in range(len(f)):
        f[vertex] = min(max(f[vertex], low), high) if low < high else 0.0
    return f, order


@compiled
def _level(f: FloatArray, masses: FloatArray, order: IntArray, c: float, sign: int) -> float:
    """The level that the lowest values rise to if c is poured on them; for -1, the reverse."""
    level, mass, moment = np.inf, 0.0, c
    for place in range(len(f)):
        i = order[place if sign > 0 else len(f) - 1 - place]
        if level <= sign * f[i]:
            break
        mass += masses[i]
        moment += masses[i] * sign * f[i]
        level = moment / mass
    return sign * level


@compiled
def best_threshold(graph: CutGraph, gamma: float, f: FloatArray) -> tuple[float, float, int, float]:
    """Among the sets {f > t}: the lowest penalised cut, its plain cut, its violations, and t.

    A cut is the sum over both sides of their edges to anywhere else, divided by their volume.
    """
    edges, weights, cannot, volumes, outside = graph
    order = np.argsort(f)
    cut_change, kept_change = np.zeros(len(f)), np.zeros(len(f), np.int64)
    for e in range(len(edges)):
        i, j = edges[e, 0], edges[e, 1]
        change = weights[e] * ((f[i] < f[j]) - (f[i] > f[j]))
        cut_change[i] += change
        cut_change[j] -= change
    for e in range(len(cannot)):
        i, j = cannot[e, 0], cannot[e, 1]
        step = (f[i] < f[j]) - (f[i] > f[j])
        kept_change[i] += step
        kept_change[j] -= step
    best = (np.inf, np.inf, len(cannot), f[order[0]])
    cut, broken, low, low_outside = 0.0, len(cannot), 0.0, 0.0
    total, all_outside = volumes.sum(), outside.sum()
    for place in range(len(f) - 1):
        i = order[place]
        cut, broken = cut + cut_change[i], broken - kept_change[i]
        low, low_outside = low + volumes[i], low_outside + outside[i]
        if f[i] < f[order[place + 1]]:
            high, inner = total - low, cut if cut > 1e-10 else 0.0
            plain = (inner + low_outside) / low + (inner + all_outside - low_outside) / high
            penalised = plain + gamma * broken * (1 / low + 1 / high)
            if penalised < best[0]:
                best = (penalised, plain, broken, f[i])
    return best


@compiled
def components(graph: CutGraph) -> IntArray:
    """Numbered by first vertex. SciPy's checks take longer than a small graph's whole descent."""
    parent = np.arange(len(graph.volumes))
    for e in range(len(graph.edges)):
        i, j = parent[graph.edges[e, 0]], parent[graph.edges[e, 1]]
        while i != j:  # Rem's union: a parent never has a higher number than its child.
            i, j = max(i, j), min(i, j)
            above = parent[i]
            parent[i] = min(above, j)
            i = j if above == i else above
    count = 0
    for vertex in range(len(parent)):
        is_first = parent[vertex] == vertex
        parent[vertex] = count if is_first else parent[parent[vertex]]
        count += is_first
    return parent
