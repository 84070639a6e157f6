"""The algebraically largest eigenpairs of a symmetric, possibly indefinite matrix."""

import warnings
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import linalg, sparse

from pairclust.core.pca import with_fixed_signs
from pairclust.core.types import FloatArray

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
        values, vectors = _dense(matrix)
    else:
        if lower_bound is None:  # Gershgorin's discs
            diagonal = matrix.diagonal()
            lower_bound = float((diagonal + abs(diagonal) - abs(matrix).sum(axis=1)).min())
        values, vectors = _filtered_iteration(matrix, k, lower_bound, start, tolerance)
    wanted = with_fixed_signs(_canonical_vectors(values, vectors, k))
    return values[:k], np.hstack([wanted, vectors[:, k : _block_width(k)]]) if spare else wanted


def _canonical_vectors(values: FloatArray, vectors: FloatArray, k: int) -> FloatArray:
    """The first ``k`` vectors. Those of a repeated eigenvalue are any basis that rounding gave,
    so they are replaced by the projections of fixed random vectors on their span.
    """
    chosen = vectors[:, :k].copy()
    for first, end in pairwise(_levels(values)):
        if end - first > 1 and first < k:
            tied, count = vectors[:, first:end], min(end, k) - first
            probes = np.random.default_rng(1).standard_normal((count, len(vectors)))
            rotation, triangle = np.linalg.qr((probes @ tied).T)
            chosen[:, first:end] = tied @ (rotation * np.sign(triangle.diagonal()))
    return chosen


def _levels(values: FloatArray) -> list[int]:
    """Where each run of tied values begins, and where the last ends."""
    listed = values.tolist()
    least = _TIED * max(*map(abs, listed), 1.0)
    apart = (place for place, (a, b) in enumerate(pairwise(listed), 1) if abs(a - b) > least)
    return [0, *apart, len(listed)]


def _block_width(k: int) -> int:
    return k + max(_SPARE_VECTORS, k // 3)


def _dense(matrix: Any) -> tuple[FloatArray, FloatArray]:
    """Every eigenpair. Asked for a range that holds a repeated eigenvalue, as a graph of several
    components has, LAPACK may fail, come up short, or return vectors that are no eigenvectors.
    """
    if not isinstance(matrix, np.ndarray):
        matrix = matrix.toarray() if sparse.issparse(matrix) else matrix @ np.eye(matrix.shape[0])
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
    width = _block_width(k)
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
        if residual <= (goal := tolerance * max(spread, abs(values[0]))):
            return result
        cut = max(min(values[-1], values[k - 1] - 1e-4 * spread), lower_bound + 1e-3 * spread)
        centre, radius = (cut + lower_bound) / 2, (cut - lower_bound) / 2
        heights = np.array([values[0] + residual, values[k - 1]])
        fastest, slowest = np.arccosh(np.maximum((heights - centre) / radius, 1 + 1e-9))
        # Growth past e^16 would drown the weaker vectors in rounding error.
        degree = min(16 / fastest, 1 + np.log(4 * residual / goal) / slowest, _MAX_DEGREE)
        block = _chebyshev(matrix, block, image, centre, radius, max(int(degree), 2))
    if size <= _DENSE_FALLBACK_SIZE:
        return _dense(matrix)
    from sklearn.exceptions import ConvergenceWarning

    warnings.warn(
        f"the eigenvectors stopped at a residual of {residual:.1e}: the top eigenvalues nearly tie",
        ConvergenceWarning,
        stacklevel=2,
    )
    return result


def _chebyshev(
    matrix: Any, block: FloatArray, image: FloatArray, centre: float, radius: float, degree: int
) -> FloatArray:
    """Apply the polynomial that stays within 1 up to ``radius`` from ``centre``."""
    previous, current = block, (image - centre * block) / radius
    for _ in range(degree - 1):
        following = matrix @ current
        following -= centre * current
        following *= 2 / radius
        following -= previous
        previous, current = current, following
    return current
