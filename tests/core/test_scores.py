import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from pairclust.core.scores import ari, majority_by_track, matched_accuracy, nmi


@pytest.mark.parametrize("size", [1, 2, 5, 200_000])
@pytest.mark.parametrize("counts", [(1, 1), (1, 3), (2, 2), (4, 7)])
def test_scores_are_scikit_learns(size, counts):
    rng = np.random.default_rng(size)
    truth = rng.integers(counts[0], size=size)
    labels = (truth + (rng.random(size) < 0.3) * rng.integers(9, size=size)) % counts[1] - 1
    assert nmi(truth, labels) == pytest.approx(normalized_mutual_info_score(truth, labels))
    assert ari(truth, labels) == pytest.approx(adjusted_rand_score(truth, labels))


def test_matching_and_majorities_on_a_case_worked_by_hand():
    truth, labels = np.array([0, 0, 0, 1, 1, -1]), np.array([5, 5, 2, 2, 9, 5])
    assert matched_accuracy(truth, labels) == 3 / 6
    assert majority_by_track(labels, np.array([7, 7, 7, 3, 3, 4])).tolist() == [2, 5, 5]
