"""First partitions, from which the refinement starts."""

from collections.abc import Iterator

import numpy as np
from scipy import linalg, sparse

from pairclust.constraints.pairs import pair_matrix
from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.kmeans import kmeans_labels
from pairclust.graphs.spectral import unit_rows
from pairclust.methods.constrained_spectral.evidence import Evidence
from pairclust.methods.constrained_spectral.graph import Spectrum
from pairclust.methods.constrained_spectral.panel import MOST_SPECTRAL_CLUSTERS, Panel
from pairclust.methods.constrained_spectral.tree import Tree

_STARTS = 3
_VOTE_EDGE = 0.1


def proposals(
    panel: Panel, evidence: Evidence, k: int, rng: np.random.Generator
) -> Iterator[tuple[IntArray, int, bool]]:
    """Partitions, each with the number of the graph that judges it, and whether pairs shaped it."""
    steps, few = panel.steps, k <= MOST_SPECTRAL_CLUSTERS
    tests = evidence.tests[: None if steps.steering else 0]
    must, cannot = tests.pairs[tests.same], tests.pairs[~tests.same]
    for number, spectrum in enumerate(panel.spectra(2 * k + 8) if steps.spectral and few else []):
        yield kmeans_labels(unit_rows(spectrum.vectors[:, :k]), k, rng, _STARTS), number, False
        if len(must):
            steered = unit_rows(_steered(spectrum, must, cannot, k))
            yield kmeans_labels(steered, k, rng, _STARTS), number, True
    for number, graph in enumerate(panel.starting_graphs if steps.tree else []):
        if len(tests):
            yield _paired_tree(graph, evidence, k).cut(k), number, True
        if len(evidence.votes) or not len(tests):
            yield panel.trees[number].cut(k), number, False
    for number, points in enumerate(panel.points if steps.compact else []):
        if not panel.spaces[number].angular or number == 0:
            yield kmeans_labels(points, k, rng, _STARTS if few else 1), number, False
            if len(must) > k and few:
                yield kmeans_labels(_discriminants(points, must, k), k, rng, _STARTS), number, True


def _steered(spectrum: Spectrum, must: IntArray, cannot: IntArray, k: int) -> FloatArray:
    """The k mixtures of eigenvectors that are smooth both on the graph and across the pairs."""
    vectors, roughness = spectrum.vectors, spectrum.roughness
    steps = vectors[must[:, 0]] - vectors[must[:, 1]]
    clash = vectors[cannot[:, 0]].T @ vectors[cannot[:, 1]]
    clash[0], clash[:, 0] = 0, 0
    pairs = (steps.T @ steps + (clash + clash.T) / max(k - 1, 1)) / 2
    # The graph counts as many must-links as there are clusters.
    cost = k * np.diag(roughness / (roughness[min(k, len(roughness)) - 1 : 2 * k].mean() + 1e-6))
    return vectors @ np.linalg.eigh(cost + pairs)[1][:, :k]


def _paired_tree(graph: sparse.csr_array, evidence: Evidence, k: int) -> Tree:
    """Groups start whole, cannot-links repel, and a vote counts as a neighbour."""
    groups, votes, size = evidence.groups, evidence.votes, graph.shape[0]
    apart = pair_matrix(groups.firsts[groups.cannot], size)
    pulls = np.where(votes.same, _VOTE_EDGE, -_VOTE_EDGE)
    voted = sparse.coo_array((pulls, tuple(votes.pairs.T)), shape=graph.shape)
    return Tree.of(graph - size * apart + voted + voted.T, groups.labels)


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
