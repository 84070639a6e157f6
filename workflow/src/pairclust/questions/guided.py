"""Questions chosen from the features and the answers so far."""

from collections import Counter, deque
from collections.abc import Sequence
from itertools import product

import numpy as np

from pairclust.constraints.closure import Closure
from pairclust.constraints.links import Constraints, known_blocks
from pairclust.core.threads import serial_libraries
from pairclust.core.types import FloatArray, IntArray
from pairclust.questions.guesses import UNPLACED, Guesses
from pairclust.questions.random_pairs import Pair

_ITEMS_A_PICK = 10
"""The guesses are renewed each time that the placed items have grown by one in this many."""
_PARTNERS_COMPARED = 500
_SKIPS_TO_DOUBT_A_CLASS = 2


class GuidedQuestions:
    """Take the item whose class is most in doubt, and compare it with its likeliest class first.

    The classes are groups that are all cannot-linked to each other; an item that differs from each
    of them founds a new one. With ``n_clusters``, rule 3 saves the last question about an item.
    """

    def __init__(
        self, views: Sequence[FloatArray], links: Constraints, n_clusters: int | None = None
    ) -> None:
        self._k = n_clusters
        with serial_libraries():
            self._guesses = Guesses(views)
        self.restart(links)

    def restart(self, links: Constraints) -> None:
        """Forget the answers and skips, and go on from ``links``."""
        self.closure = Closure(known_blocks(links).as_joined(), self._k)
        self._graph = self.closure.graph
        self._guesses.forget()
        self._founders: list[int] = []
        self._waiting: deque[int] = deque()
        self._postponed: deque[int] = deque()
        self._stuck: list[int] = []
        self._fresh = np.ones(links.n_items, dtype=bool)
        self._skipped: set[frozenset[int]] = set()
        self._skips: Counter[int] = Counter()
        self._learnt = False
        self._find_classes()

    @property
    def share_known(self) -> float:
        """The share of all pairs that the answers settle."""
        if self.closure.complete:
            return 1.0
        known, n = self._graph.blocks(), self.closure.n_items
        return (known.n_pairs("must") + known.n_pairs("cannot")) / (n * (n - 1) / 2)

    def begin_with(self, item: int) -> None:
        """Take this item first, whatever the doubt about the others."""
        self._waiting.append(item)
        self._fresh[item] = False

    def next_pair(self) -> Pair | None:
        """The pair to ask about, or None if every unknown pair has been skipped."""
        while not self.closure.complete:
            if not self._waiting and not self._pick_items():
                return self._any_open_pair()
            item = self._waiting[0]
            relations = [self._graph.relation(item, founder) for founder in self._founders]
            if 0 in relations:
                if pair := self._question_about(item, relations):
                    return pair
                self._stuck.append(item)
            elif 1 not in relations:
                self._founders.append(item)
                self._learnt = False
            self._waiting.popleft()
        return None

    def answer(self, a: int, b: int, same: bool) -> None:
        """Record an answer about any pair; ``InconsistentConstraints`` if it cannot be true."""
        self.closure.answer(a, b, same)

    def skip(self, a: int, b: int) -> None:
        """Never offer this pair again, and leave the item in question until the others are done."""
        self._skipped.add(frozenset((a, b)))
        self._skips.update((a, b))
        if self._waiting and self._graph.labels[self._waiting[0]] in self._graph.labels[[a, b]]:
            self._postponed.append(self._waiting.popleft())
        for item in (a, b):
            if self._skips[item] == _SKIPS_TO_DOUBT_A_CLASS:
                self._leave_for_later(item)

    def _leave_for_later(self, item: int) -> None:
        """An unclear item that is a class by itself would block all others."""
        if item in self._founders and len(self._graph.members(self._graph.labels.item(item))) == 1:
            self._founders.remove(item)
            self._postponed.append(item)
            self._learnt = False

    def _find_classes(self) -> None:
        """Start from the largest groups that the given links set apart from each other."""
        graph = self._graph
        for group in sorted(graph.apart, key=lambda g: (-len(graph.members(g)), g)):
            if all(founder in graph.apart[group] for founder in self._founders):
                self._founders.append(group)

    def _classes(self) -> IntArray:
        of_group = np.full(self.closure.n_items, UNPLACED)
        of_group[self._graph.labels[self._founders]] = np.arange(len(self._founders))
        return of_group[self._graph.labels]

    def _pick_items(self) -> bool:
        classes = self._classes()
        unplaced = classes == UNPLACED
        if (allowed := unplaced & self._fresh).any():
            count = 1 + int((~unplaced).sum()) // _ITEMS_A_PICK
            self._waiting += self._guesses.most_telling(classes, allowed, count)
            self._fresh[list(self._waiting)] = False
            self._learnt = False
        elif self._postponed:
            self._waiting.append(self._postponed.popleft())
        return bool(self._waiting)

    def _question_about(self, item: int, relations: list[int]) -> Pair | None:
        if not self._learnt:
            with serial_libraries():
                self._guesses.learn(self._classes(), len(self._founders))
            self._learnt = True
        groups = self._graph.labels[self._founders]
        for index in self._guesses.likeliest_first(item, self._graph.labels, groups).tolist():
            if relations[index] == 0:
                partner = self._partner(item, groups.item(index))
                if partner is not None:
                    return item, partner
        return None

    def _partner(self, item: int, group: int) -> int | None:
        """The member that is easiest to compare with ``item``: seldom skipped, and most alike."""
        members = self._graph.members(group)
        members = members[:: 1 + len(members) // _PARTNERS_COMPARED]
        if self._skipped:
            members = [other for other in members if frozenset((item, other)) not in self._skipped]
            fewest = min((self._skips[other] for other in members), default=0)
            members = [other for other in members if self._skips[other] == fewest]
        if not members:
            return None
        gaps = self._guesses.points[members] - self._guesses.points[item]
        return members[np.einsum("ij,ij->i", gaps, gaps).argmin()]

    def _any_open_pair(self) -> Pair | None:
        """What skips have left over: pairs of an item that no class could take."""
        graph = self._graph
        groups = np.unique(graph.labels).tolist()
        for first, second in product(np.unique(graph.labels[self._stuck]).tolist(), groups):
            if graph.relation(first, second) == 0:
                for pair in product(graph.members(first), graph.members(second)):
                    if frozenset(pair) not in self._skipped:
                        return pair
        return None
