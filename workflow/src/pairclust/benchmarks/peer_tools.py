"""The tools, each behind one signature. They are imported only when they run."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from sklearn.cluster import SpectralClustering
from sklearn.decomposition import PCA
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.neighbors import kneighbors_graph

import pairclust
from pairclust.benchmarks.peer_names import OURS, OURS_WITHOUT_K
from pairclust.benchmarks.peer_tasks import Trial
from pairclust.core.types import FloatArray, IntArray

_NEIGHBOURS = 10
_MOST_COLUMNS = 64
_COMPONENTS = 50
_RESTARTS = 10


class Peer(NamedTuple):
    settings: dict[str, Callable[[Trial], IntArray]]
    takes_pairs: bool


def gaussian_graph(X: FloatArray) -> Any:
    """Symmetric, its width the mean distance to the last neighbour."""
    graph = kneighbors_graph(X, _NEIGHBOURS, mode="distance")
    graph.data = np.exp(-0.5 * (graph.data / graph.max(axis=1).mean()) ** 2)
    return graph.maximum(graph.T)


def _ours(trial: Trial, knows_k: bool) -> IntArray:
    model = pairclust.ConstrainedSpectral(trial.k if knows_k else None)
    return model.fit_predict(trial.views, constraints=trial.links)


def _spectral(trial: Trial, gaussian: bool) -> IntArray:
    model = SpectralClustering(trial.k, n_neighbors=_NEIGHBOURS, random_state=trial.draw)
    if gaussian:
        return model.set_params(affinity="precomputed").fit_predict(gaussian_graph(trial.views[0]))
    return model.set_params(affinity="nearest_neighbors").fit_predict(trial.views[0])


def _e2cp(trial: Trial) -> IntArray:
    import spectralcluster as peer

    signs = np.zeros((len(trial.truth),) * 2)
    for sign, (a, b) in ((1, trial.links.must_link.T), (-1, trial.links.cannot_link.T)):
        signs[a, b] = signs[b, a] = sign
    return peer.SpectralClusterer(
        min_clusters=trial.k,
        max_clusters=trial.k,
        laplacian_type=peer.LaplacianType.GraphCut,
        row_wise_renorm=True,
        affinity_function=lambda X: gaussian_graph(X).toarray(),
        constraint_options=peer.ConstraintOptions(
            peer.ConstraintName.ConstraintPropagation,
            apply_before_refinement=True,
            constraint_propagation_alpha=0.6,
        ),
    ).predict(trial.views[0], signs)


def _pairwise_kmeans(trial: Trial, metric: bool, heavy: bool = False) -> IntArray:
    with np.errstate():  # The import makes every floating-point warning an error.
        from active_semi_clustering.exceptions import EmptyClustersException
        from active_semi_clustering.semi_supervised import pairwise_constraints as peer

    X = trial.views[0][:, np.ptp(trial.views[0], axis=0) > 0]
    if X.shape[1] > _MOST_COLUMNS:
        X = PCA(_COMPONENTS, random_state=0).fit_transform(X)
    X = X / np.sqrt(X.var(axis=0).mean())
    model = (peer.MPCKMeans if metric else peer.PCKMeans)(trial.k, w=X.shape[1] if heavy else 1)
    model._find_farthest_pairs_of_points = farthest_pair
    must, cannot = trial.links.must_link.tolist(), trial.links.cannot_link.tolist()
    for _ in range(_RESTARTS):
        with suppress(EmptyClustersException):
            return model.fit(X, ml=must, cl=cannot).labels_
    raise ValueError(f"an empty cluster in each of {_RESTARTS} starts")


def farthest_pair(X: FloatArray, metric: FloatArray) -> tuple[int, int, float]:
    """What MPCKMeans finds by a Python loop over all pairs, for its diagonal metric."""
    squares = euclidean_distances(X * np.sqrt(metric.diagonal()), squared=True)
    a, b = divmod(int(squares.argmax()), len(X))
    return max(a, b), min(a, b), float(squares[a, b])


def _multi_view(trial: Trial, name: str, affinity: str) -> IntArray:
    from mvlearn import cluster

    model = getattr(cluster, name)(trial.k, affinity=affinity, random_state=trial.draw)
    return model.fit_predict(trial.views)


PEERS = {
    OURS: Peer({"defaults": partial(_ours, knows_k=True)}, takes_pairs=True),
    OURS_WITHOUT_K: Peer({"defaults": partial(_ours, knows_k=False)}, takes_pairs=True),
    "scikit-learn": Peer(
        {
            "10 neighbours": partial(_spectral, gaussian=False),
            "10 neighbours, Gaussian": partial(_spectral, gaussian=True),
        },
        takes_pairs=False,
    ),
    "E2CP": Peer({"10 neighbours, Gaussian": _e2cp}, takes_pairs=True),
    "PCKMeans": Peer(
        {
            "w = columns": partial(_pairwise_kmeans, metric=False, heavy=True),
            "w = 1": partial(_pairwise_kmeans, metric=False),
        },
        takes_pairs=True,
    ),
    "MPCKMeans": Peer(
        {"w = 1": partial(_pairwise_kmeans, metric=True)},
        takes_pairs=True,
    ),
    "mvlearn": Peer(
        {
            f"{scheme}, {graph}": partial(_multi_view, name=name, affinity=affinity)
            for scheme, name in (
                ("co-trained", "MultiviewSpectralClustering"),
                ("co-regularised", "MultiviewCoRegSpectralClustering"),
            )
            for graph, affinity in (("Gaussian", "rbf"), ("10 neighbours", "nearest_neighbors"))
        },
        takes_pairs=False,
    ),
}
