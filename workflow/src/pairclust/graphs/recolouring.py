"""Colouring the graph of cannot-links, keeping each vertex as near its wish as the search can."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from pairclust.constraints.pairs import pair_matrix
from pairclust.core.types import FloatArray, IntArray


def recolour(cannot: IntArray, costs: FloatArray) -> IntArray:
    """A column of ``costs`` for each row, cheap where possible, that differs across every pair.

    An ``InconsistentConstraints`` lists pairs that need more colours than there are.
    """
    count, n_colours = costs.shape
    graph = pair_matrix(cannot, count)
    wishes = np.argsort(costs, axis=1, kind="stable")
    colours = np.full(count, -1)
    peeled = _peel(graph, n_colours)
    core = np.setdiff1d(np.arange(count), peeled)
    n_parts, part_of = connected_components(graph[core][:, core])
    for part in range(n_parts):
        from pairclust.graphs.colour_search import search  # Numba is slow to import.

        vertices = core[part_of == part]
        colours[vertices] = search(graph[vertices][:, vertices], wishes[vertices], vertices)
    for vertex in [*reversed(peeled), *core]:
        taken = set(colours[_neighbours(graph, vertex)])
        colours[vertex] = next(colour for colour in wishes[vertex] if colour not in taken)
    for unused in np.setdiff1d(np.arange(n_colours), colours):
        movable = np.flatnonzero(np.bincount(colours)[colours] > 1)
        colours[movable[costs[movable, unused].argmin()]] = unused
    return colours


def _neighbours(graph: sparse.csr_array, vertex: int) -> IntArray:
    return graph.indices[graph.indptr[vertex] : graph.indptr[vertex + 1]]


def _peel(graph: sparse.csr_array, n_colours: int) -> list[int]:
    """Vertices that always find a free colour if they are coloured last, in reverse order."""
    degrees = np.diff(graph.indptr)
    peeled = np.flatnonzero(degrees < n_colours).tolist()
    for vertex in peeled:
        around = _neighbours(graph, vertex)
        degrees[around] -= 1
        peeled += around[degrees[around] == n_colours - 1].tolist()
    return peeled
