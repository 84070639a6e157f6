"""The steps of normalised spectral clustering (Ng, Jordan and Weiss 2001)."""

from typing import Any

import numpy as np
from scipy import sparse

from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.eigen import top_eigenvectors
from pairclust.graphs.kmeans import kmeans_labels


def inverse_root(degrees: FloatArray) -> FloatArray:
    """The diagonal of D^-1/2, with 0 for an isolated vertex."""
    return np.divide(1.0, np.sqrt(abs(degrees)), out=np.zeros(len(degrees)), where=degrees > 0)


def normalised_affinity(affinity: Any) -> Any:
    """D^-1/2 W D^-1/2, dense or sparse as W is. Degrees add magnitudes, so signs are allowed."""
    scale = inverse_root(np.asarray(abs(affinity).sum(axis=1)).ravel())
    if sparse.issparse(affinity):
        scaled = sparse.csr_array(affinity, dtype=np.float64, copy=True)
        scaled.data *= np.repeat(scale, np.diff(scaled.indptr)) * scale[scaled.indices]
        return scaled
    return affinity * scale * scale[:, None]


def unit_rows(rows: FloatArray, zero: float = 1e-12) -> FloatArray:
    """Rows scaled to length 1; a row that is zero but for rounding becomes zero."""
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    real = lengths > zero * lengths.max(initial=0.0)
    return np.divide(rows, lengths, out=np.zeros_like(rows), where=real)


def embedding_labels(
    vectors: FloatArray, k: int, rng: np.random.Generator, n_init: int = 20, zero: float = 1e-8
) -> IntArray:
    """k-means on the unit rows. An eigenvector's rounding error is not scaled up to a direction."""
    return kmeans_labels(unit_rows(vectors, zero), k, rng, n_init)


def spectral_embedding(affinity: Any, k: int) -> FloatArray:
    """The top ``k`` eigenvectors of the normalised affinity."""
    return top_eigenvectors(normalised_affinity(affinity), k, lower_bound=-1.0)[1]


def spectral_labels(affinity: Any, k: int, rng: np.random.Generator) -> IntArray:
    return embedding_labels(spectral_embedding(affinity, k), k, rng)
