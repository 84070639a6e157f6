import numpy as np
import pandas as pd
import pytest

from pairclust import ConstrainedSpectral


@pytest.mark.parametrize("columns", [["a", "b"], [0, 1]])
@pytest.mark.parametrize("place", [0, 1])
def test_predict_refuses_reordered_columns_in_any_view(columns, place):
    rows = np.repeat([[0, 9], [9, 0]], 10, axis=0) + np.random.default_rng(0).random((20, 2))
    views = [pd.DataFrame(rows, columns=columns), pd.DataFrame(rows, columns=columns)]
    model = ConstrainedSpectral(2).fit(views)
    assert model.predict(views).tolist() == [0] * 10 + [1] * 10
    views[place] = views[place][columns[::-1]]
    with pytest.raises(ValueError, match=f"view {place} needs the columns"):
        model.predict(views)
