"""The default method: spectral partitions, judged and refined with the help of the pairs."""

from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from pairclust.constraints.links import Constraints
from pairclust.core.progress import progress
from pairclust.core.settings import check_choice, check_count
from pairclust.core.threads import serial_libraries
from pairclust.core.types import FloatArray, IntArray, Seed
from pairclust.methods.base import ConstrainedClusterer, in_order_of_appearance
from pairclust.methods.constrained_spectral.assignment import assign
from pairclust.methods.constrained_spectral.cluster_count import estimate_count, fewest_from
from pairclust.methods.constrained_spectral.evidence import Evidence
from pairclust.methods.constrained_spectral.panel import Classifier, Panel
from pairclust.methods.constrained_spectral.refinement import Refinement
from pairclust.methods.constrained_spectral.samples import fingerprints, search_sample, stand_ins
from pairclust.methods.constrained_spectral.search import search
from pairclust.methods.constrained_spectral.spaces import Space, spaces_of
from pairclust.methods.inputs import checked_views

_GUESSED_K = 5
_FULL_STEPS = 6


class ConstrainedSpectral(ConstrainedClusterer):
    """Cluster one or several views, keeping must-link groups whole and cannot-links apart.

    Each view gives a few sparse neighbour graphs, and each graph a few partitions. They are
    refined by classifiers that the pairs weigh, and the one that best predicts the pairs is kept.

    Parameters
    ----------
    n_clusters : int or None, default=None
        The number of clusters; estimated if None.
    n_neighbors : int or None, default=None
        Neighbours of each item in a graph. None takes 12, or fewer if clusters are small.
    rescale : bool, default=True
        Whether columns may be brought to one scale. False takes their units as meant.
    random_state : int, Generator, RandomState or None, default=0

    Attributes
    ----------
    labels_ : ndarray of shape (n_items,)
    violations_ : list of (int, int)
        The given pairs that the labels break: cannot-links that need more clusters than there are.
    n_clusters_ : int
        The number of clusters found.
    k_evidence_ : str or None
        Why that number was chosen; None if it was given.
    view_weights_ : ndarray of shape (n_views,)
        Each view's share in the decision.

    Examples
    --------
    >>> X = [[0.0], [0.1], [0.2], [5.0], [5.1], [5.2]]
    >>> model = ConstrainedSpectral(2).fit(X, constraints=Constraints(6, must_link=[(0, 2)]))
    >>> model.labels_.tolist(), model.predict([[4.0]]).tolist()
    ([0, 0, 0, 1, 1, 1], [1])
    """

    _multi_view = True
    _finds_k = True

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        n_neighbors: int | None = None,
        rescale: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.n_neighbors = n_neighbors
        self.rescale = rescale
        self.random_state = random_state

    def predict(self, X: Any) -> IntArray:
        """The cluster of each new item. A copy of a fitted item gets that item's cluster."""
        check_is_fitted(self)
        views = checked_views(self, X, multi_view=True, precomputed=False, reset=False)
        if (widths := [view.shape[1] for view in views]) != self._widths:
            raise ValueError(f"the views need {self._widths} columns, as in fit, not {widths}")
        labels = np.array([self._label_of.get(row, -1) for row in fingerprints(views)])
        new = labels < 0
        if new.any() and self._classifier is not None:
            with serial_libraries():
                labels[new] = self._classifier([view[new] for view in views])
        return np.maximum(labels, 0)

    def _check_settings(self) -> None:
        check_choice("rescale", self.rescale, (True, False))
        if self.n_neighbors is not None:
            check_count("n_neighbors", self.n_neighbors)

    def _cluster(
        self, views: list[FloatArray], links: Constraints, rng: np.random.Generator
    ) -> IntArray:
        self._widths = [view.shape[1] for view in views]
        self._classifier: Classifier | None = None
        self.k_evidence_: str | None = None
        self.view_weights_ = np.full(len(views), 1 / len(views))
        evidence, prints = Evidence.of(links, rng), fingerprints(views)
        items, places = np.unique(stand_ins(prints, evidence), return_inverse=True)
        if (self.n_clusters or 0) > evidence.subset(items).groups.count:
            items = places = np.arange(len(prints))  # So many clusters need the copies apart.
        labels = self._distinct_labels(_rows(views, items), evidence.subset(items), rng)[places]
        labels = in_order_of_appearance(labels)
        if self._classifier is not None:
            self._classifier = self._classifier.renamed(labels[items])
        self._label_of = dict(zip(prints[::-1], labels[::-1].tolist(), strict=True))
        self.n_clusters_ = int(labels.max()) + 1
        return labels

    def _distinct_labels(
        self, views: list[FloatArray], evidence: Evidence, rng: np.random.Generator
    ) -> IntArray:
        k, groups = self.n_clusters, evidence.groups
        spaces = [space for i, X in enumerate(views) for space in spaces_of(X, i, self.rescale)]
        if k is None and (not spaces or groups.count < 3):
            k = fewest_from(1, groups) if not spaces else groups.count
            self.k_evidence_ = "the features and must-links leave too few distinct items for more"
        if k == 1 or not spaces:
            return assign(np.zeros((len(groups.labels), k or 1)), groups)
        sample = search_sample(evidence, k or _GUESSED_K, rng)
        seen, seen_evidence = _rows(views, sample), evidence.subset(sample)
        if k is None:
            panel = self._panel(spaces, seen, seen_evidence, _GUESSED_K)
            k, self.k_evidence_ = estimate_count(panel, seen_evidence, groups, rng)
        if k >= groups.count:
            panel = self._panel(spaces, views, evidence, k)
            self._classifier = panel.classifier(groups.labels, np.ones(len(panel)))
            return groups.labels
        best = search(self._panel(spaces, seen, seen_evidence, k), seen_evidence, k, rng)
        if len(sample) < len(groups.labels):
            best = self._extended(best, views, evidence, k)
        labels = assign(best.scores, groups)
        self.view_weights_ = best.panel.view_weights(best.weights, len(views))
        self._classifier = best.panel.classifier(labels, best.weights)
        return labels

    def _extended(
        self, found: Refinement, views: list[FloatArray], evidence: Evidence, k: int
    ) -> Refinement:
        """Carry a sample's partition to all items, with one graph for each view that matters."""
        small, trust = found.panel, found.weights[: len(found.panel.graphs)]
        shares = small.view_weights(found.weights, len(views))
        useful = np.flatnonzero(shares >= shares.max() / 3)
        chosen = [int(np.argmax(np.where(small.views == view, trust, -1))) for view in useful]
        labels = small.classifier(found.labels, found.weights)(views)
        panel = self._panel(small.spaces, views, evidence, k, chosen)
        whole = Refinement(labels, k, panel, evidence)
        for _ in progress(range(_FULL_STEPS), "refining all items"):
            whole.improve(1)
        return whole

    def _panel(
        self,
        spaces: list[Space],
        views: list[FloatArray],
        evidence: Evidence,
        k: int,
        graph_spaces: list[int] | None = None,
    ) -> Panel:
        count = self.n_neighbors or int(np.clip(0.8 * len(views[0]) / k, 2, 12))
        return Panel(spaces, views, evidence.bundles(k), count, graph_spaces)


def _rows(views: list[FloatArray], items: IntArray) -> list[FloatArray]:
    return views if len(items) == len(views[0]) else [view[items] for view in views]
