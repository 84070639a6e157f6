"""Why CMVFC fails on the miniature's three people once the mean face is taken off.

The people's means then sum to zero, so a face is cheaply coded as minus the other people's faces.
Eq. (6) takes magnitudes, and so links them.
"""

import numpy as np
import pytest

from miniatures import mat_views, miniature
from pairclust import CMVFC, Constraints, sparse_code
from pairclust.core.scores import matched_accuracy


@pytest.fixture(scope="module")
def faces():
    return miniature().labels, Constraints.from_tracks(miniature().tracks, miniature().frames)


def test_uncentred_faces_are_told_apart(faces):
    people, links = faces
    model = CMVFC(3, centre=False).fit(list(mat_views()), constraints=links)
    assert matched_accuracy(people, model.labels_) == 1


def test_centred_faces_are_coded_by_minus_the_others(faces):
    people, links = faces
    same, graphs = people[:, None] == people, []
    for view in mat_views():
        rows = view - view.mean(axis=0)
        codes = sparse_code(rows / np.linalg.norm(rows, axis=1)[:, None], links).toarray()
        positive, negative = codes.clip(min=0), -codes.clip(max=0)
        assert negative[~same].sum() > abs(codes).sum() / 2
        graphs.append(positive + positive.T)
    model = CMVFC(3, affinity="precomputed").fit(graphs, constraints=links)
    assert matched_accuracy(people, model.labels_) == 1
