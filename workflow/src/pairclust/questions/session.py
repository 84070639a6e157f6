"""The public way to ask someone about pairs and items."""

from collections.abc import Hashable
from math import comb
from typing import Any, Literal

import numpy as np

from pairclust.constraints.links import (
    Constraints,
    combined,
    label_list,
    rules_and_votes,
    with_rows,
)
from pairclust.constraints.pairs import checked_pairs
from pairclust.constraints.votes import check_error_rate
from pairclust.core.seeds import generator
from pairclust.core.settings import check_count
from pairclust.core.types import Seed
from pairclust.methods.base import _checked_constraints
from pairclust.methods.constrained_spectral import ConstrainedSpectral
from pairclust.methods.inputs import checked_views
from pairclust.questions.choice import Chooser, Pair, Reply, State

_GROUPS_OFFERED, _EXAMPLES = 5, 3


class Questions:
    """Chooses the pairs and items that tell :class:`ConstrainedSpectral` most, and keeps replies.

    Parameters
    ----------
    X : array, sparse matrix or a list of them
        One row an item; a list means several views of the same items.
    constraints : Constraints or None, default=None
        What is known already, such as tracks or earlier answers.
    n_clusters : int or None, default=None
        The number of clusters, if it is certain.
    error_rate : float, "auto" or None, default=None
        As for the estimator, which should get the same value. Unless it is 0, answers are votes:
        none can raise a contradiction, and one that the model doubts is checked.
    random_state : int, Generator, RandomState or None, default=None
        Draws the first item. None takes the most central, so the questions never vary.
    labels : sequence or None, default=None
        The name of each item's group, or None, as far as they are known.
    who : str or None, default=None
        The person who answers.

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
        error_rate: float | Literal["auto"] | None = None,
        random_state: Seed = None,
        *,
        labels: Any = None,
        who: Hashable = None,
    ) -> None:
        check_error_rate(error_rate)
        if n_clusters is not None:
            check_count("n_clusters", n_clusters)
        views = checked_views(ConstrainedSpectral(), X, multi_view=True, precomputed=False)
        n_items = views[0].shape[0]
        self._start = _checked_constraints(constraints, n_items)
        self._start_labels = [None] * n_items if labels is None else label_list(labels)
        if len(self._start_labels) != n_items:
            raise ValueError(f"there are {len(self._start_labels)} labels for {n_items} items")
        self._k, self._error_rate, self._who = n_clusters, error_rate, who
        self._state = self._after([])
        self._undone: Reply | None = None
        first = None if random_state is None else int(generator(random_state).integers(n_items))
        self._chooser = Chooser(views, n_clusters, error_rate, first)

    @property
    def constraints(self) -> Constraints:
        """The starting constraints and all replies, ready for an estimator's ``fit``."""
        return self._state.links

    @property
    def labels(self) -> list[Any]:
        """The name of the group in which each item was placed, or None."""
        return list(self._state.labels)

    @property
    def share_known(self) -> float:
        """The share of all pairs that follow from the replies, less those that are overruled."""
        known, n_pairs = self._updated().known(), comb(self._start.n_items, 2)
        return (known.n_pairs("must") + known.n_pairs("cannot")) / n_pairs if n_pairs else 1.0

    @property
    def share_moved(self) -> float | None:
        """The share of items that the last ten replies moved to another group; None before that."""
        return self._updated().share_moved()

    @property
    def n_groups(self) -> int:
        return len(np.unique(self._updated().clusters))

    def groups(self) -> list[tuple[Any, list[int]]]:
        """The present groups, largest first: a name or None, and the rows, most typical first."""
        labels, groups = self._state.labels, self._updated().members()
        names = ((labels[row] for row in rows if labels[row] is not None) for rows in groups)
        return [(next(given, None), rows) for given, rows in zip(names, groups, strict=True)]

    def next_pair(self) -> Pair | None:
        """Two row numbers, the same until they get a reply; None when nothing is left to ask."""
        if self._undone and self._undone.kind == "pair":
            return self._undone.rows[0], self._undone.rows[1]
        return self._updated().next_pair(self._who)

    def next_item(self) -> tuple[int, list[Any]] | None:
        """A row without a label, and the names of its likeliest groups; None when none is left."""
        row = self._updated().next_item()
        if self._undone and self._undone.kind == "items":
            again = self._undone.rows[0]
            row = again if self._state.labels[again] is None else row
        return None if row is None else (row, list(self.likeliest_groups(row)))

    def likeliest_groups(self, row: int) -> dict[Any, list[int]]:
        """Up to five names, likeliest first, each with the placed rows most like this one."""
        found: dict[Any, list[int]] = {}
        for other in self._updated().labelled_by_likeness(*self._checked(row)):
            found.setdefault(self._state.labels[other], []).append(other)
        return {name: found[name][:_EXAMPLES] for name in list(found)[:_GROUPS_OFFERED]}

    def answer(self, a: int, b: int, same: bool) -> None:
        """Record whether two items belong together. They need not come from :meth:`next_pair`.

        With ``error_rate=0``, an answer that cannot be true raises
        :class:`InconsistentConstraints` and is not recorded.
        """
        if not isinstance(same, bool | np.bool_):
            raise TypeError(f"same must be True or False, not {same!r}; skip() passes a pair over")
        self._record(Reply("pair", self._checked(a, b), bool(same)))

    def place(self, row: int, name: Hashable) -> None:
        """Label an item, in place of any earlier label. A new name starts a group."""
        self._record(Reply("items", self._checked(row), _checked_name(name)))

    def rename(self, old: Hashable, new: Hashable) -> None:
        """Give a group another name. That of another group joins the two."""
        rows = tuple(row for row, name in enumerate(self._state.labels) if name == old)
        if old is None or not rows:
            raise ValueError(f"no group is called {old!r}")
        self._record(Reply("items", rows, _checked_name(new)))

    def skip(self, a: int, b: int | None = None) -> None:
        """Pass over a pair, or one item, which is not offered again."""
        rows = self._checked(a) if b is None else self._checked(a, b)
        self._record(Reply("items" if b is None else "pair", rows, None))

    def undo(self) -> tuple[Any, ...] | None:
        """Take back the last reply, whose question is then the next; None if there is none.

        Returns it as ``(a, b, same)`` or ``(row, name)``. A skip ends in None.
        """
        if not self._state.replies:
            return None
        *earlier, reply = self._state.replies
        self._state, self._undone = self._after(earlier), reply
        return *reply.rows, reply.value

    def _record(self, reply: Reply) -> None:
        self._state, self._undone = self._after([*self._state.replies, reply]), None

    def _after(self, replies: list[Reply]) -> State:
        """Raises if the rules contradict each other, or the number of clusters."""
        labels, answers = list(self._start_labels), []
        for kind, rows, value in replies:
            if value is not None and kind == "pair":
                answers.append((*rows, value))
            elif value is not None:
                for row in rows:
                    labels[row] = value
        table, count = np.array(answers, dtype=np.int64).reshape(-1, 3), len(answers)
        unrated, people = np.full(count, np.nan), [self._who] * count
        links = with_rows(self._start, table[:, :2], table[:, 2] == 1, unrated, people)
        links = combined(Constraints.from_labels(labels), links)
        rules, votes = rules_and_votes(links, self._error_rate)
        return State(replies, labels, links, rules.propagate(self._k), votes)

    def _updated(self) -> Chooser:
        self._chooser.update(self._state)
        return self._chooser

    def _checked(self, *rows: int) -> tuple[int, ...]:
        a, b = checked_pairs([(rows[0], rows[-1])], self._start.n_items, "the reply")[0].tolist()
        if a == b and rows[1:]:
            raise ValueError(f"a pair needs two items, not item {a} twice")
        return (a, b)[: len(rows)]


def _checked_name(name: Hashable) -> Hashable:
    if label_list([name]) == [None]:
        raise ValueError(f"a group needs a name, not {name!r}; skip() passes an item over")
    return name
