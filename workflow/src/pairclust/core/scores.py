"""Agreement between a clustering and the truth, as shares from 0 to 1."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import normalized_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix

from pairclust.core.types import IntArray

UNMATCHED = np.iinfo(np.int32).min


def nmi(truth: IntArray, labels: IntArray) -> float:
    """Mutual information over the mean of the two entropies."""
    return float(normalized_mutual_info_score(truth, labels))


def match_clusters(truth: IntArray, labels: IntArray) -> IntArray:
    """Each item's class under the best one-to-one matching of clusters to classes.

    Items with a negative truth belong to no class and take no part in the matching. A cluster that
    is left without a class gets ``UNMATCHED``.
    """
    known = truth >= 0
    rows, columns = linear_sum_assignment(
        contingency_matrix(truth[known], labels[known]), maximize=True
    )
    pairing = dict(
        zip(np.unique(labels[known])[columns], np.unique(truth[known])[rows], strict=True)
    )
    return np.array([pairing.get(label, UNMATCHED) for label in labels], dtype=np.int64)


def matched_accuracy(truth: IntArray, labels: IntArray) -> float:
    """The share of items in their class's cluster; items of no class count as wrong."""
    return float(np.mean(match_clusters(truth, labels) == truth))


def majority_by_track(values: IntArray, tracks: IntArray) -> IntArray:
    """The commonest value in each track, in ascending order of track. Ties go to the lowest."""
    return np.unique(values)[contingency_matrix(tracks, values).argmax(axis=1)]
