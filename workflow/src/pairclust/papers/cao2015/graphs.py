"""The sparse-code graphs of each repetition."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache

import numpy as np
from scipy import sparse

from pairclust.core.threads import serial_libraries
from pairclust.core.types import FloatArray
from pairclust.graphs.sparse_coding import subspace_graph
from pairclust.papers.cao2015.arms import Graph, View
from pairclust.papers.cao2015.protocol import Sample, Samples

Features = Callable[[View], FloatArray]
"""All faces' rows in a view."""
Graphs = Mapping[tuple[Graph, int], sparse.csr_array]
"""By graph and repetition."""


def stored_features(raw: str, reduced: str) -> Features:
    """The configured views, from the files that hold them."""

    @cache
    def rows(view: View) -> FloatArray:
        with np.load(reduced if view.form else raw) as stored:
            return stored[view.name]

    return rows


def coded(graph: Graph, sample: Sample, features: Features) -> sparse.csr_array:
    form = graph.views[0].form
    with serial_libraries():
        return subspace_graph(
            np.hstack([features(view)[sample.indices] for view in graph.views], dtype=np.float64),
            sample.links_of(graph.links),
            alpha_z=graph.alpha_z,
            alpha_e=graph.alpha_e,
            centre=False,  # If they are centred, it is on all faces.
            rescale=bool(form and form.unit_length),
            solver=graph.solver,
        )


def build_graphs(graphs: Iterable[Graph], samples: Samples, features: Features) -> Graphs:
    """One whose links have a simpler name is left to that name."""
    return {
        (graph, run): coded(graph, sample, features)
        for graph in graphs
        for run, sample in enumerate(samples[graph.draw])
        if sample.in_effect(graph.links) == graph.links
    }
