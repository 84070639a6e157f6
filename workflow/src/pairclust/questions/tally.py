"""Answers that may be wrong, and the classes that they put the items in for now."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy import sparse, special
from scipy.cluster.hierarchy import DisjointSet
from scipy.sparse.csgraph import connected_components, dijkstra

from pairclust.constraints.blocks import Blocks
from pairclust.constraints.votes import Votes
from pairclust.core.types import FloatArray, IntArray
from pairclust.questions.guesses import UNPLACED

_RULE = 1000.0
"""The log-odds of a pair that cannot be wrong."""
_USUAL_RATE = 0.05
_USUAL_RATE_ANSWERS = 40
_RATES = (0.02, 0.4)
"""An estimate near 0 would end the checks, and so could never be found too low."""


class Tally:
    """Each pair is a vote that weighs its log-odds, above 0 for "same" and below for "different".

    The items that rules join count as one, which is named by the first of them.
    """

    def __init__(self, rules: Blocks, votes: Votes, error_rate: float | str) -> None:
        self.names = rules.firsts[rules.labels]
        self._ends = self.names[np.r_[rules.firsts[rules.cannot], votes.pairs]]
        self._same = np.r_[np.zeros(len(rules.cannot), dtype=bool), votes.same]
        self._confidence = np.r_[np.ones(len(rules.cannot)), votes.confidence]
        self._estimating = isinstance(error_rate, str)
        self.error_rate = _USUAL_RATE if self._estimating else float(error_rate)
        self.classes = np.full(len(self.names), UNPLACED)
        """Each item's class, numbered from 0 without gaps."""
        self.n_classes = 0
        self._weigh()
        self._find_classes()
        self._weigh()

    def add(self, a: int, b: int, same: bool) -> None:
        self._ends = np.r_[self._ends, self.names[None, [a, b]]]
        self._same = np.append(self._same, same)
        self._confidence = np.append(self._confidence, np.nan)
        self._weigh()

    def voters(self) -> IntArray:
        """The placed names that have votes. An item whose pairs were all skipped has none."""
        return np.unique(self._ends[self.classes[self._ends] != UNPLACED])

    def votes(self, items: IntArray) -> FloatArray:
        """The sum of the votes between ``items`` and the other members of each class."""
        inside = np.isin(self._ends, items)
        rows, far = np.nonzero(inside[:, ::-1] & ~inside)
        classes = self.classes[self._ends[rows, far]] - UNPLACED
        return np.bincount(classes, self._weights[rows], self.n_classes + 1)[1:].astype(float)

    def support(self, items: IntArray) -> FloatArray:
        """The sum of each item's votes with the others."""
        within = np.isin(self._ends, items).all(axis=1)
        weights = self._weights[within].repeat(2)
        return np.bincount(self._ends[within].ravel(), weights, len(self.names))[self.names[items]]

    def move(self, items: IntArray, target: int) -> None:
        """Put ``items`` in a class; ``n_classes`` founds one. A class that they empty is gone."""
        self.classes[items] = target
        placed = self.classes != UNPLACED
        used, self.classes[placed] = np.unique(self.classes[placed], return_inverse=True)
        self.n_classes = len(used)

    def branches(self) -> Iterator[list[int]]:
        """Each voter with all that hang on it, which one mistake misplaces together.

        The "same" votes within a class make a tree, rooted at the member with the most ties.
        """
        voters, (first, second) = self.voters(), self.classes[self._ends].T
        kept = self._same & (first == second) & (first != UNPLACED)
        ends = np.searchsorted(voters, self._ends[kept]).T
        ties = sparse.csr_array((self._weights[kept], ends), shape=(len(voters),) * 2)
        ties += ties.T
        order = np.argsort(-ties.sum(axis=1) - np.bincount(self.names)[voters], kind="stable")
        roots = order[np.unique(connected_components(ties)[1][order], return_index=True)[1]]
        depths, parents, _ = dijkstra(
            ties, indices=roots, unweighted=True, min_only=True, return_predecessors=True
        )
        below: defaultdict[int, list[int]] = defaultdict(list)
        for place in np.argsort(-depths, kind="stable").tolist():
            branch = [voters.item(place), *below.pop(place, ())]
            below[parents.item(place)] += branch
            yield branch

    def _weigh(self) -> None:
        """An estimated rate is the share of the votes among placed items that the classes break."""
        if self._estimating:
            first, second = self.classes[self._ends].T
            counted = np.isnan(self._confidence) & (first != UNPLACED) & (second != UNPLACED)
            broken = ((first == second) != self._same)[counted].sum()
            broken += _USUAL_RATE * _USUAL_RATE_ANSWERS
            self.error_rate = np.clip(broken / (counted.sum() + _USUAL_RATE_ANSWERS), *_RATES)
        odds = special.logit(np.nan_to_num(self._confidence, nan=1 - self.error_rate))
        self._weights = np.where(self._same, 1, -1) * np.minimum(odds, _RULE)
        self._weights[self._ends[:, 0] == self._ends[:, 1]] = 0  # A rule has settled that pair.

    def _find_classes(self) -> None:
        """Join along the "same" votes, strongest first, unless the votes in all are against it.

        The classes are the largest of these ``clumps`` that the votes set apart from each other.
        """
        net: defaultdict[int, dict[int, float]] = defaultdict(dict)
        for (a, b), weight in zip(self._ends.tolist(), self._weights.tolist(), strict=True):
            if a != b:
                net[a][b] = net[b][a] = net[a].get(b, 0) + weight
        clumps = DisjointSet(self.names.tolist())
        for a, b in self._ends[np.argsort(-self._weights)[: (self._weights > 0).sum()]].tolist():
            if net[first := clumps[a]].get(second := clumps[b], 0) > 0:
                clumps.merge(a, b)
                kept, gone = (first, second) if clumps[a] == first else (second, first)
                for other, weight in net.pop(gone).items():
                    del net[other][gone]
                    if other != kept:
                        net[kept][other] = net[other][kept] = net[kept].get(other, 0) + weight
        self.clumps = np.array([clumps[name] for name in self.names.tolist()])
        sizes, founders = np.bincount(self.clumps), list[int]()
        for clump in sorted(net, key=lambda clump: (-sizes[clump], clump)):
            if all(net[clump].get(founder, 0) < 0 for founder in founders):
                self.classes[self.clumps == clump] = len(founders)
                founders.append(clump)
        self.n_classes = len(founders)
