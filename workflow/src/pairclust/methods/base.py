"""What every estimator shares: input checks, trivial cases and the report of broken pairs."""

import warnings
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags

from pairclust.constraints.links import Constraints, given_pairs, listed_votes, taken_as_true
from pairclust.core.seeds import generator
from pairclust.core.threads import serial_libraries
from pairclust.core.types import IntArray
from pairclust.methods.inputs import checked_views


class ConstrainedClusterer(ClusterMixin, BaseEstimator):
    """Subclasses store their arguments in ``__init__`` and implement ``_cluster``."""

    n_clusters: Any
    _multi_view: ClassVar[bool] = False
    _finds_k: ClassVar[bool] = False
    _weighs_pairs: ClassVar[bool] = False
    _takes_sparse: ClassVar[bool] = False
    _max_items: ClassVar[int | None] = None
    """The limit of a method that holds n x n matrices."""

    def fit(self, X: Any, y: Any = None, *, constraints: Constraints | None = None) -> Self:
        """Cluster the rows of ``X``; a list of 2-D arrays means several views of the same items.

        Sets ``labels_``, numbered from 0 in order of first appearance, and ``violations_``, the
        given pairs that they break. ``y`` is ignored.
        """
        if isinstance(y, Constraints):
            raise TypeError("pass the pairs by name, as in fit(X, constraints=links); y is ignored")
        self._check_settings()
        views = checked_views(self, X, multi_view=self._multi_view, precomputed=self._precomputed)
        n_items = views[0].shape[0]
        links = _checked_constraints(constraints, n_items)
        self._check_size(n_items)
        if not self._weighs_pairs:
            links = self._as_rules(links)
        rng = generator(getattr(self, "random_state", 0))
        with serial_libraries():
            labels = self._cluster(views, links, rng)
        self.labels_ = in_order_of_appearance(labels)
        self._fitted_links = links
        found = self.labels_.max() + 1
        if self.n_clusters is not None and found < self.n_clusters:
            warnings.warn(
                f"{type(self).__name__} found {found} clusters, not {self.n_clusters}: "
                "too few items differ in their features and links",
                stacklevel=2,
            )
        return self

    @property
    def violations_(self) -> list[tuple[int, int]]:
        """The given pairs that ``labels_`` break. Listed on demand: there can be millions."""
        return self._fitted_links.violations(self.labels_)

    def _cluster(self, views: list[Any], links: Constraints, rng: np.random.Generator) -> IntArray:
        """Labels for checked views (float64 rows, or affinities if precomputed)."""
        raise NotImplementedError

    def _check_settings(self) -> None:
        """Raise a ``ValueError`` for an argument out of range."""

    def _as_rules(self, links: Constraints) -> Constraints:
        if listed_votes(links).uncertain.any():
            warnings.warn(
                f"{type(self).__name__} cannot use confidences, and takes every pair as true; "
                "ConstrainedSpectral uses them",
                stacklevel=3,
            )
            links = taken_as_true(links)
        given_pairs(links).refuse_both_ways()
        return links

    def _trivial_labels(self, n_items: int) -> IntArray | None:
        """The only possible partition when k is 1 or n."""
        if self.n_clusters == 1:
            return np.zeros(n_items, dtype=np.int64)
        return np.arange(n_items) if self.n_clusters == n_items else None

    @property
    def _precomputed(self) -> bool:
        return getattr(self, "affinity", None) == "precomputed"

    def _check_size(self, n_items: int) -> None:
        name, k = type(self).__name__, self.n_clusters
        if k is not None or not self._finds_k:
            if not isinstance(k, Integral) or isinstance(k, bool) or int(k) < 1:
                raise ValueError(f"{name} needs n_clusters, a whole number from 1, not {k!r}")
            if int(k) > n_items:
                raise ValueError(f"n_clusters={k} is more than the items (n_samples={n_items})")
        if self._max_items is not None and n_items > self._max_items:
            raise ValueError(
                f"{name} holds n x n matrices and takes at most {self._max_items:,} items, "
                f"not {n_items:,}; use ConstrainedSpectral, whose graph is sparse"
            )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self._precomputed
        tags.input_tags.sparse = self._precomputed or self._takes_sparse
        return tags


def in_order_of_appearance(labels: IntArray) -> IntArray:
    _, firsts, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[inverse]


def _checked_constraints(constraints: Constraints | None, n_items: int) -> Constraints:
    if constraints is None:
        return Constraints(n_items)
    if not isinstance(constraints, Constraints):
        raise TypeError(f"constraints must be a Constraints, not a {type(constraints).__name__}")
    if constraints.n_items != n_items:
        raise ValueError(f"the constraints are on {constraints.n_items} items, but X has {n_items}")
    return constraints
