"""The sparse-code graphs of each repetition."""

from collections.abc import Iterable

from scipy import sparse

from pairclust.core.threads import serial_libraries
from pairclust.graphs.sparse_coding.graph import subspace_graph
from pairclust.papers.cao2015.arms import Graph
from pairclust.papers.cao2015.features import Features
from pairclust.papers.cao2015.protocol import Samples


def build_graphs(
    graphs: Iterable[Graph], samples: Samples, features: Features
) -> dict[tuple[Graph, int], sparse.csr_array]:
    """By graph and repetition. One whose links have a simpler name is left to that name."""
    with serial_libraries():
        return {
            (graph, run): subspace_graph(
                features.rows(graph.features, graph.view, sample.indices),
                sample.links_of(graph.links),
                alpha_z=graph.alpha_z,
                alpha_e=graph.alpha_e,
                centre=False,  # If they are centred, it is on all faces.
                solver=graph.solver,
            )
            for graph in graphs
            for run, sample in enumerate(samples[graph.draw])
            if sample.in_effect(graph.links) == graph.links
        }
