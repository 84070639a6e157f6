"""Voiron's three rules, applied to groups of must-linked items until nothing more follows.

1. Must-link and must-link give must-link.
2. Must-link and cannot-link give cannot-link.
3. Among k clusters, k groups that are all cannot-linked take one each, so a group that is
   cannot-linked to all of them but one belongs to that one.
"""

import warnings
from collections.abc import Collection

import numpy as np
from scipy.sparse.csgraph import connected_components

from pairclust.constraints.blocks import Blocks
from pairclust.constraints.chains import Evidence, Inference, explain
from pairclust.constraints.errors import InconsistentConstraints, Link
from pairclust.constraints.groups import WORK_LIMIT, CliqueSearch, GroupGraph, OutOfWork
from pairclust.constraints.pairs import canonical_pairs, no_pairs, pair_matrix
from pairclust.core.settings import check_count

_CONTRADICTION = "must-links join two items that cannot be linked"


def close(given: Blocks, n_clusters: int | None) -> tuple[Blocks, dict[int, int]]:
    """The must-link groups with the cannot-links between them, and the pairs added by rule."""
    if n_clusters is not None:
        closure = Closure(given, n_clusters)
        return closure.graph.blocks(), closure.rule_counts()
    count, group_of = connected_components(pair_matrix(given.must, given.count))
    cannot = group_of[given.cannot]
    inside = given.cannot[cannot[:, 0] == cannot[:, 1]]
    if len(inside):
        a, b = given.firsts[inside[0]].tolist()
        chain = explain(len(given.labels), given.spanning_must_links(), [(0, a, 0, b)])
        raise InconsistentConstraints(_CONTRADICTION, chain)
    groups = Blocks(group_of[given.labels], no_pairs(), canonical_pairs(cannot, count))
    return groups, {
        1: groups.n_pairs("must") - given.n_pairs("must"),
        2: groups.n_pairs("cannot") - given.n_pairs("cannot"),
        3: 0,
    }


class Closure:
    """A closure that takes answers one at a time; rule 3 is on if ``n_clusters`` is given."""

    def __init__(
        self, given: Blocks, n_clusters: int | None = None, work_limit: int = WORK_LIMIT
    ) -> None:
        if n_clusters is not None:
            check_count("n_clusters", n_clusters)
        groups, self._counts = close(given, None)
        self.graph = GroupGraph(groups, given.firsts[given.cannot])
        self.n_items = len(given.labels)
        self._given, self._k, self._work_limit = given, n_clusters or 0, work_limit
        self._n_given_cannot = given.n_pairs("cannot")
        self._must_answers: list[tuple[int, int]] = []
        self._inferences: list[Inference] = []
        self._rank: dict[int, int] = {}
        if self._k == 1:
            self._join_everything()
        else:
            # The best-linked groups go first: their merges shrink the graph for all the rest.
            order = sorted(self.graph.apart, key=lambda group: -len(self.graph.apart[group]))
            self._rank = {group: rank for rank, group in enumerate(order)}
            self._apply_rule_3([(group,) for group in reversed(order)])

    @property
    def complete(self) -> bool:
        """Whether every pair is known."""
        return 2 * self.graph.n_links == self.graph.n_groups * (self.graph.n_groups - 1)

    def rule_counts(self) -> dict[int, int]:
        """The pairs that each rule has added. An answer that was already implied stays a rule's."""
        return self._counts | {2: self.graph.blocks().n_pairs("cannot") - self._n_given_cannot}

    def answer(self, a: int, b: int, same: bool) -> None:
        """Add one pair and all that follows.

        An answer against a known pair raises and changes nothing. One that shows k to be too small
        raises midway, and the closure is of no further use.
        """
        if not (0 <= a < self.n_items and 0 <= b < self.n_items):
            raise ValueError(f"items run from 0 to {self.n_items - 1}, but the pair is ({a}, {b})")
        a, b, graph = int(a), int(b), self.graph
        if known := graph.relation(a, b):
            if (known == 1) != same:
                raise self._contradiction(a, b, same)
        elif same:
            self._must_answers.append((a, b))
            n_pairs, links = graph.join(a, b)
            self._counts[1] += n_pairs - 1
            self._apply_rule_3(links)
        else:
            self._n_given_cannot += 1
            graph.separate(a, b)
            self._apply_rule_3([(graph.labels.item(a), graph.labels.item(b))])

    def _join_everything(self) -> None:
        for a, b in self._given.firsts[self._given.cannot[:1]].tolist():
            raise self._too_few_clusters([(a, b, "cannot")])
        for item in np.unique(self.graph.labels)[1:].tolist():
            self._counts[3] += self.graph.join(0, item)[0]

    def _apply_rule_3(self, waiting: list[tuple[int, ...]]) -> None:
        """Absorb into every k-clique through a waiting group or link; new links wait in turn."""
        if not self._k:
            return
        search = CliqueSearch(self.graph.apart, self._work_limit)
        try:
            while waiting:
                base = waiting.pop()
                if base[0] not in self.graph.apart or base[-1] not in self.graph.apart:
                    continue  # It has merged, and the links that this made are waiting.
                for clique in search.cliques(list(base), self._candidates(base), self._k):
                    if self._absorb(clique, search, waiting):
                        waiting.append(base)  # The graph has changed under the search.
                        break
        except OutOfWork:
            warnings.warn(
                f"rule 3 stopped at its limit of {self._work_limit:,} steps: every pair found is "
                "proved, but more may follow",
                stacklevel=5,
            )

    def _candidates(self, base: tuple[int, ...]) -> Collection[int]:
        apart = self.graph.apart
        if len(base) == 2:
            return apart[base[0]].keys() & apart[base[1]].keys()
        # At the start, a clique is searched for from its last group alone.
        rank = self._rank[base[0]]
        return [other for other in apart[base[0]] if self._rank.get(other, rank) < rank]

    def _absorb(
        self, clique: list[int], search: CliqueSearch, waiting: list[tuple[int, ...]]
    ) -> bool:
        """Merge into ``clique`` all that rule 3 puts there, and say if there was anything."""
        graph, n_groups = self.graph, self.graph.n_groups
        while True:
            extra, newcomers = search.near_members(clique)
            if extra:
                raise self._too_few_clusters(
                    self._explain(graph.clique_evidence([*clique, min(extra)]))
                )
            if not newcomers:
                break
            for step in self._inferences_from(clique, sorted(newcomers)):
                # A newcomer at odds with an earlier one is caught as `extra` in the next round.
                if graph.relation(step.a, step.b) == 0:
                    self._inferences.append(step)
                    n_pairs, links = graph.join(step.a, step.b)
                    self._counts[3] += n_pairs
                    waiting += links
            clique = graph.labels[clique].tolist()
        return graph.n_groups < n_groups

    def _inferences_from(self, clique: list[int], newcomers: list[int]) -> list[Inference]:
        graph, steps = self.graph, []
        shared = graph.clique_evidence(clique)
        for newcomer in newcomers:
            others = [group for group in clique if group in graph.apart[newcomer]]
            (home,) = set(clique).difference(others)
            a, b = graph.apart[home][others[0]], graph.apart[newcomer][others[0]]
            steps.append(Inference(a, b, shared, graph.evidence(newcomer, others)))
        return steps

    def _explain(self, evidence: Evidence, *more_must: tuple[int, int]) -> list[Link]:
        answers = np.array([*self._must_answers, *more_must], dtype=np.int64).reshape(-1, 2)
        must = np.r_[self._given.spanning_must_links(), answers]
        return explain(self.n_items, must, evidence, self._inferences)

    def _contradiction(self, a: int, b: int, same: bool) -> InconsistentConstraints:
        if self._k == 1:
            return self._too_few_clusters([(a, b, "cannot")])
        if same:
            g, h = self.graph.labels[[a, b]].tolist()
            chain = self._explain([(0, self.graph.apart[g][h], 0, self.graph.apart[h][g])], (a, b))
        else:
            chain = self._explain([(0, a, 0, b)])
        if sum(kind == "cannot" for _, _, kind in chain) > 1:
            return self._too_few_clusters(chain)
        return InconsistentConstraints(_CONTRADICTION, chain)

    def _too_few_clusters(self, chain: list[Link]) -> InconsistentConstraints:
        clusters = "1 cluster" if self._k == 1 else f"{self._k} clusters"
        return InconsistentConstraints(f"these pairs need more than {clusters}", chain)
