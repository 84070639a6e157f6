"""Labels that keep the rules and leave no cluster empty."""

import numpy as np

from pairclust.constraints.blocks import Blocks
from pairclust.constraints.pairs import pair_matrix
from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.recolouring import recolour


def assign(believed: FloatArray, groups: Blocks, insist: bool = True) -> IntArray:
    """A cluster for each item. If no way is found to keep every cannot-link, a ``ValueError``
    says why; without ``insist``, as few are broken as single moves can manage.
    """
    colours = _fewest_clashes(believed.argmax(axis=1), believed, groups)
    if insist and np.equal(*colours[groups.cannot.T]).any():
        colours = recolour(groups.cannot, believed.max(axis=1, keepdims=True) - believed)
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
