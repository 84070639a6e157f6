"""Other packages' tools and the simple baselines, each in its settings."""

from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components
from sklearn.cluster import HDBSCAN, KMeans, SpectralClustering
from sklearn.covariance import ledoit_wolf
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import pairwise_distances_argmin
from sklearn.neighbors import kneighbors_graph
from sklearn.semi_supervised import LabelSpreading
from sklearn.svm import SVC

from benchmarks.pairs import Settings, Trial, settings
from pairclust.core.types import FloatArray, IntArray

_NEIGHBOURS, _STARTS, _MOST_COLUMNS = 10, 10, 64


def gaussian_graph(X: FloatArray, neighbours: int = _NEIGHBOURS) -> Any:
    """Symmetric, its width the mean distance to the last neighbour."""
    graph = kneighbors_graph(X, neighbours, mode="distance")
    graph.data = np.exp(-0.5 * (graph.data / graph.max(axis=1).mean()) ** 2)
    return graph.maximum(graph.T)


def _reduced(X: FloatArray, components: int) -> FloatArray:
    """The columns that vary, or principal components of many, at a mean variance of 1."""
    X = X[:, np.ptp(X, axis=0) > 0]
    if X.shape[1] > max(_MOST_COLUMNS, components):
        X = PCA(min(components, len(X) - 1), random_state=0).fit_transform(X)
    return X / np.sqrt(X.var(axis=0).mean())


def _kmeans(trial: Trial) -> KMeans:
    return KMeans(trial.k, n_init=_STARTS, random_state=trial.seed)


def _spectral(trial: Trial, affinity: str) -> IntArray:
    model = SpectralClustering(trial.k, affinity=affinity, random_state=trial.seed)
    return model.fit_predict(gaussian_graph(trial.X) if affinity == "precomputed" else trial.X)


def _hdbscan(trial: Trial, size: int, selection: str, noise: str) -> IntArray:
    """Items that it calls noise stay alone, or join their nearest clustered item."""
    model = HDBSCAN(size, algorithm="brute", cluster_selection_method=selection, copy=True)
    labels = model.fit_predict(trial.X)
    if noise == "alone" or labels.max() < 0:
        return np.where(labels < 0, -1 - np.arange(len(labels)), labels)
    return labels[labels >= 0][pairwise_distances_argmin(trial.X, trial.X[labels >= 0])]


def _e2cp(trial: Trial, alpha: float) -> IntArray:
    import spectralcluster as peer

    votes = np.zeros((len(trial.X),) * 2)
    np.add.at(votes, (trial.pairs["a"], trial.pairs["b"]), np.where(trial.pairs["same"], 1, -1))
    return peer.SpectralClusterer(
        min_clusters=trial.k,
        max_clusters=trial.k,
        laplacian_type=peer.LaplacianType.GraphCut,
        row_wise_renorm=True,
        affinity_function=lambda X: gaussian_graph(X).toarray(),
        constraint_options=peer.ConstraintOptions(
            peer.ConstraintName.ConstraintPropagation, True, constraint_propagation_alpha=alpha
        ),
    ).predict(trial.X, np.sign(votes + votes.T))


def _pairwise_kmeans(name: str, trial: Trial, heavy: bool = False) -> IntArray:
    with np.errstate():  # The import makes every floating-point warning an error.
        from active_semi_clustering.exceptions import EmptyClustersException
        from active_semi_clustering.semi_supervised import pairwise_constraints

    X = _reduced(trial.X, 50)
    model = getattr(pairwise_constraints, name)(trial.k, w=X.shape[1] if heavy else 1)
    for _ in range(_STARTS):
        with suppress(EmptyClustersException):
            return model.fit(X, ml=trial.must.tolist(), cl=trial.cannot.tolist()).labels_
    raise ValueError(f"an empty cluster in each of {_STARTS} starts")


def _metric_kmeans(trial: Trial, discriminant: bool, joined: bool = True) -> IntArray:
    """Whitening by the must-links' differences (RCA, Bar-Hillel et al. 2005), then k-means.

    If ``joined``, each must-linked group is one weighted point.
    """
    X, (a, b) = _reduced(trial.X, 100), trial.must.T
    if len(a) > 1:
        within, _ = ledoit_wolf(X[a] - X[b], assume_centered=True)
        within += 1e-3 * np.eye(len(within))  # A column may be constant in every linked pair.
        _, directions = linalg.eigh(np.atleast_2d(np.cov(X.T)), within)
        X = X @ directions[:, ::-1][:, : trial.k - 1 if discriminant else None]
    links = sparse.coo_array((np.ones(len(a)), (a, b)), (len(X), len(X)))
    groups = connected_components(links)[1] if joined else np.arange(len(X))
    sizes = np.bincount(groups)
    sums = sparse.csr_array((np.ones(len(X)), (groups, np.arange(len(X))))) @ X
    return _kmeans(trial).fit_predict(sums / sizes[:, None], sample_weight=sizes)[groups]


def _spread(trial: Trial, neighbours: int, alpha: float) -> IntArray:
    model = LabelSpreading(lambda X, _: gaussian_graph(X, neighbours), alpha=alpha, max_iter=1000)
    return np.where(trial.labels < 0, model.fit(trial.X, trial.labels).transduction_, trial.labels)


def _classify(classifier: Any, trial: Trial, **options: Any) -> IntArray:
    X, known = trial.X - trial.X.mean(axis=0), trial.labels >= 0
    X /= np.sqrt(X.var(axis=0).sum())
    found = classifier(**options).fit(X[known], trial.labels[known]).predict(X)
    return np.where(known, trial.labels, found)


def _multi_view(trial: Trial, scheme: str, affinity: str) -> IntArray:
    from mvlearn import cluster

    model = getattr(cluster, f"Multiview{scheme}SpectralClustering")
    return model(trial.k, affinity=affinity, random_state=trial.seed).fit_predict(trial.views)


_BOTH, _C, _NOISE = (False, True), (1, 10, 100, 1000), ("alone", "nearest")
SETTINGS: dict[str, Settings] = {
    "k-means": settings(lambda trial: _kmeans(trial).fit_predict(trial.X)),
    "scikit-learn": settings(_spectral, affinity=("nearest_neighbors", "precomputed")),
    "HDBSCAN": settings(_hdbscan, size=(3, 5, 15), selection=("eom", "leaf"), noise=_NOISE),
    "E2CP": settings(_e2cp, alpha=(0.05, 0.6)),
    "PCKMeans": settings(partial(_pairwise_kmeans, "PCKMeans"), heavy=_BOTH),
    "MPCKMeans": settings(partial(_pairwise_kmeans, "MPCKMeans")),
    "metric-k-means": settings(_metric_kmeans, discriminant=_BOTH, joined=_BOTH),
    "LabelSpreading": settings(_spread, neighbours=(4, 10), alpha=(0.2, 0.8, 0.99)),
    "SVM": settings(partial(_classify, partial(SVC, gamma=1)), kernel=("rbf", "linear"), C=_C),
    "LogisticRegression": settings(partial(_classify, LogisticRegression), C=_C, max_iter=[1000]),
    "mvlearn": settings(_multi_view, scheme=("", "CoReg"), affinity=("rbf", "nearest_neighbors")),
}
