"""The default method: spectral partitions, judged and refined with the help of the pairs."""

import warnings
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.utils import ClassifierTags, Tags
from sklearn.utils.validation import check_is_fitted

from pairclust.constraints.links import Constraints, listed_votes
from pairclust.constraints.votes import check_error_rate
from pairclust.core.seeds import draw_seed
from pairclust.core.settings import check_choice, check_count
from pairclust.core.threads import serial_libraries
from pairclust.core.types import FloatArray, IntArray, Seed
from pairclust.methods.base import ConstrainedClusterer, in_order_of_appearance
from pairclust.methods.constrained_spectral.assignment import assign, fewest_from
from pairclust.methods.constrained_spectral.beliefs import Beliefs
from pairclust.methods.constrained_spectral.classifier import Calibration, Classifier
from pairclust.methods.constrained_spectral.cluster_count import Count, estimate_count
from pairclust.methods.constrained_spectral.doubts import warn_of_doubts
from pairclust.methods.constrained_spectral.evidence import Evidence
from pairclust.methods.constrained_spectral.items import (
    canonical_order,
    fingerprints,
    rows_of,
    stand_ins,
)
from pairclust.methods.constrained_spectral.problem import Problem
from pairclust.methods.constrained_spectral.spaces import MOST_DIMENSIONS, spaces_of
from pairclust.methods.constrained_spectral.steps import Steps
from pairclust.methods.inputs import checked_views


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
    error_rate : float or "auto", default=0
        The share of wrong pairs among those without a confidence. At 0 they are rules, and a
        ``DoubtfulPairs`` warning says if they look wrong.

    Attributes
    ----------
    labels_ : ndarray of shape (n_items,)
    violations_ : list of (int, int)
        The given pairs that the labels break.
    probabilities_ : ndarray of shape (n_items, n_clusters_)
        Each item's chance of each cluster.
    error_rate_ : float
        The estimated share of wrong pairs, or the one that was given.
    suspects_ : list of (int, int, float)
        Pairs that are more likely wrong than right, each with that chance, the likeliest first.
    n_clusters_ : int
        The number of clusters found.
    k_evidence_ : str or None
        Why that number was chosen; None if it was given.
    k_range_ : (int, int)
        The least and the greatest plausible number.
    k_scores_ : dict of int to float
        How many nats each number that was tried lies below the best; empty if it was given.
    view_weights_ : ndarray of shape (n_views,)
        Each view's share in the decision.

    Examples
    --------
    >>> X = [[0.0], [0.1], [0.2], [5.0], [5.1], [5.2]]
    >>> model = ConstrainedSpectral(2).fit(X, constraints=Constraints(6, must_link=[(0, 2)]))
    >>> model.labels_.tolist(), model.predict([[4.0]]).tolist()
    ([0, 0, 0, 1, 1, 1], [1])
    """

    _multi_view = _finds_k = _weighs_pairs = _takes_sparse = True
    _steps: ClassVar[Steps] = Steps()

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        n_neighbors: int | None = None,
        rescale: bool = True,
        random_state: Seed = 0,
        error_rate: float | str = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.n_neighbors = n_neighbors
        self.rescale = rescale
        self.random_state = random_state
        self.error_rate = error_rate

    def predict(self, X: Any) -> IntArray:
        """The cluster of each new item. A copy of a fitted item gets that item's cluster."""
        return self.predict_proba(X).argmax(axis=1)

    def predict_proba(self, X: Any) -> FloatArray:
        """Each new item's chance of each cluster. A copy of a fitted item gets that item's."""
        check_is_fitted(self)
        views = _tidied(checked_views(self, X, multi_view=True, precomputed=False, reset=False))
        if (widths := [view.shape[1] for view in views]) != self._widths:
            raise ValueError(f"the views need {self._widths} columns, as in fit, not {widths}")
        kinds = zip(views, self._sparse, strict=True)
        views = [sparse.csr_array(v) if was else _dense(v) for v, was in kinds]
        prints = fingerprints(views)
        places = np.searchsorted(self._prints, prints).clip(max=len(self._prints) - 1)
        chances = self.probabilities_[self._first_copies[places]]
        new = np.flatnonzero(self._prints[places] != prints)
        chances[new] = 1 / self.n_clusters_
        if len(new) and self._classifier is not None:
            with serial_libraries():
                scores = self._classifier(rows_of(views, new))
            chances[new] = softmax(scores[:, self._columns], axis=1)
        return chances

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        # scikit-learn's checks read these from anything that has predict_proba.
        tags.classifier_tags = ClassifierTags(multi_class=self.n_clusters != 2)
        return tags

    def _check_settings(self) -> None:
        check_choice("rescale", self.rescale, (True, False))
        check_error_rate(self.error_rate)
        if self.n_neighbors is not None:
            check_count("n_neighbors", self.n_neighbors)

    def _cluster(self, views: list[Any], links: Constraints, rng: np.random.Generator) -> IntArray:
        problem, items, places = self._posed(
            _tidied(views), Evidence.of(links, self.error_rate), rng
        )
        groups = problem.evidence.groups
        k, self.k_evidence_, self.k_scores_, self.k_range_ = self._count(problem)
        scores, beliefs, believed = self._believed(problem, k)
        self._report_suspects(beliefs, items)
        if self.error_rate == 0 and self._classifier and listed_votes(links).unrated.any():
            warn_of_doubts(problem, scores, Evidence.of(links, "auto").subset(items), items)
        try:
            clusters = assign(believed, groups)[places]
        except ValueError as error:
            reason = getattr(error, "reason", error)
            warnings.warn(f"some cannot-links are broken: {reason}", stacklevel=3)
            # Rules that cannot all hold have misled the voters, so the search is repeated.
            problem = replace(problem, evidence=problem.evidence.softened())
            scores, beliefs, believed = self._believed(problem, k)
            clusters = assign(believed, groups, insist=False)[places]
        labels = in_order_of_appearance(clusters)
        self._columns = clusters[np.unique(labels, return_index=True)[1]]
        self.n_clusters_ = len(self._columns)
        if self._classifier and len(problem.evidence.tests):
            self._classifier.calibration = Calibration.of(scores, believed, problem.evidence)
            believed = beliefs(self._classifier.calibration(scores), 10)
        chances = softmax(believed[:, self._columns], axis=1)[groups.labels[places]]
        self.probabilities_ = _led_by(labels, chances)
        return labels

    def _posed(
        self, views: list[Any], evidence: Evidence, rng: np.random.Generator
    ) -> tuple[Problem, IntArray, IntArray]:
        """The problem on distinct items in canonical order; their rows; and each row's item."""
        self._widths = [view.shape[1] for view in views]
        self._sparse = [sparse.issparse(view) for view in views]
        prints = fingerprints(views)
        self._prints, self._first_copies = np.unique(prints, return_index=True)
        order = canonical_order(views, prints, evidence)
        kept, places = np.unique(
            stand_ins(prints[order], evidence.linked[order]), return_inverse=True
        )
        if (self.n_clusters or 0) > len(np.unique(evidence.groups.labels[order[kept]])):
            kept = places = np.arange(len(order))  # So many clusters need the copies apart.
        items, views = order[kept], rows_of(views, order[kept])
        spaces = [
            space
            for number, view in enumerate(views)
            for space in spaces_of(view, number, self.rescale)[: None if self._steps.spaces else 1]
        ]
        problem = Problem(
            views, evidence.subset(items), spaces, self.n_neighbors, self._steps, draw_seed(rng)
        )
        return problem, items, places[np.argsort(order)]

    def _count(self, problem: Problem) -> tuple[int, str | None, dict[int, float], tuple[int, int]]:
        if self.n_clusters is not None:
            return self.n_clusters, None, {}, (self.n_clusters, self.n_clusters)
        groups = problem.evidence.groups
        fewest = fewest_from(1, groups)
        if problem.spaces and groups.count > max(fewest, 2):
            return estimate_count(problem.searched, fewest)
        k = groups.count if problem.spaces else fewest
        return Count(
            k, "the features and must-links leave too few distinct items for more", {}, (k, k)
        )

    def _believed(self, problem: Problem, k: int) -> tuple[FloatArray, Beliefs, FloatArray]:
        groups, n_views = problem.evidence.groups, len(problem.views)
        self._classifier: Classifier | None = None
        self.view_weights_ = np.full(n_views, 1 / n_views)
        if problem.spaces and 1 < k < groups.count:
            found, self._classifier, scores, beliefs, believed = problem.solve(k)
            self.view_weights_ = found.panel.view_weights(found.weights, n_views)
            return scores, beliefs, believed
        # There is no partition to search for.
        scores = np.random.default_rng(problem.seed).random((len(problem), k)) / 100
        if k >= groups.count:
            scores = 30 * np.eye(k)[groups.labels]
        if problem.spaces and k >= groups.count > 1:
            panel = problem.panel(k)
            weights = np.ones(len(panel.voter_spaces))
            self._classifier = Classifier(panel, groups.labels, k, weights)
        beliefs = Beliefs(problem.evidence, k)
        return scores, beliefs, beliefs(scores, 30)

    def _report_suspects(self, beliefs: Beliefs, items: IntArray) -> None:
        votes, chances = beliefs.evidence.votes, beliefs.chance_wrong
        pairs = np.sort(items[votes.pairs], axis=1)
        order = np.lexsort((*pairs.T[::-1], -chances))[: np.count_nonzero(chances > 0.5)]
        self.suspects_ = [(*pairs[row].tolist(), float(chances[row])) for row in order]
        if self.error_rate not in (0, "auto"):
            self.error_rate_ = float(self.error_rate)
        else:
            judged = chances[votes.unrated] if votes.unrated.any() else chances
            self.error_rate_ = float(judged.mean()) if len(judged) else 0.0


def _dense(view: Any) -> FloatArray:
    return view.toarray() if sparse.issparse(view) else view


def _tidied(views: list[Any]) -> list[Any]:
    """A narrow sparse view becomes dense, as its coordinates would; a wide one canonical."""
    tidied: list[Any] = [
        _dense(view) if view.shape[1] <= MOST_DIMENSIONS else view for view in views
    ]
    for number in np.flatnonzero(list(map(sparse.issparse, tidied))):
        tidied[number] = sparse.csr_array(tidied[number], copy=True)
        tidied[number].sum_duplicates()
        tidied[number].eliminate_zeros()
    return tidied


def _led_by(labels: IntArray, chances: FloatArray) -> FloatArray:
    """Where a rule overrode the beliefs, the chosen cluster and the favourite are about level."""
    rows, best = np.arange(len(labels)), chances.argmax(axis=1)
    rows, best, labels = (column[best != labels] for column in (rows, best, labels))
    total = chances[rows, best] + chances[rows, labels]
    chances[rows, labels], chances[rows, best] = 0.501 * total, 0.499 * total
    return chances
