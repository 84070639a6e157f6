"""The warning for a graph in more pieces than there are clusters."""

import warnings
from collections.abc import Sequence
from functools import reduce
from operator import add
from typing import Any

from scipy import sparse
from scipy.sparse.csgraph import connected_components

from pairclust.constraints.links import Constraints, known_blocks
from pairclust.constraints.pairs import membership, pair_matrix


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
