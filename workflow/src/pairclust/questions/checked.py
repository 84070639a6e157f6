"""Guided questions for someone who makes mistakes."""

from collections import deque
from collections.abc import Sequence
from heapq import nlargest
from itertools import product

import numpy as np
from scipy import special

from pairclust.constraints.links import Constraints, rules_and_votes
from pairclust.core.threads import serial_libraries
from pairclust.core.types import FloatArray, IntArray
from pairclust.questions.guesses import UNPLACED
from pairclust.questions.guided import GuidedQuestions
from pairclust.questions.random_pairs import Pair
from pairclust.questions.tally import Tally

_RISK = 0.15
"""A class is settled once the expected number of items that it misplaces is below this."""
_MOST_AT_STAKE = 10
_REVIEWED_AT_ONCE = 100
_REVIEW_GAP = 0.25
_ONE_CLASS_TOO_MANY = 0.01
_TRUST = 0.7
"""The weight of the features' guess, beside an even share for each class and a new one."""
_STRAY_SHARE = 0.1
_MOST_STRAYS = 4


class CheckedQuestions(GuidedQuestions):
    """Ask about an item, through other pairs each time, until its class is likely enough.

    The features give each class a chance, and each answer multiplies it by that answer's odds.
    Between new items, those already placed are judged again, each with all that hang on it.
    """

    def __init__(
        self,
        views: Sequence[FloatArray],
        links: Constraints,
        n_clusters: int | None,
        error_rate: float | str,
    ) -> None:
        self._error_rate = error_rate
        super().__init__(views, links, n_clusters)

    def restart(self, links: Constraints) -> None:
        rules, votes = rules_and_votes(links, self._error_rate)
        super().restart(rules)
        self.tally = Tally(self._graph.blocks(), votes, self._error_rate)
        self._asked = set(map(frozenset, votes.pairs.tolist()))
        self._doubts: deque[IntArray] = deque()
        self._reviewed: dict[tuple[int, int], int] = {}

    @property
    def share_known(self) -> float:
        """The share of all pairs that lie between placed items."""
        placed, n = np.isin(self.tally.names, self.tally.voters()).sum(), self.closure.n_items
        return max(super().share_known, float(placed * (placed - 1) / max(n * (n - 1), 1)))

    def next_pair(self) -> Pair | None:
        with serial_libraries():
            while not self.closure.complete:
                if not (self._doubts or self._waiting):
                    self._review(_REVIEW_GAP * len(self._asked))
                    if not (self._doubts or self._pick_items() or self._review(0)):
                        break
                if self._doubts:
                    if pair := self._settle(self._doubts[0]):
                        return pair
                    self._doubts.popleft()
                elif self._waiting:
                    item, clumps = self._waiting[0], self.tally.clumps
                    items = (clumps == clumps[item]) & (self.tally.classes == UNPLACED)
                    if items[item] and (pair := self._settle(np.flatnonzero(items))):
                        return pair
                    self._waiting.popleft()
        return None

    def answer(self, a: int, b: int, same: bool) -> None:
        if self._error_rate == 0:
            super().answer(a, b, same)
        self._asked.add(frozenset((a, b)))
        self.tally.add(a, b, same)

    def skip(self, a: int, b: int) -> None:
        super().skip(a, b)
        if self._doubts and np.isin((a, b), self._doubts[0]).any():
            self._doubts.popleft()

    def _leave_for_later(self, item: int) -> None:
        classes = self.tally.classes
        if classes[item] != UNPLACED and (classes == classes[item]).sum() == 1:
            self.tally.move(np.array([item]), UNPLACED)
            self._postponed.append(item)
            self._learnt = False

    def _classes(self) -> IntArray:
        return self.tally.classes

    def _review(self, least: float) -> bool:
        """Line up the branches whose size times the answers since their review is over this."""
        now = len(self._asked)
        due = []
        for branch in self.tally.branches():
            urgency = len(branch) * (now - self._reviewed.get((branch[0], len(branch)), -1))
            if urgency > least and not all(self._skips[item] for item in branch):
                due.append((urgency, branch))
        for _, branch in nlargest(_REVIEWED_AT_ONCE, due):
            self._reviewed[branch[0], len(branch)] = now
            self._doubts.append(np.flatnonzero(np.isin(self.tally.names, branch)))
        return bool(due)

    def _settle(self, items: IntArray) -> Pair | None:
        """A question about the class of ``items``, or None after moving them to the likeliest."""
        tally, new = self.tally, self.tally.n_classes
        was = tally.classes[items[0]]
        if (tally.classes[items] != was).any():
            return None  # They have parted since they were lined up.
        others = tally.classes.copy()
        others[items] = UNPLACED
        sizes = np.bincount(others[others != UNPLACED], minlength=new)
        present = sizes > 0
        stake = min(len(np.unique(self._graph.labels[items])), _MOST_AT_STAKE)
        chances, votes = self._chances(items, others, sizes, stake), tally.votes(items)
        order = [c for c in np.argsort(-chances, kind="stable").tolist() if c == new or present[c]]
        best, classes = order[0], [c for c in order if c != new]
        if best == new:  # To rule out all classes together would take two questions about each.
            doubted = [
                c for c in classes if votes[c] >= 0 or chances[c] * stake > _RISK * chances[new]
            ]
        elif votes[best] <= 0 or (1 - chances[best]) * stake > _RISK:
            doubted = [c for c in classes if c == best or chances[c] * stake > _RISK]
        else:
            doubted = []
        for target in doubted:
            if pair := self._pair(items, np.flatnonzero(others == target)):
                return pair
        if best != was and (best != new or present.all()):
            tally.move(items, best)
            self._learnt &= best != new and bool(present.all())
        return None

    def _chances(
        self, items: IntArray, others: IntArray, sizes: IntArray, stake: int
    ) -> FloatArray:
        """Each class's chance to hold ``items``, and last a new one's. ``sizes`` omit them."""
        present, shares = sizes > 0, np.zeros(len(sizes))
        if present.any():
            if not self._learnt:
                self._guesses.learn(self.tally.classes, len(sizes))
                self._learnt = True
            shares = self._guesses.shares(items, others, present)
        even = (1 - _TRUST) / (present.sum() + 1)
        priors = np.where(present, _TRUST * shares + even / stake, np.finfo(float).tiny)
        scores = np.log(priors) + self.tally.votes(items)
        if stake > 1 and not present.all() and self.tally.error_rate:
            # A wrong "different" sends an item to its class's twin, so twins collect such votes.
            strays = np.minimum(_STRAY_SHARE * (sizes + len(items)), _MOST_STRAYS)
            scores += shares * strays * special.logit(1 - self.tally.error_rate)
        full = present.sum() >= (self._k or np.inf)
        new = even * (_ONE_CLASS_TOO_MANY if full else stake)
        return special.softmax(np.append(scores, np.log(new)))

    def _pair(self, items: IntArray, members: IntArray) -> Pair | None:
        """An open pair of the best supported on each side, so that little hangs on one answer."""
        for a, b in product(self._ranked(items, members[0]), self._ranked(members, items[0])):
            pair = frozenset((a, b))
            if self._graph.relation(a, b):
                return None
            if pair not in self._asked and pair not in self._skipped:
                return a, b
        return None

    def _ranked(self, items: IntArray, other: int) -> list[int]:
        """Seldom skipped items first, then well supported ones, then those most like ``other``."""
        gaps = np.linalg.norm(self._guesses.points[items] - self._guesses.points[other], axis=1)
        order = np.lexsort((gaps, -self.tally.support(items).round(6)))
        return sorted(items[order].tolist(), key=self._skips.__getitem__)
