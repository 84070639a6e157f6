"""First partitions, from which the refinement starts."""

from collections.abc import Iterator

import numpy as np
from scipy import linalg, sparse

from pairclust.constraints.pairs import pair_matrix
from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.spectral import kmeans_labels, unit_rows
from pairclust.methods.constrained_spectral.evidence import Evidence
from pairclust.methods.constrained_spectral.graph import Spectrum, contracted

_STARTS = 3
_NATS_A_PAIR = 2.0


def spectral_proposals(
    spectrum: Spectrum, evidence: Evidence, k: int, rng: np.random.Generator
) -> Iterator[IntArray]:
    yield kmeans_labels(unit_rows(spectrum.vectors[:, :k]), k, rng, _STARTS)
    count = min(2 * k + 2, spectrum.vectors.shape[1])
    pieces = kmeans_labels(unit_rows(spectrum.vectors[:, :count]), count, rng, 1)
    yield _merged(np.unique(pieces, return_inverse=True)[1], spectrum.graph, evidence, k)
    if len(evidence.must):
        yield kmeans_labels(unit_rows(_steered(spectrum, evidence, k)), k, rng, _STARTS)


def compact_proposals(
    points: FloatArray, evidence: Evidence, k: int, rng: np.random.Generator
) -> Iterator[IntArray]:
    """k-means, as the points are and in a metric learnt from the must-links."""
    yield kmeans_labels(points, k, rng, _STARTS)
    if len(evidence.must) > k:
        yield kmeans_labels(_discriminants(points, evidence.must, k), k, rng, _STARTS)


def _steered(spectrum: Spectrum, evidence: Evidence, k: int) -> FloatArray:
    """The k mixtures of eigenvectors that are smooth both on the graph and across the pairs."""
    vectors, roughness = spectrum.vectors, spectrum.roughness
    steps = vectors[evidence.must[:, 0]] - vectors[evidence.must[:, 1]]
    clash = vectors[evidence.cannot[:, 0]].T @ vectors[evidence.cannot[:, 1]]
    clash[0], clash[:, 0] = 0, 0
    pairs = (steps.T @ steps + (clash + clash.T) / max(k - 1, 1)) / 2
    # The graph counts as many must-links as there are clusters.
    cost = k * np.diag(roughness / (roughness[k - 1 : 2 * k].mean() + 1e-6)) + pairs
    return vectors @ np.linalg.eigh(cost)[1][:, :k]


def _merged(pieces: IntArray, graph: sparse.csr_array, evidence: Evidence, k: int) -> IntArray:
    """Join the two pieces that the graph and the pairs bind most, until k are left."""
    edges = contracted(graph, pieces).toarray()
    count = len(edges)
    must, cannot = (pair_matrix(pieces[p], count) for p in (evidence.must, evidence.cannot))
    votes = _NATS_A_PAIR * (must - cannot).toarray()
    for _ in range(count - k):
        volumes = edges.sum(axis=1)
        alive = np.flatnonzero(volumes)
        flow = (edges[np.ix_(alive, alive)] + 0.1) / volumes[alive]
        gains = np.log(flow + flow.T) + votes[np.ix_(alive, alive)]
        np.fill_diagonal(gains, -np.inf)
        kept, gone = alive[list(divmod(gains.argmax(), len(alive)))]
        for table in (edges, votes, edges.T, votes.T):
            table[kept] += table[gone]
            table[gone] = 0
        pieces = np.where(pieces == gone, kept, pieces)
    return np.unique(pieces, return_inverse=True)[1]


def _discriminants(points: FloatArray, must: IntArray, k: int) -> FloatArray:
    """Fisher's directions, with the spread within classes taken from the must-links."""
    centred = points - points.mean(axis=0)
    width = centred.shape[1]
    total = centred.T @ centred / len(centred)
    total += np.eye(width) * (0.05 * total.trace() / width + 1e-12)
    steps = (points[must[:, 0]] - points[must[:, 1]]) / np.sqrt(2)
    prior = np.eye(width) * total.trace() / width
    within = (steps.T @ steps + width * prior / 2) / (len(steps) + width / 2)
    axes = linalg.eigh(total, within)[1]
    return centred @ axes[:, -k:]
