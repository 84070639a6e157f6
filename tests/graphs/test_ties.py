"""Rounding must not decide between equally good eigenvectors or k-means partitions."""

import numpy as np
import pytest
from scipy import linalg, sparse
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from pairclust.core.seeds import draw_seed
from pairclust.graphs.eigen import top_eigenvectors
from pairclust.graphs.kmeans import kmeans_labels
from pairclust.graphs.spectral import normalised_affinity


def rounded_otherwise(matrix, seed):
    noise = np.random.default_rng(seed).normal(size=matrix.shape)
    return matrix * (1 + 1e-15 * (noise + noise.T))


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("components", [3, 6, 30])
def test_a_repeated_eigenvalue_gets_the_same_vectors(form, components):
    parts = np.random.default_rng(0).random((components, 240 // components, 240 // components))
    matrix = normalised_affinity(linalg.block_diag(*(part + part.T for part in parts)))
    (values, first), (_, second) = (
        top_eigenvectors(form(rounded_otherwise(matrix, seed)), 4, lower_bound=-1)
        for seed in (0, 1)
    )
    np.testing.assert_allclose(first, second, atol=1e-7)
    np.testing.assert_allclose(values, linalg.eigvalsh(matrix)[::-1][:4], atol=1e-9)
    np.testing.assert_allclose(matrix @ first, first * values, atol=1e-6)
    np.testing.assert_allclose(first.T @ first, np.eye(4), atol=1e-9)


def scattered_laplacian(rng, size):
    """W - D of a random graph of many components, scaled as COSC scales it."""
    edges = np.triu(rng.random((size, size)) * (rng.random((size, size)) < 1.2 / size), 1)
    edges += edges.T
    scale = (edges.sum(axis=1) + rng.random(size) + 0.1) ** -0.5
    return (edges - np.diag(edges.sum(axis=1))) * scale * scale[:, None]


@pytest.mark.parametrize(
    ("form", "size", "draws"),
    [(np.asarray, 12, 1500), (np.asarray, 40, 200), (sparse.csr_array, 200, 5)],
)
def test_graphs_of_many_components_get_their_top_eigenpairs(form, size, draws):
    rng = np.random.default_rng(0)
    for _ in range(draws):
        matrix, k = scattered_laplacian(rng, size), int(rng.integers(1, 8))
        values, vectors = top_eigenvectors(form(matrix), k, lower_bound=-2.0)
        assert abs(values - np.linalg.eigvalsh(matrix)[::-1][:k]).max() < 1e-9
        assert abs(matrix @ vectors - vectors * values).max() < 1e-6
        assert abs(vectors.T @ vectors - np.eye(k)).max() < 1e-9


@pytest.mark.parametrize("k", [2, 3, 5, 9])
def test_kmeans_breaks_ties_alike_in_any_basis(k):
    corners = np.repeat(np.r_[np.eye(6), np.zeros((1, 6))], 5, axis=0)
    turns = np.linalg.qr(np.random.default_rng(0).normal(size=(6, 6, 6)))[0]
    found = [kmeans_labels(corners @ turn, k, np.random.default_rng(0)) for turn in turns]
    assert all(adjusted_rand_score(found[0], labels) == 1 for labels in found)
    assert len(set(found[0])) == min(k, 7)


@pytest.mark.parametrize(("size", "k", "n_init"), [(50, 1, 2), (300, 4, 1), (2000, 12, 20)])
def test_without_ties_kmeans_gives_scikit_learns_labels(size, k, n_init):
    X = make_blobs(size, 5, centers=6, cluster_std=5, random_state=0)[0]
    theirs = KMeans(k, n_init=n_init, random_state=draw_seed(np.random.default_rng(3))).fit(X)
    ours = kmeans_labels(X, k, np.random.default_rng(3), n_init)
    assert adjusted_rand_score(theirs.labels_, ours) == 1
