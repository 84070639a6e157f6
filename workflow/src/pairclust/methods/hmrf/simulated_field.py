"""The simulated field algorithm, which fits HMRF's model.

p(X, y) is proportional to  prod_i N(x_i | y_i) * exp(beta sum_{i<j} w_ij [y_i = y_j]).
Arrays over clusters and items have a row a cluster.
"""

from typing import NamedTuple

import numpy as np

from pairclust.core.jit import compiled
from pairclust.core.types import FloatArray, IntArray

_MAX_BETA = 50.0
"""Once every label agrees with its neighbours, the best beta is infinite."""
_RIDGE = 1e-6


class Field(NamedTuple):
    labels: IntArray
    beta: float
    pseudo_likelihood: float


def fit_field(
    points: FloatArray,
    weights: FloatArray,
    start: IntArray,
    k: int,
    n_sweeps: int,
    rng: np.random.Generator,
) -> Field:
    """Alternate a Gibbs sweep with an EM step, on points whose mean variance is 1."""
    labels, beta = start.astype(np.int64), 1.0
    posterior = np.eye(k)[:, labels]
    support = np.ascontiguousarray(posterior @ weights)
    for _ in range(n_sweeps):
        _reseed_empty_clusters(posterior, points, rng)
        densities = log_densities(points, posterior)
        gibbs_sweep(labels, support, densities + rng.gumbel(size=support.shape), weights, beta)
        posterior, evidence = _softmax(beta * support + densities)
        fit = evidence - _softmax(beta * support)[1]
        beta = best_beta(support, posterior, beta)
    return Field(posterior.argmax(axis=0), beta, fit)


def log_densities(points: FloatArray, shares: FloatArray) -> FloatArray:
    """Each point's log density, up to a constant, in the Gaussians fitted with these shares."""
    shares = shares / shares.sum(axis=1, keepdims=True)
    offsets = points.T - (shares @ points)[:, :, None]
    covariances = (offsets * shares[:, None]) @ offsets.mT + _RIDGE * np.eye(points.shape[1])
    factors = np.linalg.cholesky(covariances)
    whitened = np.linalg.inv(factors) @ offsets
    volumes = np.log(factors.diagonal(axis1=1, axis2=2)).sum(axis=1, keepdims=True)
    return -np.einsum("cdi,cdi->ci", whitened, whitened) / 2 - volumes


@compiled
def gibbs_sweep(
    labels: IntArray, support: FloatArray, noisy: FloatArray, weights: FloatArray, beta: float
) -> None:
    """Redraw each label in turn, and keep support[c, i] = sum_j w_ij [y_j = c] up to date.

    ``noisy`` is the log densities plus Gumbel noise, so that the largest score is a draw.
    """
    for item in range(len(labels)):
        old, new, best = labels[item], 0, -np.inf
        for cluster in range(len(support)):
            score = noisy[cluster, item] + beta * support[cluster, item]
            if score > best:
                new, best = cluster, score
        if new != old:
            labels[item] = new
            for other in range(len(labels)):
                support[old, other] -= weights[item, other]
                support[new, other] += weights[item, other]


def best_beta(support: FloatArray, posterior: FloatArray, beta: float) -> float:
    """Maximise the concave sum of posterior * log prior by Newton steps kept inside a bracket."""
    target, low, high = np.vdot(posterior, support), -np.inf, np.inf
    for _ in range(30):
        weighted = _softmax(beta * support)[0] * support
        means = weighted.sum(axis=0)
        slope, curvature = target - means.sum(), np.vdot(weighted, support) - means @ means
        low, high = (beta, high) if slope > 0 else (low, beta)
        previous, beta = beta, min(max(beta + slope / max(curvature, 1e-12), 0.0), _MAX_BETA)
        if abs(beta - previous) < 1e-2:
            break
        if not low < beta < high:
            beta = (low + high) / 2
    return float(beta)


def _softmax(scores: FloatArray) -> tuple[FloatArray, float]:
    """Each column's softmax, and the sum of the logs of their normalisers."""
    top = scores.max(axis=0)
    raised = np.exp(np.maximum(scores - top, -100.0))  # Underflow is slow.
    totals = raised.sum(axis=0)
    return raised / totals, float((top + np.log(totals)).sum())


def _reseed_empty_clusters(
    posterior: FloatArray, points: FloatArray, rng: np.random.Generator
) -> None:
    """An empty cluster starts again on the points round a random one."""
    for cluster in np.flatnonzero(posterior.sum(axis=1) < 0.5):
        distances = np.linalg.norm(points - rng.choice(points), axis=1)
        posterior[cluster, np.argsort(distances)[: len(points) // len(posterior)]] = 1.0
