"""Must-link groups and the cannot-links between them, and the search for cliques among those."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import chain, combinations

import numpy as np

from pairclust.constraints.blocks import Blocks
from pairclust.constraints.chains import Evidence
from pairclust.constraints.pairs import canonical_pairs, no_pairs
from pairclust.core.types import IntArray

WORK_LIMIT = 50_000_000
"""Comparisons between groups that one closure, or one further answer, may spend on rule 3."""


class GroupGraph:
    """A group is named by one of its items, and keeps that name until it joins a heavier group."""

    def __init__(self, groups: Blocks, cannot: IntArray) -> None:
        """``cannot`` holds given pairs of items, at least one for each link between ``groups``."""
        self.labels = groups.firsts[groups.labels]
        self.n_groups = groups.count
        self.n_links = 0
        self.apart: defaultdict[int, dict[int, int]] = defaultdict(dict)
        """``apart[g][h]`` and ``apart[h][g]`` are the items of a given cannot-link of g and h."""
        self._members: dict[int, list[int]] = {}
        for item in np.flatnonzero(groups.sizes[groups.labels] > 1).tolist():
            self._members.setdefault(self.labels.item(item), []).append(item)
        for a, b in cannot.tolist():
            self.separate(a, b)

    def members(self, group: int) -> list[int]:
        return self._members.get(group) or [group]

    def relation(self, a: int, b: int) -> int:
        first, second = self.labels.item(a), self.labels.item(b)
        return 1 if first == second else -(second in self.apart.get(first, ()))

    def separate(self, a: int, b: int) -> None:
        """Record a cannot-link between items of different groups."""
        first, second = self.labels.item(a), self.labels.item(b)
        if second not in self.apart[first]:
            self.apart[first][second], self.apart[second][first] = a, b
            self.n_links += 1

    def join(self, a: int, b: int) -> tuple[int, list[tuple[int, ...]]]:
        """Merge the groups of an unknown pair. Returns the pairs joined and the links made."""
        gone, kept = sorted((self.labels.item(a), self.labels.item(b)), key=self._weight)
        moved, stayed = self._members.pop(gone, [gone]), self._members.setdefault(kept, [kept])
        n_pairs = len(moved) * len(stayed)
        stayed += moved
        self.labels[moved] = kept
        self.n_groups -= 1
        made: list[tuple[int, ...]] = []
        for other, item in self.apart.pop(gone, {}).items():
            partner = self.apart[other].pop(gone)
            if kept in self.apart[other]:
                self.n_links -= 1
            else:
                self.apart[kept][other], self.apart[other][kept] = item, partner
                made.append((kept, other))
        return n_pairs, made

    def evidence(self, group: int, others: list[int]) -> Evidence:
        """The given cannot-links that set ``group`` apart from each of ``others``."""
        return [(group, self.apart[group][h], h, self.apart[h][group]) for h in others]

    def clique_evidence(self, clique: list[int]) -> Evidence:
        return [(g, self.apart[g][h], h, self.apart[h][g]) for g, h in combinations(clique, 2)]

    def blocks(self) -> Blocks:
        """The groups, numbered in order of their first items."""
        names, firsts = np.unique(self.labels, return_index=True)
        number = np.zeros(len(self.labels), dtype=np.int64)
        number[names[np.argsort(firsts)]] = np.arange(len(names))
        degrees = np.fromiter(map(len, self.apart.values()), np.int64)
        starts = np.repeat(np.fromiter(self.apart, np.int64), degrees)
        ends = np.fromiter(chain.from_iterable(self.apart.values()), np.int64)
        links = number[np.column_stack((starts, ends))[starts < ends]]
        return Blocks(number[self.labels], no_pairs(), canonical_pairs(links, len(names)))

    def _weight(self, group: int) -> int:
        return len(self.members(group)) + len(self.apart.get(group, ()))


class OutOfWork(Exception):
    """The search has used its allowance."""


class CliqueSearch:
    """Branch and bound: a set that greedy colouring covers with c colours has no clique above c."""

    def __init__(self, neighbours: Mapping[int, dict[int, int]], work_limit: int) -> None:
        self._neighbours = neighbours
        self._work_left = work_limit

    def cliques(self, base: list[int], candidates: Collection[int], k: int) -> Iterator[list[int]]:
        """Each way to complete ``base`` to ``k`` vertices from its common neighbours."""
        stack = [iter([(base, candidates)])]
        while stack:
            branch = next(stack[-1], None)
            if branch is None:
                stack.pop()
                continue
            chosen, left = branch
            if len(chosen) == k:
                yield chosen
            elif len(chosen) + len(left) >= k:
                colours = self._colour(left)
                if len(colours) == len(left) == k - len(chosen):  # They form one clique.
                    yield [*chosen, *left]
                else:
                    stack.append(self._branches(chosen, colours, k - len(chosen)))

    def near_members(self, clique: list[int]) -> tuple[set[int], set[int]]:
        """The other vertices that are adjacent to all of ``clique``, and to all but one."""
        first, second, *rest = sorted((self._neighbours[g].keys() for g in clique), key=len)
        to_all, to_all_but_one = first & second, first ^ second
        self._spend(len(first) + len(second))
        for neighbours in rest:
            self._spend(len(to_all) + len(to_all_but_one))
            still = neighbours & to_all
            to_all, to_all_but_one = still, (neighbours & to_all_but_one) | (to_all - still)
        return to_all, to_all_but_one.difference(clique)

    def _branches(
        self, chosen: list[int], colours: list[list[int]], needed: int
    ) -> Iterator[tuple[list[int], Collection[int]]]:
        """A clique of ``needed`` vertices has one beyond the first ``needed - 1`` colours."""
        left = {vertex for colour in colours for vertex in colour}
        for colour in reversed(colours[needed - 1 :]):
            for vertex in colour:
                left.remove(vertex)
                self._spend(min(len(left), len(self._neighbours[vertex])))
                yield [*chosen, vertex], self._neighbours[vertex].keys() & left

    def _colour(self, vertices: Collection[int]) -> list[list[int]]:
        colours: list[list[int]] = []
        for vertex in sorted(vertices, key=lambda v: -len(self._neighbours[v])):
            fits = self._neighbours[vertex].keys().isdisjoint
            colour = next(filter(fits, colours), None)
            if colour is None:
                colours.append([vertex])
            else:
                colour.append(vertex)
        self._spend(len(vertices) * len(colours))
        return colours

    def _spend(self, work: int) -> None:
        self._work_left -= work
        if self._work_left < 0:
            raise OutOfWork
