"""The search for a colouring of a graph in which no vertex is easy."""

import numpy as np
from scipy import sparse

from pairclust.constraints.errors import InconsistentConstraints, Link
from pairclust.constraints.pairs import matrix_pairs
from pairclust.core.jit import compiled
from pairclust.core.types import IntArray

_FOUND, _IMPOSSIBLE, _UNDECIDED = range(3)
_EFFORTS = (10**7, 3 * 10**9)
"""Roughly the vertices that a search may look at: first briefly, then for some seconds."""


def search(graph: sparse.csr_array, wishes: IntArray, names: IntArray) -> IntArray:
    starts, ends = graph.indptr.astype(np.int64), graph.indices.astype(np.int64)
    count, n_colours = wishes.shape
    for effort in _EFFORTS:
        outcome, colours = _backtrack(starts, ends, wishes, 2 * count + effort // count)
        if outcome == _IMPOSSIBLE:
            chain: list[Link] = [(a, b, "cannot") for a, b in names[matrix_pairs(graph)].tolist()]
            reason = f"the cannot-links need more clusters than {n_colours}"
            raise InconsistentConstraints(reason, chain)
        if outcome == _UNDECIDED:
            colours = wishes[:, 0].copy()
            rng = np.random.default_rng(effort)
            outcome = _tabu(starts, ends, colours, n_colours, effort // count, rng)
        if outcome == _FOUND:
            return colours
    raise ValueError(
        f"the search found no way to keep every cannot-link with {n_colours} clusters, "
        "nor a proof that there is none; ask for more clusters"
    )


@compiled
def _backtrack(
    starts: IntArray, ends: IntArray, wishes: IntArray, steps: int
) -> tuple[int, IntArray]:
    """Exact search that takes the vertex with the fewest free colours first (DSATUR)."""
    count, n_colours = wishes.shape
    colours = np.full(count, -1)
    blocked = np.zeros((count, n_colours), np.int32)
    urgency = starts[1:] - starts[:-1]  # The degree, plus ``count`` for each blocked colour.
    uses = np.zeros(n_colours, np.int64)
    stack, rank = np.zeros(count, np.int64), np.zeros(count + 1, np.int64)
    tried_unused = np.zeros(count + 1, np.bool_)  # Unused colours are alike, so one is enough.
    depth = 0
    for _ in range(steps):
        if rank[depth] == 0:
            stack[depth] = np.argmax(np.where(colours < 0, urgency, -1))
            tried_unused[depth] = False
        vertex = stack[depth]
        old, new = colours[vertex], -1
        if old >= 0:
            uses[old] -= 1
            for other in ends[starts[vertex] : starts[vertex + 1]]:
                blocked[other, old] -= 1
                urgency[other] -= count * (blocked[other, old] == 0)
        while new < 0 and rank[depth] < n_colours:
            wish = wishes[vertex, rank[depth]]
            rank[depth] += 1
            if blocked[vertex, wish] == 0 and (uses[wish] > 0 or not tried_unused[depth]):
                new = wish
        colours[vertex] = new
        if new < 0:
            if depth == 0:
                return _IMPOSSIBLE, colours
            depth -= 1
            continue
        tried_unused[depth] |= uses[new] == 0
        uses[new] += 1
        for other in ends[starts[vertex] : starts[vertex + 1]]:
            urgency[other] += count * (blocked[other, new] == 0)
            blocked[other, new] += 1
        depth += 1
        if depth == count:
            return _FOUND, colours
        rank[depth] = 0
    return _UNDECIDED, colours


@compiled
def _tabu(
    starts: IntArray,
    ends: IntArray,
    colours: IntArray,
    n_colours: int,
    steps: int,
    rng: np.random.Generator,
) -> int:
    """Repair ``colours`` in place by the best move that does not undo a recent one."""
    count = len(colours)
    clashes = np.zeros((count, n_colours), np.int64)
    barred_until = np.zeros((count, n_colours), np.int64)
    for vertex in range(count):
        for other in ends[starts[vertex] : starts[vertex + 1]]:
            clashes[vertex, colours[other]] += 1
    for step in range(steps):
        clashing, best_change, ties, moved, new = 0, count, 0, -1, -1
        for vertex in range(count):
            now = clashes[vertex, colours[vertex]]
            if now == 0:
                continue
            clashing += 1
            for colour in range(n_colours):
                change = clashes[vertex, colour] - now
                allowed = colour != colours[vertex] and barred_until[vertex, colour] <= step
                if allowed and change <= best_change:
                    ties = ties + 1 if change == best_change else 1
                    if rng.random() * ties < 1:
                        best_change, moved, new = change, vertex, colour
        if clashing == 0:
            return _FOUND
        if moved >= 0:
            old, colours[moved] = colours[moved], new
            barred_until[moved, old] = step + 2 + int(10 * rng.random() + 0.6 * clashing)
            for other in ends[starts[moved] : starts[moved + 1]]:
                clashes[other, old] -= 1
                clashes[other, new] += 1
    return _UNDECIDED
