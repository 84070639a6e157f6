"""Guided questions for someone who makes mistakes."""

from collections import deque
from collections.abc import Sequence
from heapq import nlargest
from itertools import product

import numpy as np
from scipy import special
from sklearn.preprocessing import minmax_scale

from pairclust.constraints.links import Constraints, rules_and_votes
from pairclust.core.threads import serial_libraries
from pairclust.core.types import BoolArray, FloatArray, IntArray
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
_TRUSTS = np.linspace(0.1, 0.9, 9)
_HITS_KEPT = 100
_STRAY_SHARE = 0.1
_MOST_STRAYS = 4
_SHARED_UNIT_COLUMNS = 8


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
        self._hits: deque[float] = deque(maxlen=_HITS_KEPT)
        """For each item lately placed: its class's share of the guess, against an even share."""
        super().__init__([_comparable(view) for view in views], links, n_clusters)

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
        placed, n = self.tally.n_placed, self.closure.n_items
        return max(super().share_known, placed * (placed - 1) / max(n * (n - 1), 1))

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
                    item = self._waiting[0]
                    if self.tally.classes[item] == UNPLACED and (
                        pair := self._settle(self.tally.clump(item))
                    ):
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
        due = [
            (urgency, branch)
            for branch in self.tally.branches()
            if (urgency := len(branch) * (now - self._reviewed.get(_key(branch), -1))) > least
            and not all(self._skips[item] for item in branch)
        ]
        for _, branch in nlargest(_REVIEWED_AT_ONCE, due):
            self._reviewed[_key(branch)] = now
            self._doubts.append(self.tally.with_rules(branch))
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
        shares = self._shares(items, others, present)
        votes = np.append(tally.votes(items), 0)
        scores = np.log(self._priors(shares, present, stake)) + votes
        if stake > 1 and not present.all() and tally.error_rate:
            # A wrong "different" sends an item to its class's twin, so twins collect such votes.
            strays = np.minimum(_STRAY_SHARE * (sizes + len(items)), _MOST_STRAYS)
            scores[:new] += shares * strays * special.logit(1 - tally.error_rate)
        chances = special.softmax(scores)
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
            if was == UNPLACED and best != new:
                self._hits.append(shares[best] * new)
            tally.move(items, best)
            self._learnt &= best != new and present.all()
        return None

    def _shares(self, items: IntArray, others: IntArray, present: BoolArray) -> FloatArray:
        if not present.any():
            return np.zeros(len(present))
        if not self._learnt:
            self._guesses.learn(self.tally.classes, self.tally.n_classes)
            self._learnt = True
        return self._guesses.shares(items, others, present)

    def _priors(self, shares: FloatArray, present: BoolArray, stake: int) -> FloatArray:
        """Each class's chance, and a new one's: the guess, as far as it has lately proved right."""
        fit = np.log(1 - _TRUSTS + np.outer(self._hits, _TRUSTS)).sum(axis=0)
        trust = special.softmax(fit) @ _TRUSTS
        even = (1 - trust) / (present.sum() + 1)
        full = present.sum() >= (self._k or np.inf)
        guessed = np.where(present, trust * shares + even / stake, np.finfo(float).tiny)
        return np.append(guessed, even * (_ONE_CLASS_TOO_MANY if full else stake))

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


def _key(branch: list[int]) -> tuple[int, int]:
    return branch[0], len(branch)


def _comparable(view: FloatArray) -> FloatArray:
    """Columns on one scale if a few of them would decide the distances, as mixed units do."""
    variances = view.var(axis=0)
    if variances.sum() ** 2 >= _SHARED_UNIT_COLUMNS * (variances**2).sum():
        return view
    return minmax_scale(view)
