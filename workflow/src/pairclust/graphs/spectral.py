"""The steps of normalised spectral clustering (Ng, Jordan and Weiss 2001)."""

import warnings
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from pairclust.core.seeds import draw_seed
from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.eigen import top_eigenvectors


def inverse_root(degrees: FloatArray) -> FloatArray:
    """The diagonal of D^-1/2, with 0 for an isolated vertex."""
    return np.divide(1.0, np.sqrt(abs(degrees)), out=np.zeros(len(degrees)), where=degrees > 0)


def normalised_affinity(affinity: Any) -> Any:
    """D^-1/2 W D^-1/2, dense or sparse as W is. Degrees add magnitudes, so signs are allowed."""
    scale = inverse_root(np.asarray(abs(affinity).sum(axis=1)).ravel())
    if sparse.issparse(affinity):
        return (sparse.diags_array(scale) @ affinity @ sparse.diags_array(scale)).tocsr()
    return affinity * scale * scale[:, None]


def unit_rows(rows: FloatArray) -> FloatArray:
    """Rows scaled to length 1; a row that is zero but for rounding becomes zero."""
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    real = lengths > 1e-12 * lengths.max(initial=0.0)
    return np.divide(rows, lengths, out=np.zeros_like(rows), where=real)


def kmeans_labels(rows: FloatArray, k: int, rng: np.random.Generator, n_init: int = 20) -> IntArray:
    """The best of ``n_init`` k-means runs."""
    with warnings.catch_warnings():  # The estimators say so themselves if clusters come out empty.
        warnings.simplefilter("ignore", ConvergenceWarning)
        return KMeans(k, n_init=n_init, random_state=draw_seed(rng)).fit_predict(rows)


def spectral_embedding(affinity: Any, k: int) -> FloatArray:
    """The top ``k`` eigenvectors of the normalised affinity."""
    return top_eigenvectors(normalised_affinity(affinity), k, lower_bound=-1.0)[1]


def spectral_labels(affinity: Any, k: int, rng: np.random.Generator) -> IntArray:
    return kmeans_labels(unit_rows(spectral_embedding(affinity, k)), k, rng)
