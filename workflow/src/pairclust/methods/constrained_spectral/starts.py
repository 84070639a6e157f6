"""Starts: the partitions from which the model is fitted, and how clearly the features show one."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.metrics import euclidean_distances

from pairclust.constraints.pairs import membership, pair_matrix
from pairclust.core.pca import principal_components
from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.eigen import top_eigenvectors
from pairclust.graphs.spectral import embedding_labels, inverse_root, normalised_affinity
from pairclust.methods.base import in_order_of_appearance
from pairclust.methods.constrained_spectral.experts import Experts
from pairclust.methods.constrained_spectral.pairs import Evidence

MANY_CLUSTERS = 50  # Past this, an eigenvector for each cluster costs too much.
_CLARITY = (35, 45, 10, 12)  # Nats for the modularity, the silhouette, the balance and the gap.


class Starts:
    """On the mean of the spaces' graphs, and on each. A track, or a row's copies, is one point."""

    def __init__(self, experts: Experts, k: int | None, seed: int) -> None:
        self._seed, self._n_vectors = seed, 8 + (2 * k if k else MANY_CLUSTERS)
        points, own = [p / (np.sqrt(p.var(0).sum()) or 1) for p in experts.points], experts.tracks
        copies = np.unique(np.hstack(points).astype(np.float32), axis=0, return_inverse=True)[1]
        ties = np.where(np.bincount(own)[own] > 1, own, -1 - copies)
        self._ties = in_order_of_appearance(ties) if np.ptp(ties) else np.arange(len(ties))
        _, self.firsts, self._sizes = np.unique(self._ties, return_index=True, return_counts=True)
        members = membership(self._ties, len(self.firsts))
        self.points = [members.T @ each / self._sizes[:, None] for each in points]
        graphs = [(members.T @ each.graph @ members).tocsr() for each in experts.neighbours]
        self._graphs = [sum(graphs[1:], graphs[0]) / len(graphs), *graphs]
        ward = linkage(squareform(euclidean_distances(np.hstack(self.points)), "no", False), "ward")
        self._trees = ward, self._average_linkage(self._graphs[0])
        # Entry k is the log ratio of Ward's merges on either side of k clusters.
        self.gaps = np.r_[0, 0, -np.diff(np.log(ward[::-1, 2] + np.median(ward[:, 2]) / 5 + 1e-99))]

    @cached_property
    def _spectra(self) -> list[tuple[FloatArray, FloatArray]]:
        """Each normalised Laplacian's least eigenvalues, and their random-walk eigenvectors."""
        spectra, count = [], min(self._n_vectors, len(self.firsts))
        for graph in self._graphs:
            affinity, scale = normalised_affinity(graph), inverse_root(graph.sum(1) / graph.sum())
            values, vectors = top_eigenvectors(affinity, count, lower_bound=-1, tolerance=2e-4)
            spectra.append((np.maximum(1 - values, 0), vectors * scale[:, None]))
        return spectra

    def plain(self, k: int, n_graphs: int | None = None) -> list[IntArray]:
        """Those that see no pair."""
        spectra = self._spectra[:n_graphs] if k <= MANY_CLUSTERS else []
        trees = [self._branches(tree, k) for tree in self._trees]
        return trees + [self._k_means(vectors, k) for _, vectors in spectra]

    def steered(self, k: int, evidence: Evidence) -> list[IntArray]:
        """A tree with the pairs as edges; and eigenvectors mixed to be smooth across the pairs."""
        if not (evidence.linked.any() and 1 < k <= MANY_CLUSTERS):
            return []
        votes, groups, size = evidence.votes, evidence.groups, len(self.firsts)
        must = self._ties[np.r_[votes.pairs[votes.same], groups.spanning_must_links()]]
        cannot = self._ties[np.r_[votes.pairs[~votes.same], groups.firsts[groups.cannot]]]
        pulls = (pair_matrix(must, size) - pair_matrix(cannot, size)) / 2
        starts = [self._branches(self._average_linkage(self._graphs[0] + pulls), k)]
        for roughness, vectors in ((r[: 2 * k + 8], v[:, : 2 * k + 8]) for r, v in self._spectra):
            steps, (first, second) = np.subtract(*vectors[must.T]), vectors[cannot.T]
            clash = np.pad(first[:, 1:].T @ second[:, 1:], (1, 0))  # But for the constant vector.
            cost = (steps.T @ steps + (clash + clash.T) / (k - 1)) / 2
            # The graph counts as many must-links as there are clusters.
            cost += k * np.diag(roughness / (roughness[: 2 * k][-k - 1 :].mean() + 1e-6))
            starts.append(self._k_means(vectors @ np.linalg.eigh(cost)[1], k))
        return starts

    def _average_linkage(self, graph: Any) -> FloatArray:
        near = squareform((graph / self._sizes / self._sizes[:, None]).toarray(), checks=False)
        return linkage(near.max() - near.astype(np.float32), "average")

    def _branches(self, tree: FloatArray, k: int) -> IntArray:
        ranked = np.c_[tree[:, :2], np.arange(len(tree)), tree[:, 3]]  # Heights may tie.
        return in_order_of_appearance(fcluster(ranked, k, "maxclust")[self._ties])

    def _k_means(self, vectors: FloatArray, k: int) -> IntArray:
        labels = embedding_labels(vectors[:, :k], k, np.random.default_rng([self._seed, k]), 3)
        return in_order_of_appearance(labels[self._ties])

    def cut(self, labels: IntArray) -> float:
        """The least normalised cut on any graph, as a mean over the clusters."""
        members = membership(labels[self.firsts], labels.max() + 1)
        flows = [members.T @ graph @ members for graph in self._graphs]
        return min(1 - np.mean((f.diagonal() + 1e-12) / (f.sum(axis=1) + 1e-12)) for f in flows)

    def clarity(self, labels: IntArray, k: int) -> float:
        members, shares = membership(labels[self.firsts], k), np.bincount(labels) / len(labels)
        flows = members.T @ self._graphs[0] @ members / self._graphs[0].sum()
        modularity, gap = flows.trace() - np.sum(flows.sum(axis=1) ** 2), self.gaps[k]
        apart = np.mean([silhouette(points, labels[self.firsts]) for points in self.points])
        if k <= MANY_CLUSTERS:
            gap = np.ptp(np.log(self._spectra[0][0][k - 1 : k + 1] + 1e-4))
        return float(np.dot(_CLARITY, [modularity, apart, -np.log(k * shares @ shares), gap]))

    def one_cloud(self, k: int) -> float:
        """The log Bayes factor, by BIC, of one Gaussian against 2, 8 or k on the leading axes."""
        from sklearn.mixture import GaussianMixture  # Slow to import.

        points = principal_components(self.points[0] - self.points[0].mean(axis=0), 4)
        counts = np.minimum([1, 2, 8, k], min(MANY_CLUSTERS, len(points)))
        mixtures = (GaussianMixture(c, covariance_type="tied", random_state=0) for c in counts)
        one, *more = (mixture.fit(points).bic(points) for mixture in mixtures)
        return float(min(more) - one) / 2


def silhouette(points: FloatArray, labels: IntArray) -> float:
    """The mean silhouette, with root mean square distances, which the centres give at once."""
    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    centres = membership(labels, len(sizes)).T @ points / sizes[:, None]
    squares, own = euclidean_distances(points, centres, squared=True), (range(len(labels)), labels)
    squares += np.bincount(labels, squares[own]) / sizes + 1e-12
    inside = np.sqrt(squares[own] * (sizes / np.maximum(sizes - 1, 1))[labels])
    squares[own] = squares.max()
    outside = np.sqrt(squares.min(axis=1))
    return float(((outside - inside) / np.maximum(inside, outside) * (sizes > 1)[labels]).mean())
