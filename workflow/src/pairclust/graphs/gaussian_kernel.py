"""The full Gaussian kernel that the dense baselines start from."""

import numpy as np
from scipy.spatial.distance import squareform

from pairclust.core.types import FloatArray


def gaussian_kernel(rows: FloatArray, sigma: float | None = None, width: float = 1.0) -> FloatArray:
    """exp(-d^2 / (2 sigma^2)); by default sigma is ``width`` times the median distance."""
    centred = rows - rows.mean(axis=0)
    gram = centred @ centred.T
    squared = np.maximum(gram.diagonal() + gram.diagonal()[:, None] - 2 * gram, 0)
    if sigma is None:
        listed = squareform(squared, checks=False)
        apart = listed[listed > 1e-12 * listed.max(initial=0.0)]
        sigma = width * float(np.median(np.sqrt(apart))) if len(apart) else 1.0
    return np.exp(squared / (-2 * sigma**2))
