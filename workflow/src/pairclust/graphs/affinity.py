"""Gaussian affinities between items, and the check that a graph is connected enough."""

import warnings
from collections.abc import Sequence
from functools import reduce
from operator import add
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform

from pairclust.constraints.links import Constraints, known_blocks
from pairclust.constraints.pairs import membership, pair_matrix
from pairclust.core.types import FloatArray
from pairclust.graphs.neighbours import nearest_neighbours, neighbour_graph


def gaussian_graph(X: FloatArray, n_neighbors: int) -> sparse.csr_array:
    """Voiron's graph: an edge of exp(-(d / width)^2) if either item is among the other's nearest.

    An item's width is the distance to its last neighbour, and an edge takes the larger of its two
    weights. So none is under 1/e, and an outlier does not become a component by rounding.
    """
    neighbours, distances = nearest_neighbours(X, n_neighbors)
    widths = distances[:, -1:]
    ratios = np.divide(distances, widths, out=np.zeros_like(distances), where=widths > 0)
    graph = neighbour_graph(neighbours, np.exp(-(ratios**2)))
    return graph.maximum(graph.T)


def unit_edges(affinity: Any) -> sparse.coo_array:
    """The upper triangle of an affinity, scaled so that its heaviest edge weighs 1."""
    edges = sparse.triu(sparse.csr_array(affinity), 1, format="coo")
    edges.eliminate_zeros()
    edges.sum_duplicates()
    edges.data = edges.data / edges.data.max(initial=0.0)
    return edges


def gaussian_kernel(rows: FloatArray, sigma: float | None = None, width: float = 1.0) -> FloatArray:
    """exp(-d^2 / (2 sigma^2)); by default sigma is ``width`` times the median distance."""
    centred = rows - rows.mean(axis=0)
    gram = centred @ centred.T
    squared = np.maximum(gram.diagonal() + gram.diagonal()[:, None] - 2 * gram, 0)
    if sigma is None:
        listed = squareform(squared, checks=False)
        apart = listed[listed > 1e-12 * listed.max(initial=0.0)]
        sigma = width * float(np.median(np.sqrt(apart))) if len(apart) else 1.0
    return np.exp(squared / (-2 * sigma**2))


class DisconnectedGraph(UserWarning):
    """No edge says which of the graph's components belong together."""


def check_connected(graphs: Sequence[Any], links: Constraints, k: int, remedy: str) -> None:
    """Warn if the graphs and the must-links together leave more than ``k`` components."""
    edges = reduce(add, (sparse.csr_array(graph != 0) for graph in graphs))
    if k == 1 or connected_components(edges, directed=False)[0] <= k:
        return
    blocks = known_blocks(links)
    if blocks.joined:
        members = membership(blocks.labels, blocks.count)
        edges = members.T @ edges @ members + pair_matrix(blocks.must, blocks.count)
    if k < (count := connected_components(edges, directed=False)[0]):
        warnings.warn(
            f"the graph falls into {count:,} components, more than the {k} clusters, so the "
            f"features do not say which of them share a cluster; {remedy} or ask for more clusters",
            DisconnectedGraph,
            stacklevel=5,
        )
