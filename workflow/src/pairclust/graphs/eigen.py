"""The algebraically largest eigenpairs of a symmetric, possibly indefinite matrix."""

import warnings
from typing import Any

import numpy as np
from scipy import linalg, sparse

from pairclust.core.pca import with_fixed_signs
from pairclust.core.types import FloatArray, IntArray

DENSE_SIZE = 160
_DENSE_FALLBACK_SIZE = 3000
_SPARE_VECTORS = 6
_MAX_ROUNDS = 300
_MAX_DEGREE = 40
_TIED = 1e-8


def top_eigenvectors(
    matrix: Any,
    k: int,
    *,
    lower_bound: float | None = None,
    start: FloatArray | None = None,
    tolerance: float = 1e-7,
    spare: bool = False,
) -> tuple[FloatArray, FloatArray]:
    """The ``k`` largest eigenvalues, in falling order, and their vectors as columns.

    ``matrix`` is a dense or sparse array, or anything with ``shape`` and ``@`` if ``lower_bound``
    lies below its spectrum. The result's trace is at least that of ``start``, a guess at the
    vectors. Each vector's entry of largest magnitude is positive, and a repeated eigenvalue gets
    the same vectors on every processor. ``spare`` adds rough guesses at the next few vectors,
    which make a better start for a like matrix.
    """
    size = matrix.shape[0]
    if isinstance(matrix, np.ndarray) or size <= max(DENSE_SIZE, 5 * (k + _SPARE_VECTORS)):
        values, vectors = _dense(matrix, k)
    else:
        if lower_bound is None:  # Gershgorin's discs
            diagonal = matrix.diagonal()
            lower_bound = float((diagonal + abs(diagonal) - abs(matrix).sum(axis=1)).min())
        values, vectors = _filtered_iteration(matrix, k, lower_bound, start, tolerance)
    wanted = with_fixed_signs(canonical_vectors(values, vectors, k))
    return values[:k], np.hstack([wanted, vectors[:, k:]]) if spare else wanted


def canonical_vectors(values: FloatArray, vectors: FloatArray, k: int) -> FloatArray:
    """The first ``k`` vectors. Those of a repeated eigenvalue are any basis that rounding gave,
    so they are replaced by the projections of fixed random vectors on their span.
    """
    chosen = vectors[:, :k].copy()
    for tied in _runs_of_ties(values):
        if len(tied) > 1 and len(wanted := tied[tied < k]):
            probes = np.random.default_rng(1).standard_normal((len(wanted), len(vectors)))
            rotation, triangle = np.linalg.qr((probes @ vectors[:, tied]).T)
            chosen[:, wanted] = vectors[:, tied] @ (rotation * np.sign(triangle.diagonal()))
    return chosen


def _runs_of_ties(values: FloatArray) -> list[IntArray]:
    apart = abs(np.diff(values)) > _TIED * max(abs(values).max(), 1.0)
    return np.split(np.arange(len(values)), np.flatnonzero(apart) + 1)


def _dense(matrix: Any, k: int) -> tuple[FloatArray, FloatArray]:
    """At least ``k`` eigenpairs, and all that tie with the last of those."""
    size = matrix.shape[0]
    if not isinstance(matrix, np.ndarray):
        matrix = matrix.toarray() if sparse.issparse(matrix) else matrix @ np.eye(size)
    if k < size:
        values, vectors = linalg.eigh(matrix, subset_by_index=(size - k - 1, size - 1))
        # LAPACK's search by index can come up short inside a repeated eigenvalue.
        if len(values) > k and len(_runs_of_ties(values)[0]) == 1:
            return values[::-1], vectors[:, ::-1]
    values, vectors = linalg.eigh(matrix, driver="evd")
    return values[::-1], vectors[:, ::-1]


def _filtered_iteration(
    matrix: Any, k: int, lower_bound: float, start: FloatArray | None, tolerance: float
) -> tuple[FloatArray, FloatArray]:
    """Chebyshev-filtered subspace iteration.

    Unlike Lanczos, a block method finds every copy of a repeated eigenvalue, as a disconnected
    graph has, and it can start from the last sweep's vectors.
    """
    size = matrix.shape[0]
    width = k + max(_SPARE_VECTORS, k // 3)
    block = np.empty((size, 0)) if start is None else start[:, :width]
    drawn = np.random.default_rng(0).standard_normal((size, width - block.shape[1]))
    block = np.hstack([block, drawn])
    for _ in range(40 if size <= _DENSE_FALLBACK_SIZE else _MAX_ROUNDS):
        block = np.ascontiguousarray(linalg.qr(block, mode="economic", check_finite=False)[0])
        image = matrix @ block
        values, rotation = np.linalg.eigh(block.T @ image)
        values, rotation = values[::-1], rotation[:, ::-1]
        block, image = block @ rotation, image @ rotation
        result = values, block
        residual = np.linalg.norm(image[:, :k] - block[:, :k] * values[:k], axis=0).max()
        spread = values[0] - lower_bound
        if residual <= tolerance * max(spread, abs(values[0])):
            return result
        cut = max(min(values[-1], values[k - 1] - 1e-4 * spread), lower_bound + 1e-3 * spread)
        block = _amplify_above(matrix, block, image, lower_bound, cut, values[0] + residual)
    if size <= _DENSE_FALLBACK_SIZE:
        return _dense(matrix, k)
    from sklearn.exceptions import ConvergenceWarning

    warnings.warn(
        f"the eigenvectors stopped at a residual of {residual:.1e}: the top eigenvalues nearly tie",
        ConvergenceWarning,
        stacklevel=2,
    )
    return result


def _amplify_above(
    matrix: Any, block: FloatArray, image: FloatArray, low: float, cut: float, top: float
) -> FloatArray:
    """Apply the Chebyshev polynomial that stays within 1 on [low, cut]."""
    centre, radius = (cut + low) / 2, (cut - low) / 2
    growth = np.arccosh(max((top - centre) / radius, 1 + 1e-9))
    # Growth past e^16 would drown the weaker vectors in rounding error.
    degree = int(np.clip(16 / growth, 2, _MAX_DEGREE))
    previous, current = block, (image - centre * block) / radius
    for _ in range(degree - 1):
        following = matrix @ current
        following -= centre * current
        following *= 2 / radius
        following -= previous
        previous, current = current, following
    return current
