"""Other packages' tools and the simple baselines, each in its settings. None uses our methods."""

from contextlib import suppress
from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components
from sklearn.cluster import KMeans, SpectralClustering
from sklearn.covariance import ledoit_wolf
from sklearn.decomposition import PCA
from sklearn.neighbors import kneighbors_graph
from sklearn.semi_supervised import LabelSpreading
from sklearn.svm import SVC

from benchmarks.comparison import quick_loops
from benchmarks.comparison.pairs import without_contradictions
from benchmarks.comparison.trial import Settings, Trial
from pairclust.core.types import FloatArray, IntArray

_NEIGHBOURS = 10
_MOST_COLUMNS = 64
_STARTS = 10


def gaussian_graph(X: FloatArray, neighbours: int = _NEIGHBOURS) -> Any:
    """Symmetric, its width the mean distance to the last neighbour."""
    graph = kneighbors_graph(X, neighbours, mode="distance")
    graph.data = np.exp(-0.5 * (graph.data / graph.max(axis=1).mean()) ** 2)
    return graph.maximum(graph.T)


def reduced(X: FloatArray, components: int = 50) -> FloatArray:
    """The columns that vary, or principal components of many, at a mean variance of 1."""
    X = X[:, np.ptp(X, axis=0) > 0]
    if X.shape[1] > max(_MOST_COLUMNS, components):
        X = PCA(min(components, len(X) - 1), random_state=0).fit_transform(X)
    return X / np.sqrt(X.var(axis=0).mean())


def _kmeans(trial: Trial) -> KMeans:
    return KMeans(trial.k, n_init=_STARTS, random_state=trial.seed)


def _spectral(trial: Trial, gaussian: bool) -> IntArray:
    model = SpectralClustering(trial.k, n_neighbors=_NEIGHBOURS, random_state=trial.seed)
    if gaussian:
        return model.set_params(affinity="precomputed").fit_predict(gaussian_graph(trial.X))
    return model.set_params(affinity="nearest_neighbors").fit_predict(trial.X)


def _e2cp(trial: Trial, alpha: float) -> IntArray:
    import spectralcluster as peer

    signs, (a, b) = np.zeros((len(trial.truth),) * 2), trial.pairs.ends.T
    signs[a, b] = signs[b, a] = np.where(trial.pairs.same, 1, -1)
    model = peer.SpectralClusterer(
        min_clusters=trial.k,
        max_clusters=trial.k,
        laplacian_type=peer.LaplacianType.GraphCut,
        row_wise_renorm=True,
        affinity_function=lambda X: gaussian_graph(X).toarray(),
        constraint_options=peer.ConstraintOptions(
            peer.ConstraintName.ConstraintPropagation,
            apply_before_refinement=True,
            constraint_propagation_alpha=alpha,
        ),
    )
    with quick_loops.in_e2cp(trial.k):
        return model.predict(trial.X, signs)


def _pairwise_kmeans(
    trial: Trial, metric: bool = False, heavy: bool = False, closed: bool = True
) -> IntArray:
    """Not ``closed``, the pairs are penalties as they stand, and the start is k-means."""
    with np.errstate():  # The import makes every floating-point warning an error.
        from active_semi_clustering.semi_supervised.pairwise_constraints import mpckmeans, pckmeans

    X = reduced(trial.X)
    pairs = without_contradictions(trial.pairs, len(X)) if closed else trial.pairs
    must, cannot, groups = quick_loops.link_graphs(pairs, len(X), closed)
    if not closed:
        start = _kmeans(trial).fit_predict(X)
        groups = [np.flatnonzero(start == label) for label in np.unique(start)]
    kind = mpckmeans.MPCKMeans if metric else pckmeans.PCKMeans
    model = kind(trial.k, w=X.shape[1] if heavy else 1)
    model._assign_clusters = quick_loops.assign_with_metric if metric else quick_loops.assign
    model._update_metrics = quick_loops.update_metric
    model._find_farthest_pairs_of_points = quick_loops.farthest_pair
    with patch(f"{kind.__module__}.preprocess_constraints", return_value=(must, cannot, groups)):
        for _ in range(_STARTS):
            with suppress(quick_loops.EmptyCluster):
                return model.fit(X).labels_
    raise ValueError(f"an empty cluster in each of {_STARTS} starts")


def learnt_metric(X: FloatArray, must: IntArray, dimensions: int | None) -> FloatArray:
    """The rows in units of the must-linked pairs' differences (RCA, Bar-Hillel et al. 2005).

    With ``dimensions``, only the directions in which all items differ most by that measure.
    """
    if len(must) < 2:
        return X
    within, _ = ledoit_wolf(X[must[:, 0]] - X[must[:, 1]], assume_centered=True)
    within += 1e-3 * np.eye(len(within))  # A column may be constant in every linked pair.
    _, directions = linalg.eigh(np.atleast_2d(np.cov(X.T)), within)
    return X @ directions[:, ::-1][:, :dimensions]


def _metric_kmeans(trial: Trial, discriminant: bool) -> IntArray:
    """k-means takes each must-linked group as one weighted point."""
    X = learnt_metric(
        reduced(trial.X, 100), trial.pairs.must, trial.k - 1 if discriminant else None
    )
    must, *_ = quick_loops.link_graphs(trial.pairs, len(X), closed=False)
    _, groups = connected_components(must)
    sizes = np.bincount(groups)
    sums = sparse.csr_array((np.ones(len(X)), (groups, np.arange(len(X))))) @ X
    return _kmeans(trial).fit_predict(sums / sizes[:, None], sample_weight=sizes)[groups]


def _spread(trial: Trial, neighbours: int, alpha: float) -> IntArray:
    given = np.full(len(trial.truth), -1)
    given[trial.pairs.labelled] = trial.truth[trial.pairs.labelled]
    model = LabelSpreading(lambda X, _: gaussian_graph(X, neighbours), alpha=alpha, max_iter=1000)
    return np.where(given < 0, model.fit(trial.X, given).transduction_, given)


def _svm(trial: Trial, kernel: str, penalty: float) -> IntArray:
    X, known = trial.X, trial.pairs.labelled
    X = (X - X.mean(axis=0)) / np.sqrt(X.var(axis=0).sum())
    labels = SVC(C=penalty, kernel=kernel, gamma=1).fit(X[known], trial.truth[known]).predict(X)
    labels[known] = trial.truth[known]
    return labels


def _multi_view(trial: Trial, name: str, affinity: str) -> IntArray:
    from mvlearn import cluster

    model = getattr(cluster, name)(trial.k, affinity=affinity, random_state=trial.seed)
    return model.fit_predict(trial.views)


SETTINGS: dict[str, Settings] = {
    "scikit-learn": {
        "10 neighbours": partial(_spectral, gaussian=False),
        "10 neighbours, Gaussian": partial(_spectral, gaussian=True),
    },
    "E2CP": {f"alpha = {alpha}": partial(_e2cp, alpha=alpha) for alpha in (0.05, 0.6)},
    "PCKMeans": {
        f"w = {w}{closure}": partial(_pairwise_kmeans, heavy=w == "columns", closed=not closure)
        for closure in ("", ", no closure")
        for w in ("columns", 1)
    },
    "MPCKMeans": {"w = 1": partial(_pairwise_kmeans, metric=True)},
    "metric-k-means": {
        "all directions": partial(_metric_kmeans, discriminant=False),
        "k - 1 directions": partial(_metric_kmeans, discriminant=True),
    },
    "LabelSpreading": {
        f"{count} neighbours, alpha = {alpha}": partial(_spread, neighbours=count, alpha=alpha)
        for count in (4, 10)
        for alpha in (0.2, 0.8, 0.99)
    },
    "SVM": {
        f"{kernel}, C = {penalty}": partial(_svm, kernel=kernel, penalty=penalty)
        for kernel in ("rbf", "linear")
        for penalty in (1, 10, 100, 1000)
    },
    "mvlearn": {
        f"{scheme}, {graph}": partial(_multi_view, name=name, affinity=affinity)
        for scheme, name in (
            ("co-trained", "MultiviewSpectralClustering"),
            ("co-regularised", "MultiviewCoRegSpectralClustering"),
        )
        for graph, affinity in (("Gaussian", "rbf"), ("10 neighbours", "nearest_neighbors"))
    },
}
