"""The methods that are scored. Each fills one column of the scores."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, partial
from typing import Any

import numpy as np
from scipy import sparse

from pairclust.constraints.links import Constraints
from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.affinity import DisconnectedGraph, gaussian_graph
from pairclust.graphs.neighbours import nearest_neighbours, neighbour_graph
from pairclust.methods.catalogue import find_method
from pairclust.methods.cosc import COSC
from pairclust.methods.spectral_learning import SpectralLearning
from pairclust.papers.voiron2015.protocol import (
    ACTIVE_CLUSTERING,
    Clusterer,
    Experiment,
    column,
    fingerprint,
)
from pairclust.papers.voiron2015.readings import LOCAL, MEAN, Graph


def affinity(features: FloatArray, graph: Graph) -> sparse.csr_array:
    """Symmetric nearest neighbours. With one width s for all, a weight is exp(-d^2 / 2 s^2)."""
    if graph.width == LOCAL:
        return gaussian_graph(features, graph.n_neighbors)
    neighbours, distances = nearest_neighbours(features, graph.n_neighbors)
    width = distances[:, -1].mean() if graph.width == MEAN else features.var(axis=0).sum() ** 0.5
    directed = neighbour_graph(neighbours, np.exp(-((distances / (width or 1)) ** 2) / 2))
    return directed.maximum(directed.T)


def paper_clusterers(
    experiment: Experiment, graphs: Iterable[Graph], starts: int
) -> dict[str, Clusterer]:
    """The paper's two methods on each graph."""
    k, matrices = (
        experiment.n_classes,
        {g: affinity(experiment.features, g) for g in graphs if experiment.methods},
    )
    found: dict[tuple[Graph, int, tuple[bytes, ...]], IntArray] = {}

    def labels(make: Callable[..., Any], graph: Graph, links: Constraints, seed: int) -> IntArray:
        model = make(k, affinity="precomputed", random_state=seed)
        with warnings.catch_warnings():  # The scores show what these would say.
            warnings.simplefilter("ignore", DisconnectedGraph)
            warnings.filterwarnings("ignore", r"\w+ found \d+ clusters")
            return model.fit(matrices[graph], constraints=links).labels_

    @lru_cache(maxsize=1)
    def closure(links: Constraints) -> tuple[bytes, ...]:
        return fingerprint(links.propagate(2 if k == 2 else None))

    def cosc(graph: Graph, links: Constraints, seed: int) -> IntArray:
        """COSC begins by propagating, so arms whose pairs have the same closure share one fit."""
        key = graph, seed, closure(links)
        if key not in found:
            found[key] = labels(partial(COSC, n_starts=starts), graph, links, seed)
        return found[key]

    methods: dict[str, Callable[..., IntArray]] = {
        ACTIVE_CLUSTERING: partial(labels, SpectralLearning),
        "COSC": cosc,
    }
    return {column(m, g): partial(methods[m], g) for g in matrices for m in experiment.methods}


def further_clusterer(
    experiment: Experiment,
    estimator: str,
    arguments: Mapping[str, Any] | None = None,
    name: str = "",
) -> dict[str, Clusterer]:
    """A method that gets the features and the paper's pairs. One with a ``name`` is a user's."""
    method, last = find_method(estimator), {}

    def labels(links: Constraints, seed: int) -> IntArray:
        if method.uses_pairs or seed not in last:
            model = method.build(experiment.n_classes, seed, arguments)
            last[seed] = method.fit(model, experiment.features, links)
        return last[seed]

    remark = "added" if method.uses_pairs else "added; takes no pairs"
    return {f"{name} ({remark})" if name else method.name: labels}
