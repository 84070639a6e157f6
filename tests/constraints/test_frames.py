import numpy as np
import pandas as pd
import pytest

from pairclust.constraints.frames import frame_pairs


@pytest.mark.parametrize(
    ("frame", "ids"),
    [
        ({"a": [0, 0], "b": [1, 2], "relation": ["must", "cannot"]}, None),
        (pd.DataFrame([[0, 1, 1], [0, 2, -1]]), None),
        (pd.DataFrame({"i": [7.0, 7.0], "j": [3, 5], "same": [True, False]}), pd.Index([7, 3, 5])),
        (pd.DataFrame({"type": ["ML", "CL"], "id1": ["p", "p"], "id2": ["q", "r"]}), list("pqr")),
    ],
)
def test_frames_as_people_build_them(frame, ids):
    pairs, same, confidence, _ = frame_pairs(frame, ids)
    assert (pairs.tolist(), same.tolist()) == ([[0, 1], [0, 2]], [True, False])
    assert np.isnan(confidence).all()


def test_confidences_may_have_gaps_and_other_columns_are_named():
    confidence = pd.array([0.75, None], dtype="Float64")
    frame = pd.DataFrame({"a": 0, "b": [1, 2], "relation": 1, "confidence": confidence, "by": "x"})
    with pytest.warns(UserWarning, match="column 'by'"):
        np.testing.assert_array_equal(frame_pairs(frame, None)[2], [0.75, np.nan])


@pytest.mark.parametrize(
    ("columns", "ids", "message"),
    [
        ({"a": ["p"]}, None, "row 5: 'p' is no row number"),
        ({"a": [np.nan]}, None, "nan is no row number"),
        ({}, ["0", "1"], "unknown id 0; there is '0', of another type"),
        ({}, [0, 1, 1], "1 is repeated"),
        ({"relation": [None]}, None, "row 5: the relation must be"),
    ],
)
def test_a_bad_frame_names_the_row(columns, ids, message):
    frame = pd.DataFrame({"a": [0], "b": [1], "relation": ["must"]} | columns, index=[5])
    with pytest.raises(ValueError, match=message):
        frame_pairs(frame, ids)
