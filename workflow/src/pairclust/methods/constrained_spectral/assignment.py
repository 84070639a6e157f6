"""Labels that keep the links: belief propagation over the cannot-links, then repair."""

import warnings

import numpy as np
from numba import njit

from pairclust.constraints.blocks import Blocks
from pairclust.constraints.pairs import membership, pair_matrix
from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.recolouring import recolour

_SWEEPS = 4
_FINAL_SWEEPS = 30


def beliefs(scores: FloatArray, groups: Blocks, sweeps: int = _SWEEPS) -> FloatArray:
    """Each group's log chance of each cluster, given its items' scores and the cannot-links."""
    totals = membership(groups.labels, groups.count).T @ scores
    _propagate(totals, np.ascontiguousarray(groups.cannot, dtype=np.int64), sweeps)
    return totals


def assign(scores: FloatArray, groups: Blocks) -> IntArray:
    """A cluster for each item. A cannot-link is broken only if the search cannot keep them all."""
    believed = beliefs(scores, groups, _FINAL_SWEEPS)
    colours = believed.argmax(axis=1)
    if (colours[groups.cannot[:, 0]] == colours[groups.cannot[:, 1]]).any():
        try:
            colours = recolour(groups.cannot, -believed)
        except ValueError as error:
            reason = getattr(error, "reason", error)
            warnings.warn(f"some cannot-links are broken: {reason}", stacklevel=5)
            colours = _fewest_clashes(colours, believed, groups)
    return _without_empty(colours, believed)[groups.labels]


def _without_empty(colours: IntArray, believed: FloatArray) -> IntArray:
    """Give each empty cluster the group that loses least by moving there."""
    for empty in np.setdiff1d(np.arange(believed.shape[1]), colours):
        movable = np.flatnonzero(np.bincount(colours)[colours] > 1)
        if len(movable):
            losses = believed[movable, colours[movable]] - believed[movable, empty]
            colours[movable[losses.argmin()]] = empty
    return colours


def _fewest_clashes(colours: IntArray, believed: FloatArray, groups: Blocks) -> IntArray:
    """Move one group at a time while that leaves fewer clashes."""
    graph, moved = pair_matrix(groups.cannot, groups.count), True
    while moved:
        moved = False
        for group in np.unique(groups.cannot[np.equal(*colours[groups.cannot.T])]):
            others = graph.indices[graph.indptr[group] : graph.indptr[group + 1]]
            clashes = np.bincount(colours[others], minlength=believed.shape[1])
            best = np.lexsort((-believed[group], clashes))[0]
            if clashes[best] < clashes[colours[group]]:
                colours[group], moved = best, True
    return colours


@njit(cache=True, nogil=True)
def _propagate(totals: FloatArray, cannot: IntArray, sweeps: int) -> None:
    """Sum-product, in place: a group tells its opposite the log chance that a cluster is free."""
    k = totals.shape[1]
    messages, chances = np.zeros((len(cannot), 2, k)), np.empty(k)
    for _ in range(sweeps):
        for edge in range(len(cannot)):
            for side in range(2):
                sender, receiver = cannot[edge, side], cannot[edge, 1 - side]
                top, rest = 0, 1e-100
                for c in range(k):
                    chances[c] = totals[sender, c] - messages[edge, 1 - side, c]
                    if chances[c] > chances[top]:
                        top = c
                highest = chances[top]
                for c in range(k):
                    chances[c] = np.exp(chances[c] - highest)
                    rest += chances[c] * (c != top)
                for c in range(k):
                    free = (rest if c == top else 1 + rest - chances[c]) / (1 + rest)
                    message = np.log(free) if free < 0.99 else free - 1
                    totals[receiver, c] += message - messages[edge, side, c]
                    messages[edge, side, c] = message
