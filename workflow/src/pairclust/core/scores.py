"""Agreement between a clustering and the truth, as shares from 0 to 1.

The workflow scores many thousands of small clusterings, on which scikit-learn's input checks take
ten times as long as the scores.
"""

import numpy as np

from pairclust.core.types import IntArray

UNMATCHED = np.iinfo(np.int32).min


def nmi(truth: IntArray, labels: IntArray) -> float:
    """Mutual information over the mean of the two entropies."""
    table = _contingency(truth, labels)
    if min(table.shape) <= 1:
        return float(table.size <= 1)
    apart = _entropy(table.sum(axis=0)) + _entropy(table.sum(axis=1))
    return float(np.clip(2 - 2 * _entropy(table[table > 0]) / apart, 0, 1))


def ari(truth: IntArray, labels: IntArray) -> float:
    """The adjusted Rand index, which is 0 by chance and can fall below."""
    table = _contingency(truth, labels)
    both, first, second, every = (
        int(np.sum(counts * (counts - 1)))
        for counts in (table, table.sum(axis=0), table.sum(axis=1), table.sum())
    )
    if both == first == second:
        return 1.0
    return 2 * (both * every - first * second) / ((first + second) * every - 2 * first * second)


def match_clusters(truth: IntArray, labels: IntArray) -> IntArray:
    """Each item's class under the best one-to-one matching of clusters to classes.

    Items with a negative truth belong to no class and take no part in the matching. A cluster that
    is left without a class gets ``UNMATCHED``.
    """
    from scipy.optimize import linear_sum_assignment

    known = truth >= 0
    rows, columns = linear_sum_assignment(_contingency(truth[known], labels[known]), maximize=True)
    pairing = dict(
        zip(np.unique(labels[known])[columns], np.unique(truth[known])[rows], strict=True)
    )
    return np.array([pairing.get(label, UNMATCHED) for label in labels.tolist()], dtype=np.int64)


def matched_accuracy(truth: IntArray, labels: IntArray) -> float:
    """The share of items in their class's cluster; items of no class count as wrong."""
    return float(np.mean(match_clusters(truth, labels) == truth))


def majority_by_track(values: IntArray, tracks: IntArray) -> IntArray:
    """The commonest value in each track, in ascending order of track. Ties go to the lowest."""
    return np.unique(values)[_contingency(tracks, values).argmax(axis=1)]


def _contingency(first: IntArray, second: IntArray) -> IntArray:
    if len(first) != len(second):
        raise ValueError(f"there are {len(first)} true labels but {len(second)} found ones")
    (down, rows), (across, columns) = (np.unique(v, return_inverse=True) for v in (first, second))
    counts = np.bincount(rows * len(across) + columns, minlength=len(down) * len(across))
    return counts.reshape(len(down), len(across))


def _entropy(counts: IntArray) -> float:
    shares = counts / counts.sum()
    return float(-np.sum(shares * np.log(shares)))
