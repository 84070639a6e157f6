"""The graphs that COSC splits: merged, cut down to a cluster, and their spectral starts."""

import numpy as np
from scipy import sparse

from pairclust.constraints.blocks import Blocks
from pairclust.constraints.pairs import pair_keys
from pairclust.core.types import BoolArray, FloatArray, IntArray
from pairclust.graphs.eigen import DENSE_SIZE, top_eigenvectors
from pairclust.methods.cosc.descent import CutGraph

_LEAST_VOLUME = 1e-6
_START_TOLERANCE = 1e-4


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
