"""The public way to ask someone about pairs."""

from typing import Any, Literal

import numpy as np
from scipy import sparse
from sklearn.preprocessing import minmax_scale, normalize
from sklearn.utils import check_array

from pairclust.constraints.errors import InconsistentConstraints
from pairclust.constraints.links import Constraints, rules_and_votes
from pairclust.constraints.pairs import checked_pairs
from pairclust.constraints.votes import check_error_rate
from pairclust.core.pca import principal_components
from pairclust.core.seeds import generator
from pairclust.core.settings import check_count
from pairclust.core.threads import serial_libraries
from pairclust.core.types import FloatArray, Seed
from pairclust.methods.base import _checked_constraints
from pairclust.methods.inputs import is_view_list
from pairclust.questions.checked import CheckedQuestions
from pairclust.questions.guesses import DIMENSIONS
from pairclust.questions.guided import GuidedQuestions
from pairclust.questions.random_pairs import Pair

_SHARED_UNIT_COLUMNS = 8
_SPARSE_SHARE = 0.15


class Questions:
    """Chooses the pairs whose answers tell the most, and keeps the answers.

    Parameters
    ----------
    X : array, sparse matrix or a list of them
        One row an item; a list means several views of the same items.
    constraints : Constraints or None, default=None
        What is known already, such as tracks, labels or earlier answers.
    n_clusters : int or None, default=None
        The number of clusters, if it is certain. It saves questions.
    error_rate : float or "auto", default=0
        The share of answers that are wrong. Unless it is 0, doubtful answers are checked through
        other pairs, and none can raise a contradiction. Give the same value to the estimator.
    random_state : int, Generator, RandomState or None, default=None
        Draws the first item. None takes the most central, so the questions never vary.

    Examples
    --------
    >>> kinds = ["low", "low", "high", "high"]
    >>> questions = Questions([[0.0], [0.1], [5.0], [5.1]])
    >>> while pair := questions.next_pair():
    ...     questions.answer(*pair, same=kinds[pair[0]] == kinds[pair[1]])
    >>> questions.constraints.propagate().must_link.tolist()
    [[0, 1], [2, 3]]
    """

    def __init__(
        self,
        X: Any,
        constraints: Constraints | None = None,
        n_clusters: int | None = None,
        error_rate: float | Literal["auto"] = 0,
        random_state: Seed = None,
    ) -> None:
        check_error_rate(error_rate)
        views = [_comparable(view) for view in (X if is_view_list(X) else [X])]
        n_items = len(views[0])
        if len(set(lengths := [len(view) for view in views])) > 1:
            raise ValueError(f"every view needs one row an item, but they have {lengths} rows")
        if n_clusters is not None:
            check_count("n_clusters", n_clusters)
        self._start = _checked_constraints(constraints, n_items)
        self._error_rate = error_rate
        self._replies: list[tuple[Pair, bool | None]] = []
        self._undone: Pair | None = None
        rules, votes = rules_and_votes(self._start, error_rate)
        rules.propagate()  # Only to name a contradiction as a fit would.
        self._chooser = (
            CheckedQuestions(views, self._start, n_clusters, error_rate)
            if error_rate or len(votes)
            else GuidedQuestions(views, self._start, n_clusters)
        )
        if random_state is not None:
            self._chooser.begin_with(int(generator(random_state).integers(n_items)))

    @property
    def constraints(self) -> Constraints:
        """The starting constraints and the answers so far, ready for an estimator's ``fit``."""
        unrated = np.nan if self._error_rate else None  # NaN lets the answers contradict.
        return self._start.with_pairs(self._replied(True), self._replied(False), unrated)

    @property
    def share_known(self) -> float:
        """The share of all pairs that the answers settle, from 0 to 1."""
        return self._chooser.share_known

    def next_pair(self) -> Pair | None:
        """Two row numbers, the same until they get a reply; None when nothing is left to ask."""
        return self._undone or self._chooser.next_pair()

    def answer(self, a: int, b: int, same: bool) -> None:
        """Record whether two items belong together. They need not come from :meth:`next_pair`.

        With ``error_rate=0``, an answer that cannot be true raises
        :class:`InconsistentConstraints` and is not recorded.
        """
        pair = self._checked(a, b)
        if not isinstance(same, bool | np.bool_):
            raise TypeError(f"same must be True or False, not {same!r}; skip() passes a pair over")
        try:
            self._chooser.answer(*pair, bool(same))
        except InconsistentConstraints:
            self._restart()  # An answer that shows k to be too small leaves the closure half done.
            raise
        self._replies.append((pair, bool(same)))
        self._undone = None

    def skip(self, a: int, b: int) -> None:
        """Pass over a pair, which is not offered again."""
        pair = self._checked(a, b)
        self._chooser.skip(*pair)
        self._replies.append((pair, None))
        self._undone = None

    def undo(self) -> tuple[int, int, bool | None] | None:
        """Take back the last answer or skip, whose pair is then the next.

        Returns it as ``(a, b, same)``, where a skip's ``same`` is None; or None if there is none.
        """
        if not self._replies:
            return None
        self._undone, same = self._replies.pop()
        self._restart()
        return *self._undone, same

    def _restart(self) -> None:
        self._chooser.restart(self.constraints)
        for pair in self._replied(None):
            self._chooser.skip(*pair)

    def _replied(self, reply: bool | None) -> list[Pair]:
        return [pair for pair, same in self._replies if same is reply]

    def _checked(self, a: int, b: int) -> Pair:
        a, b = checked_pairs([(a, b)], self._start.n_items, "the reply")[0].tolist()
        if a == b:
            raise ValueError(f"a pair needs two items, not item {a} twice")
        return a, b


def _comparable(view: Any) -> FloatArray:
    """Rows between which Euclidean distances make sense."""
    rows = check_array(view, dtype=np.float64, accept_sparse="csr", input_name="X")
    if rows.shape[1] > DIMENSIONS and (rows != 0).sum() < _SPARSE_SHARE * np.prod(rows.shape):
        with serial_libraries():  # Counts of words and the like, as in latent semantic analysis.
            return normalize(principal_components(sparse.csr_array(rows), DIMENSIONS, rough=True))
    rows = rows.toarray() if sparse.issparse(rows) else rows
    variances = rows.var(axis=0)  # In mixed units, a few columns would decide the distances.
    shared = variances.sum() >= _SHARED_UNIT_COLUMNS**0.5 * np.hypot.reduce(variances)
    return rows if shared else minmax_scale(rows)
