"""Voiron's graph: symmetric nearest neighbours with Gaussian weights."""

from typing import Any

import numpy as np
from scipy import sparse

from pairclust.core.types import FloatArray
from pairclust.graphs.neighbours import nearest_neighbours, neighbour_graph


def gaussian_graph(X: FloatArray, n_neighbors: int) -> sparse.csr_array:
    """Join items if either is among the other's nearest, with the weight exp(-(d / width)^2).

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
