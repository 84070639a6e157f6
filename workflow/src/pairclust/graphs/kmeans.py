"""k-means whose ties do not depend on rounding.

A spectral embedding of a graph that falls apart is full of exact ties, which scikit-learn's
k-means leaves to the processor's last bits. The starts also run side by side, which is several
times quicker on a few hundred rows. Ties aside, a seed gives scikit-learn's labels.
"""

import numpy as np
from scipy import sparse

from pairclust.core.seeds import draw_seed
from pairclust.core.threads import row_blocks
from pairclust.core.types import FloatArray, IntArray

_TIED = 1e-11
_MAX_ROUNDS = 300
_SETTLED = 1e-4
_BATCH_ENTRIES = 2**18


def kmeans_labels(rows: FloatArray, k: int, rng: np.random.Generator, n_init: int = 20) -> IntArray:
    """The best of ``n_init`` runs. Clusters stay empty only if fewer than ``k`` rows differ."""
    rows = rows - np.median(rows[:: 1 + len(rows) // 1000], axis=0)
    rows = np.ascontiguousarray(rows / (abs(rows).max() or 1.0), dtype=np.float64)
    squares = np.einsum("ij,ij->i", rows, rows)
    trials = 2 + int(np.log(k))
    draws = np.random.RandomState(draw_seed(rng)).random_sample((n_init, 1 + (k - 1) * trials))
    draws = np.pad(draws, ((0, 0), (trials - 1, 0)), mode="edge").reshape(n_init, k, trials)
    best, least = np.zeros(len(rows), dtype=np.int64), np.inf
    for batch in row_blocks(n_init, 1 + _BATCH_ENTRIES // (len(rows) * k)):
        runs, costs = _lloyd(rows, squares, _spread_starts(rows, squares, draws[batch]))
        for labels, cost in zip(runs, costs, strict=True):
            if cost < least * (1 - 100 * _TIED):
                best, least = labels, cost
    return best


def _spread_starts(rows: FloatArray, squares: FloatArray, draws: FloatArray) -> FloatArray:
    """Greedy k-means++ (Arthur and Vassilvitskii 2007): each centre is the best of a few draws."""
    runs, k, trials = draws.shape
    chosen, each = np.empty((runs, k), dtype=np.int64), np.arange(runs)
    left = np.column_stack([-2 * rows, np.ones(len(rows)), (1 - _TIED) * squares])
    right = np.column_stack([rows, (1 - _TIED) * squares, np.ones(len(rows))]).T
    nearest = np.ones((runs, len(rows)))
    for step in range(k):
        totals = nearest.cumsum(axis=1)
        targets = draws[:, step, : trials if step else 1] * totals[:, -1:]
        tried = np.array([total.searchsorted(t) for total, t in zip(totals, targets, strict=True)])
        after = (left[tried.ravel()] @ right).reshape(runs, -1, len(rows))
        np.clip(after, 0, nearest[:, None] if step else np.inf, out=after)
        costs = after.sum(axis=2)
        winner = (costs <= costs.min(axis=1, keepdims=True) * (1 + 100 * _TIED)).argmax(axis=1)
        chosen[:, step], nearest = tried[each, winner], after[each, winner]
    return rows[chosen]


def _lloyd(
    rows: FloatArray, squares: FloatArray, centres: FloatArray
) -> tuple[IntArray, FloatArray]:
    """Each run's labels and its sum of squared distances."""
    (runs, k, width), size = centres.shape, len(rows)
    extended = np.column_stack([rows, np.ones(size)])
    labels, costs = np.empty((runs, size), dtype=np.int64), np.empty(runs)
    active, settled = np.arange(runs), _SETTLED * rows.var(axis=0).mean()
    last_shifts = np.full(runs, np.inf)
    handicap = 1 + _TIED * np.arange(1, k + 1)  # Of two centres equally near, the same one wins.
    for _ in range(_MAX_ROUNDS):
        offsets = handicap * np.einsum("rcj,rcj->rc", centres, centres)
        scores = extended @ np.dstack([-2 * centres, offsets]).reshape(-1, width + 1).T
        found = scores.reshape(size, -1, k).argmin(axis=2)
        slots = (found + k * np.arange(len(active))).ravel()
        starts = np.arange(size + 1) * len(active)
        members = sparse.csc_array((np.ones(len(slots)), slots, starts), (offsets.size, size))
        sums = (members @ extended).reshape(-1, k, width + 1)
        sizes = sums[..., -1]
        means = sums[..., :-1] / np.maximum(sizes, 1)[..., None]
        shifts = ((means - centres) ** 2).sum(axis=(1, 2))
        moving = (shifts > 0) & (last_shifts > settled)
        for run in np.flatnonzero((sizes == 0).any(axis=1)):
            gaps = ((rows - means[run, found[:, run]]) ** 2).sum(axis=1) - 2 * _TIED * squares
            farthest = (gaps >= gaps.max() * (1 - 100 * _TIED)).argmax()
            means[run, sizes[run].argmin()] = rows[farthest]
            moving[run], shifts[run] = gaps.max() > 0, np.inf
        labels[active] = found.T
        explained = np.einsum("rc,rcj,rcj->r", sizes, means, means)
        costs[active] = np.maximum((1 - _TIED) * squares.sum() - explained, 0)
        active, centres, last_shifts = active[moving], means[moving], shifts[moving]
        if len(active) == 0:
            break
    # The floor keeps rounding error from ranking partitions that fit all but exactly.
    return labels, costs + 1e-4 * squares.sum()
