"""Labels that keep the rules and leave no cluster empty."""

import warnings

import numpy as np

from pairclust.constraints.blocks import Blocks
from pairclust.constraints.pairs import membership, pair_matrix
from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.recolouring import recolour


def assign(scores: FloatArray, believed: FloatArray, groups: Blocks) -> IntArray:
    """A cluster for each item. A cannot-link is broken only if the search cannot keep them all."""
    colours = _fewest_clashes(believed.argmax(axis=1), believed, groups)
    if np.equal(*colours[groups.cannot.T]).any():
        try:
            colours = recolour(groups.cannot, believed.max(axis=1, keepdims=True) - believed)
        except ValueError as error:
            reason = getattr(error, "reason", error)
            warnings.warn(f"some cannot-links are broken: {reason}", stacklevel=5)
            # Rules that cannot all hold mislead the beliefs, so the features get a try alone.
            alone = membership(groups.labels, groups.count).T @ scores
            tries = _fewest_clashes(alone.argmax(axis=1), alone, groups), colours
            colours = min(tries, key=lambda tried: np.equal(*tried[groups.cannot.T]).sum())
    return _without_empty(colours, believed)[groups.labels]


def fewest_from(k: int, groups: Blocks) -> int:
    """The first count from ``k`` with which the search keeps every cannot-link."""
    linked, cannot = np.unique(groups.cannot, return_inverse=True)
    while k < len(linked):
        try:
            recolour(cannot.reshape(-1, 2), np.zeros((len(linked), k)))
            break
        except ValueError:
            k += 1
    return k


def _without_empty(colours: IntArray, believed: FloatArray) -> IntArray:
    """Give each empty cluster the group that loses least by moving there."""
    for empty in np.setdiff1d(np.arange(believed.shape[1]), colours):
        movable = np.flatnonzero(np.bincount(colours)[colours] > 1)
        if len(movable):
            losses = believed[movable, colours[movable]] - believed[movable, empty]
            colours[movable[losses.argmin()]] = empty
    return colours


def _fewest_clashes(colours: IntArray, believed: FloatArray, groups: Blocks) -> IntArray:
    """Move one group at a time, the least sure first, while that leaves fewer clashes."""
    graph, moved = pair_matrix(groups.cannot, groups.count), True
    while moved:
        moved = False
        clashing = np.unique(groups.cannot[np.equal(*colours[groups.cannot.T])])
        margins = np.diff(np.sort(believed[clashing], axis=1)[:, -2:]).sum(axis=1)
        for group in clashing[np.argsort(margins, kind="stable")]:
            others = graph.indices[graph.indptr[group] : graph.indptr[group + 1]]
            clashes = np.bincount(colours[others], minlength=believed.shape[1])
            best = np.lexsort((-believed[group], clashes))[0]
            if clashes[best] < clashes[colours[group]]:
                colours[group], moved = best, True
    return colours
