"""From a contradiction back to the given pairs that cause it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import breadth_first_order, connected_components

from pairclust.constraints.errors import Link
from pairclust.constraints.pairs import pair_matrix
from pairclust.core.types import IntArray

Evidence = list[tuple[int, int, int, int]]
"""Given cannot-links as (group, its item, other group, its item)."""


class Inference(NamedTuple):
    """Rule 3 joined the groups of items ``a`` and ``b``, because of these cannot-links."""

    a: int
    b: int
    clique: Evidence
    newcomer: Evidence


def explain(
    n_items: int, must: IntArray, evidence: Evidence, inferences: Sequence[Inference] = ()
) -> list[Link]:
    """The cannot-links of ``evidence``, with all that puts its items in the groups that it names.

    An inference joined two groups that nothing had joined before, so a path between two items of
    a group crosses only inferences that are older than the group, and the search ends.
    """
    inferred = {frozenset((step.a, step.b)): step for step in inferences}
    edges = np.array([(step.a, step.b) for step in inferences], dtype=np.int64).reshape(-1, 2)
    forest = _Forest(n_items, np.r_[must, edges], root=evidence[0][3])
    chain: dict[Link, None] = {}
    waiting = [evidence]
    while waiting:
        anchors: dict[int, int] = {}
        for group, a, other_group, b in waiting.pop():
            for name, item in ((group, a), (other_group, b)):
                for step in forest.new_steps(anchors.setdefault(name, item), item):
                    if inference := inferred.get(frozenset(step)):
                        waiting.append(inference.clique + inference.newcomer)
                    else:
                        chain[*step, "must"] = None
            chain[min(a, b), max(a, b), "cannot"] = None
    return list(chain)


class _Forest:
    """A breadth-first spanning forest that hands out each of its edges at most once."""

    def __init__(self, n_items: int, edges: IntArray, root: int) -> None:
        tree_of = connected_components(pair_matrix(edges, n_items), directed=False)[1]
        roots = np.unique(tree_of, return_index=True)[1]
        roots[tree_of[root]] = root
        crown = np.column_stack((roots, np.full(len(roots), n_items)))
        order, parents = breadth_first_order(pair_matrix(np.r_[edges, crown], n_items + 1), n_items)
        self._rank, self._parents = np.argsort(order).tolist(), parents.tolist()
        self._shortcuts = list(range(n_items + 1))

    def new_steps(self, a: int, b: int) -> list[tuple[int, int]]:
        """The edges on the path from ``a`` to ``b`` that no earlier path has used."""
        rising, falling = [], []
        while (a := self._skip_used(a)) != (b := self._skip_used(b)):
            if self._rank[a] > self._rank[b]:
                rising.append((a, self._parents[a]))
                self._shortcuts[a] = self._parents[a]
            else:
                falling.append((self._parents[b], b))
                self._shortcuts[b] = self._parents[b]
        return rising + falling[::-1]

    def _skip_used(self, item: int) -> int:
        shortcuts = self._shortcuts
        while shortcuts[item] != item:
            shortcuts[item] = shortcuts[shortcuts[item]]
            item = shortcuts[item]
        return item
