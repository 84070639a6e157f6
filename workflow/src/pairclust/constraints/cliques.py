"""The search for groups that are all cannot-linked to each other."""

from collections.abc import Collection, Iterator, Mapping

WORK_LIMIT = 50_000_000
"""Comparisons between groups that one closure, or one further answer, may spend on rule 3."""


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
