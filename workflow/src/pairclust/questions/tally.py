"""Answers that may be wrong, and the classes that they put the items in for now."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy import sparse, special
from scipy.cluster.hierarchy import DisjointSet
from scipy.sparse.csgraph import connected_components, dijkstra

from pairclust.constraints.blocks import Blocks
from pairclust.constraints.pairs import membership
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
        self._names = rules.firsts[rules.labels]
        self._ends = self._names[np.r_[rules.firsts[rules.cannot], votes.pairs]]
        self._signs = np.r_[-np.ones(len(rules.cannot)), np.where(votes.same, 1.0, -1.0)]
        self._confidence = np.r_[np.ones(len(rules.cannot)), votes.confidence]
        self._error_rate = error_rate
        self.classes = np.full(len(self._names), UNPLACED)
        """Each item's class, numbered from 0 without gaps."""
        self.n_classes = 0
        self._weigh()
        self._clumps = _agglomerated(self._weights)[self._names]
        self._find_classes()
        self._weigh()

    def add(self, a: int, b: int, same: bool) -> None:
        self._ends = np.r_[self._ends, self._names[None, [a, b]]]
        self._signs = np.append(self._signs, 1.0 if same else -1.0)
        self._confidence = np.append(self._confidence, np.nan)
        self._weigh()

    @property
    def error_rate(self) -> float:
        """As given, or the share of the votes among placed items that their classes break."""
        if not isinstance(self._error_rate, str):
            return self._error_rate
        first, second = self.classes[self._ends].T
        counted = np.isnan(self._confidence) & (first != UNPLACED) & (second != UNPLACED)
        broken = ((first == second) != (self._signs > 0))[counted]
        expected = _USUAL_RATE * _USUAL_RATE_ANSWERS
        return float(
            np.clip((broken.sum() + expected) / (len(broken) + _USUAL_RATE_ANSWERS), *_RATES)
        )

    @property
    def n_placed(self) -> int:
        """How many items have both a class and votes. One whose pairs were all skipped has none."""
        return int((np.isin(self._names, self._ends) & (self.classes != UNPLACED)).sum())

    def clump(self, item: int) -> IntArray:
        """``item`` and the items that the first pairs joined to it, if they are in its class."""
        alike = (self._clumps == self._clumps[item]) & (self.classes == self.classes[item])
        return np.flatnonzero(alike)

    def votes(self, items: IntArray) -> FloatArray:
        """The sum of the votes between ``items`` and the other members of each class."""
        rows = self._weights[items]
        classes = self.classes[rows.indices]
        counted = (classes != UNPLACED) & ~np.isin(rows.indices, items)
        return np.bincount(classes[counted], rows.data[counted], self.n_classes).astype(float)

    def support(self, items: IntArray) -> FloatArray:
        """The sum of each item's votes with the others."""
        rows = self._weights[self._names[items]]
        rows.data *= np.isin(rows.indices, items)
        return rows.sum(axis=1)

    def move(self, items: IntArray, target: int) -> None:
        """Put ``items`` in a class; ``n_classes`` founds one. A class that they empty is gone."""
        self.classes[items] = target
        placed = self.classes != UNPLACED
        used = np.bincount(self.classes[placed]) > 0
        self.classes[placed] = (np.cumsum(used) - 1)[self.classes[placed]]
        self.n_classes = int(used.sum())

    def branches(self) -> Iterator[list[int]]:
        """Each placed item that has votes, with all that hang on it, which one mistake misplaces.

        The "same" votes within a class make a tree, rooted at the member with the most ties.
        Branches of the root that are tied to each other also come as one.
        """
        voters = np.unique(self._ends)
        voters = voters[self.classes[voters] != UNPLACED]
        ties = self._weights[voters][:, voters].tocoo()
        classes = self.classes[voters]
        ties.data *= (ties.data > 0) & (classes[ties.row] == classes[ties.col])
        ties.eliminate_zeros()
        order = np.argsort(-ties.sum(axis=1) - np.bincount(self._names)[voters], kind="stable")
        roots = order[np.unique(connected_components(ties)[1][order], return_index=True)[1]]
        depths, parents, _ = dijkstra(
            ties.tocsr(), indices=roots, unweighted=True, min_only=True, return_predecessors=True
        )
        below: defaultdict[int, list[int]] = defaultdict(list)
        for place in np.argsort(-depths, kind="stable").tolist():
            branch = [voters.item(place), *below.pop(place, ())]
            below[parents.item(place)] += branch
            yield branch
        boughs = np.flatnonzero(depths > 0)
        parts = connected_components(ties.tocsr()[boughs][:, boughs])[1]
        for part in np.flatnonzero(np.bincount(parts[depths[boughs] == 1]) > 1):
            yield voters[boughs[parts == part]].tolist()

    def with_rules(self, names: list[int]) -> IntArray:
        """These items of ``branches``, and all that rules join to them."""
        return np.flatnonzero(np.isin(self._names, names))

    def _weigh(self) -> None:
        right = np.nan_to_num(self._confidence, nan=1 - self.error_rate)
        weights = self._signs * np.minimum(special.logit(right), _RULE)
        weights[self._ends[:, 0] == self._ends[:, 1]] = 0  # A rule has settled that pair.
        half = sparse.csr_array((weights, self._ends.T), shape=(len(self._names),) * 2)
        self._weights = half + half.T

    def _find_classes(self) -> None:
        """Start from the largest clumps that the votes set apart from each other."""
        voted = np.unique(self._clumps[self._ends])
        spread = membership(self._clumps, len(self._clumps))
        between = (spread.T @ self._weights @ spread).tocsr()
        classes_against = np.zeros(len(self._clumps), dtype=np.int64)
        for clump in voted[np.argsort(-np.bincount(self._clumps)[voted], kind="stable")].tolist():
            if classes_against[clump] == self.n_classes:
                self.move(np.flatnonzero(self._clumps == clump), self.n_classes)
                row = between[[clump]]
                classes_against[row.indices[row.data < 0]] += 1


def _agglomerated(weights: sparse.csr_array) -> IntArray:
    """Join along the "same" votes, strongest first, unless the votes in all are against it."""
    votes = weights.tocoo()
    net: defaultdict[int, dict[int, float]] = defaultdict(dict)
    edges = sorted(zip((-votes.data).tolist(), votes.row.tolist(), votes.col.tolist(), strict=True))
    for against, a, b in edges:
        net[a][b] = -against
    clumps = DisjointSet(net)
    for against, a, b in edges:
        if against < 0 and net[first := clumps[a]].get(second := clumps[b], 0) > 0:
            clumps.merge(a, b)
            kept, gone = (first, second) if clumps[a] == first else (second, first)
            for other, weight in net.pop(gone).items():
                del net[other][gone]
                if other != kept:
                    net[kept][other] = net[other][kept] = net[kept].get(other, 0) + weight
    labels = np.arange(weights.shape[0])
    labels[list(clumps)] = [clumps[item] for item in clumps]
    return labels
