"""The default method: experts predict each item's cluster, and the pairs correct and weigh them."""

import warnings
from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from sklearn.utils import ClassifierTags, Tags
from sklearn.utils.validation import check_is_fitted

from pairclust.constraints.errors import DoubtfulPairs
from pairclust.constraints.links import Constraints
from pairclust.constraints.votes import check_error_rate
from pairclust.core.seeds import draw_seed
from pairclust.core.settings import check_choice, check_count
from pairclust.core.threads import serial_libraries
from pairclust.core.types import FloatArray, IntArray, Seed
from pairclust.methods.base import ConstrainedClusterer, in_order_of_appearance
from pairclust.methods.constrained_spectral.evidence import Evidence
from pairclust.methods.constrained_spectral.experts import Experts, neighbour_count
from pairclust.methods.constrained_spectral.items import (
    distinct_items,
    fingerprints,
    rows_of,
    sample,
)
from pairclust.methods.constrained_spectral.mixture import blurred
from pairclust.methods.constrained_spectral.posterior import Posterior, Predictor
from pairclust.methods.constrained_spectral.search import MOST_CELLS, best_fit
from pairclust.methods.constrained_spectral.spaces import MOST_DIMENSIONS, spaces_of, stored
from pairclust.methods.inputs import checked_views

SAMPLE = 4000
PARTS = "spaces", "Gaussians", "kernel regression", "weights", "trees", "steered starts"
"""What the benchmark's ablation can name in ``_without``."""


class ConstrainedSpectral(ConstrainedClusterer):
    """Cluster one or several views with the help of must-links, cannot-links and labels.

    Nearest neighbours and Gaussians, in a few spaces, each predict an item's cluster from the
    other items. Their product is its prior, with the weights that explain the pairs best. Belief
    propagation joins priors and pairs, and EM refits both from spectral and linkage starts.

    Parameters
    ----------
    n_clusters : int or None, default=None
        The number of clusters; estimated if None.
    n_neighbors : int or None, default=None
        Neighbours of each item in a graph. None takes 12, or fewer if clusters are small.
    rescale : bool, default=True
        Whether columns may be brought to one scale. False takes their units as meant.
    random_state : int, Generator, RandomState or None, default=0
    error_rate : None, float or "auto", default=None
        The share of wrong pairs among those without a confidence. With None they hold unless they
        contradict each other or the clusters that the others support; a ``DoubtfulPairs`` warning
        then names those overruled. "auto" or a number makes them votes, and 0 rules.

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
    reliability_ : dict
        For each person who gave pairs, the estimated share of them that is right.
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
    _without: ClassVar[frozenset[str]] = frozenset()

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        n_neighbors: int | None = None,
        rescale: bool = True,
        random_state: Seed = 0,
        error_rate: float | str | None = None,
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
        views = checked_views(self, X, multi_view=True, precomputed=False, reset=False)
        if (widths := [view.shape[1] for view in views]) != self._widths:
            raise ValueError(f"the views need {self._widths} columns, as in fit, not {widths}")
        views = list(map(stored, views, self._sparse))
        prints = fingerprints(views)
        places = np.searchsorted(self._prints, prints).clip(max=len(self._prints) - 1)
        chances = self.probabilities_[self._first_copies[places]]
        new = np.flatnonzero(self._prints[places] != prints)
        chances[new] = 1 / self.n_clusters_
        if self._predictor:
            with serial_libraries():
                priors, doubt = self._predictor(views, new)
            chances[new] = self._in_columns(blurred(blurred(priors, self._share), doubt))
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
        self._widths = [view.shape[1] for view in views]
        self._sparse = [sparse.issparse(v) and v.shape[1] > MOST_DIMENSIONS for v in views]
        views = list(map(stored, views, self._sparse))
        evidence, prints = Evidence.of(links, self.error_rate), fingerprints(views)
        self._prints, self._first_copies = np.unique(prints, return_index=True)
        rows, places = distinct_items(views, prints, evidence, self.n_clusters or 0)
        evidence = evidence.subset(rows).anchored()
        priors, doubt, overlap = self._priors(views, rows, evidence, rng)
        posterior = Posterior(evidence, priors, overlap, more=self.n_clusters is None)
        labels, self._share = in_order_of_appearance(posterior.clusters[places]), posterior.share
        self._columns = posterior.clusters[places[np.unique(labels, return_index=True)[1]]]
        chances = self._in_columns(blurred(posterior.chances, doubt))
        self.probabilities_ = _led_by(labels, chances[places])
        self._report_count(len(self._columns), len(evidence.listed) > 0)
        self._report_votes(posterior, rows[evidence.linked], labels)
        return labels

    def _priors(
        self, views: list[Any], rows: IntArray, evidence: Evidence, rng: np.random.Generator
    ) -> tuple[FloatArray, FloatArray, float]:
        """From a fit on a sample: these rows' chances and doubts, and the clusters' overlap."""
        k, without = self.n_clusters and int(self.n_clusters), self._without
        least = k or max(len(evidence.anchors), 1)
        size = int(np.clip(15 * least, SAMPLE, 2 * SAMPLE))
        if least > (most := min(MOST_CELLS // min(size, len(rows)), 10 * MOST_CELLS // len(rows))):
            raise ValueError(f"{len(rows):,} items take at most {most:,} clusters, not {least:,}")
        spaces = spaces_of(views, self.rescale, rows[:size])[: 1 if "spaces" in without else None]
        self.view_weights_, self.k_scores_ = np.full(len(views), 1 / len(views)), {}
        self._predictor: Predictor | None = None
        if not spaces or evidence.groups.count == 1:
            return rng.dirichlet(np.full(least, 1e4), len(rows)), np.zeros((len(rows), 1)), 1.0
        chosen = sample(views, rows, evidence, spaces[0], size)
        some, known = rows_of(views, rows[chosen]), evidence.subset(chosen)
        count = self.n_neighbors or neighbour_count(len(chosen), k)
        experts = Experts(spaces, some, known.bundles(k), count, without)
        experts.learn_labels(known.labels(k))
        found = best_fit(experts, known, k, draw_seed(rng))
        self._predictor, self.k_scores_ = Predictor(found, some), found.scores
        read = [spaces[i].view for i, _ in experts.each]
        weights = np.bincount(read, found.best.weights, len(views))
        self.view_weights_ = weights / weights.sum()
        others = np.delete(np.arange(len(rows)), chosen)
        parts = zip(self._predictor.fitted, self._predictor(views, rows[others]), strict=True)
        priors, doubt = (np.vstack(part)[np.argsort(np.r_[chosen, others])] for part in parts)
        return priors, doubt, found.overlap

    def _in_columns(self, chances: FloatArray) -> FloatArray:
        """For the clusters as they are numbered. One that a pair founded has no chance here."""
        fitted = self._columns < chances.shape[1]
        chances = chances.take(self._columns, axis=1, mode="clip") * fitted
        return chances / chances.sum(axis=1, keepdims=True)

    def _report_count(self, k: int, paired: bool) -> None:
        scores = self.k_scores_
        close = sorted({k, *(count for count in scores if scores[count] >= -2)})
        self.n_clusters_, self.k_range_, self.k_evidence_ = k, (close[0], close[-1]), None
        if self.n_clusters is not None:
            return
        best, *others = sorted(scores, key=lambda count: (-scores[count], count != k)) or [k]
        judges = "the features" + " and the pairs" * paired
        reason = (
            f"of {min(scores, default=k)} to {max(scores, default=k)}, {best} fits {judges} best"
        )
        if k == 1 and others:
            reason = "the items look like a single Gaussian cloud"
        elif k != best:
            reason += f", and keeping the pairs makes it {k}"
        elif len(close) > 1:
            reason += f"; the evidence is flat, and {close[0]} to {close[-1]} are plausible"
        elif others:
            reason += f"; {others[0]} comes second, {-scores[others[0]]:.1f} nats behind"
        self.k_evidence_ = reason if others else "the features and the pairs leave no choice"

    def _report_votes(self, posterior: Posterior, rows: IntArray, labels: IntArray) -> None:
        votes, wrong = posterior.beliefs.votes, posterior.beliefs.chance_wrong
        pairs = np.sort(rows[votes.pairs], axis=1)
        order = np.lexsort((*pairs.T[::-1], -wrong))
        self.suspects_ = [(*pairs[i].tolist(), float(wrong[i])) for i in order[wrong[order] > 0.5]]
        judged = wrong[votes.unrated] if votes.unrated.any() else wrong
        self.error_rate_ = float(judged.sum() / max(len(judged), 1))
        if self.error_rate not in (None, 0, "auto"):
            self.error_rate_ = float(self.error_rate)
        people = np.unique(votes.who[votes.who >= 0])
        self.reliability_ = {
            votes.people[p]: float(1 - wrong[votes.who == p].mean()) for p in people
        }
        broken = (np.equal(*labels[pairs.T]) != votes.same) & ~votes.uncertain
        if self.error_rate is None and broken.any():
            kinds = np.where(votes.same, "must", "cannot").tolist()
            overruled = [(*pairs[i].tolist(), kinds[i]) for i in order[broken[order]]]
            reason = f"{len(overruled):,} of {len(votes):,} pairs were overruled"
            warnings.warn(DoubtfulPairs(reason, overruled), stacklevel=4)


def _led_by(labels: IntArray, chances: FloatArray) -> FloatArray:
    """Where a rule overrode the beliefs, the chosen cluster and the favourite are about level."""
    chances[np.arange(len(labels)), labels] = 1.001 * chances.max(axis=1)
    return chances / chances.sum(axis=1, keepdims=True)
