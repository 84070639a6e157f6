"""The default method: experts predict each item's cluster, and the pairs correct and weigh them."""

import warnings
from typing import Any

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
from pairclust.methods.constrained_spectral.experts import Experts
from pairclust.methods.constrained_spectral.items import distinct_items, fingerprints, sample
from pairclust.methods.constrained_spectral.pairs import Beliefs, Evidence, blurred
from pairclust.methods.constrained_spectral.posterior import Posterior, Predictor
from pairclust.methods.constrained_spectral.search import MOST_CELLS, Search
from pairclust.methods.constrained_spectral.spaces import MOST_DIMENSIONS, spaces_of, stored
from pairclust.methods.constrained_spectral.starts import Starts
from pairclust.methods.inputs import checked_views

SAMPLE = 4000


class ConstrainedSpectral(ConstrainedClusterer):
    """Cluster one or several views with the help of must-links, cannot-links and labels.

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
    labels_, probabilities_ : ndarray
        Each item's cluster, and its chance of each of the ``n_clusters_``.
    violations_, suspects_ : list of tuple
        The pairs (a, b) that the labels break; and (a, b, chance) for those likely to be wrong.
    error_rate_, reliability_ : float, dict
        The share of the pairs that is wrong; and for each person, the share that is right.
    k_evidence_, k_range_, k_scores_ : str, tuple, dict
        Why ``n_clusters_`` was chosen, its plausible range, and each number's nats below the best.
    view_weights_ : ndarray
        Each view's share in the decision.

    Examples
    --------
    >>> X = [[0.0], [0.1], [0.2], [5.0], [5.1], [5.2]]
    >>> model = ConstrainedSpectral(2).fit(X, constraints=Constraints(6, must_link=[(0, 2)]))
    >>> model.labels_.tolist(), model.predict([[4.0]]).tolist()
    ([0, 0, 0, 1, 1, 1], [1])
    """

    _multi_view = _finds_k = _weighs_pairs = _takes_sparse = True
    _parts = Experts, Starts  # The benchmark's ablation puts lesser ones here.

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        n_neighbors: int | None = None,
        rescale: bool = True,
        random_state: Seed = 0,
        error_rate: float | str | None = None,
    ) -> None:
        self.n_clusters, self.n_neighbors, self.rescale = n_clusters, n_neighbors, rescale
        self.random_state, self.error_rate = random_state, error_rate

    def predict(self, X: Any) -> IntArray:
        """The cluster of each new item. A copy of a fitted item gets that item's cluster."""
        return self.predict_proba(X).argmax(axis=1)

    def predict_proba(self, X: Any) -> FloatArray:
        """Each new item's chance of each cluster. A copy of a fitted item gets that item's."""
        check_is_fitted(self)
        views = checked_views(self, X, multi_view=True, precomputed=False, reset=False)
        if (widths := [view.shape[1] for view in views]) != self._widths:
            raise ValueError(f"the views need {self._widths} columns, as in fit, not {widths}")
        prints = fingerprints(views := list(map(stored, views, self._sparse)))
        places = np.searchsorted(self._prints, prints).clip(max=len(self._prints) - 1)
        chances = self.probabilities_[self._first_copies[places]]
        chances[new := np.flatnonzero(self._prints[places] != prints)] = 1 / self.n_clusters_
        if self._predictor:
            with serial_libraries():
                priors, doubt = np.hsplit(self._predictor(views, new), [-1])
            chances[new] = self._in_columns(blurred(blurred(priors, self._share), doubt))
        return chances

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()  # Its checks read these from all that has predict_proba.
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
        prints = fingerprints(views := list(map(stored, views, self._sparse)))
        self._prints, self._first_copies = np.unique(prints, return_index=True)
        evidence = Evidence(links, self.error_rate)
        rows, places = distinct_items(views, prints, evidence, self.n_clusters or 0)
        priors, doubt = np.hsplit(self._priors(views, rows, evidence := evidence[rows], rng), [-1])
        posterior = Posterior(evidence, priors, self._cut, more=self.n_clusters is None)
        labels, self._share = in_order_of_appearance(posterior.clusters[places]), posterior.share
        self._columns = posterior.clusters[places[np.unique(labels, return_index=True)[1]]]
        chances = self._in_columns(blurred(posterior.chances, doubt))[places]
        # Where a rule overrode the beliefs, the chosen cluster and the favourite are about level.
        chances[np.arange(len(labels)), labels] = 1.001 * chances.max(axis=1)
        self.probabilities_ = np.divide(chances, chances.sum(axis=1, keepdims=True), out=chances)
        self._report_count(len(self._columns), len(evidence.listed) > 0)
        self._report_votes(posterior.beliefs, rows[evidence.linked], labels)
        return labels

    def _priors(self, views: list[Any], rows: IntArray, evidence: Evidence, rng: Any) -> FloatArray:
        """From a fit on a sample: these rows' chances and, in a last column, their doubts."""
        k = self.n_clusters and int(self.n_clusters)
        size = int(np.clip(15 * (least := k or max(len(evidence.anchors), 1)), SAMPLE, 2 * SAMPLE))
        if least > (most := min(MOST_CELLS // min(size, len(rows)), 10 * MOST_CELLS // len(rows))):
            raise ValueError(f"{len(rows):,} items take at most {most:,} clusters, not {least:,}")
        self.view_weights_, self.k_scores_, self._cut = np.ones(len(views)) / len(views), {}, 1.0
        self._predictor: Predictor | None = None
        spaces = spaces_of(views, self.rescale, rows[:size]) if evidence.groups.count > 1 else []
        if not spaces:
            return np.c_[rng.dirichlet(np.full(least, 1e4), len(rows)), np.zeros(len(rows))]
        known = evidence[chosen := sample(views, rows, evidence, spaces[0], size)]
        experts = self._parts[0](spaces, views, rows[chosen], known, k, self.n_neighbors)
        starts, k = self._parts[1](experts, k, draw_seed(rng)), k and min(k, known.groups.count)
        fit, agreed = (search := Search(experts, known, starts))(k)
        weights = np.bincount([spaces[i].view for i, _ in experts.each], fit.weights, len(views))
        self._predictor, self.view_weights_ = Predictor(fit, agreed), weights / weights.sum()
        self._cut, self.k_scores_ = starts.cut(fit.labels), dict(sorted(search.scores.items()))
        table, others = np.empty((len(rows), fit.k + 1)), np.delete(np.arange(len(rows)), chosen)
        table[chosen], table[others] = self._predictor.fitted, self._predictor(views, rows[others])
        return table

    def _in_columns(self, chances: FloatArray) -> FloatArray:
        """For the clusters as they are numbered. One that a pair founded has no chance here."""
        chances = chances.take(self._columns, 1, mode="clip") * (self._columns < chances.shape[1])
        return chances / chances.sum(axis=1, keepdims=True)

    def _report_count(self, k: int, paired: bool) -> None:
        scores, judges = self.k_scores_ or {k: 0.0}, "the features" + " and the pairs" * paired
        close = sorted({k, *(count for count in scores if scores[count] >= -2)})
        best, *others = sorted(scores, key=lambda count: (-scores[count], count != k))
        reason = f"of {min(scores)} to {max(scores)}, {best} fits {judges} best"
        if not others:
            reason = "the features and the pairs leave no choice"
        elif k == 1:
            reason = "the items look like a single Gaussian cloud"
        elif k != best:
            reason += f", and keeping the pairs makes it {k}"
        elif len(close) > 1:
            reason += f"; the evidence is flat, and {close[0]} to {close[-1]} are plausible"
        else:
            reason += f"; {others[0]} comes second, {-scores[others[0]]:.1f} nats behind"
        self.n_clusters_, self.k_range_ = k, (close[0], close[-1])
        self.k_evidence_ = None if self.n_clusters else reason

    def _report_votes(self, beliefs: Beliefs, rows: IntArray, labels: IntArray) -> None:
        votes, wrong = beliefs.evidence.votes.renumbered(rows), beliefs.chance_wrong
        order, ends = np.lexsort((*votes.pairs.T[::-1], -wrong)), votes.pairs.tolist()
        self.suspects_ = [(*ends[i], float(wrong[i])) for i in order[wrong[order] > 0.5]]
        judged = wrong[votes.unrated] if votes.unrated.any() else wrong
        given = None if self.error_rate == "auto" else self.error_rate
        self.error_rate_ = float(given or judged.sum() / max(len(judged), 1))
        who = np.unique(votes.who[votes.who >= 0])
        self.reliability_ = {votes.people[p]: float(1 - wrong[votes.who == p].mean()) for p in who}
        if self.error_rate is None and (broken := votes.broken_by(labels) & ~votes.uncertain).any():
            kinds = np.where(votes.same, "must", "cannot").tolist()
            overruled = [(*ends[i], kinds[i]) for i in order[broken[order]]]
            reason = f"{len(overruled):,} of {len(votes):,} pairs were overruled"
            warnings.warn(DoubtfulPairs(reason, overruled), stacklevel=4)
