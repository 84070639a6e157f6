import numpy as np
import pytest
from scipy import sparse

from pairclust.core.pca import principal_axes, principal_components


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("shape", [(30, 8), (8, 30), (1030, 1030)])
def test_axes_are_those_of_the_svd_up_to_the_rank(shape, form):
    rng = np.random.default_rng(0)
    left, right = (np.linalg.qr(rng.normal(size=(size, 3)))[0] for size in shape)
    rows = form(left * [9, 4, 2] @ right.T)
    values, axes = principal_axes(rows, 5, rough=True)
    np.testing.assert_allclose(values, [9, 4, 2])
    np.testing.assert_allclose(
        axes, right * np.sign(right[abs(right).argmax(0), range(3)]), atol=1e-9
    )


@pytest.mark.parametrize("shape", [(5, 2), (2, 5)])
def test_rows_of_zeros_keep_one_coordinate(shape):
    assert principal_components(np.zeros(shape), 3).tolist() == [[0.0]] * shape[0]
