import numpy as np
import pytest
from scipy.sparse.csgraph import laplacian

from pairclust import Constraints
from pairclust.constraints.links import known_blocks
from pairclust.graphs.affinity import gaussian_graph, unit_edges
from pairclust.methods.spectral_learning import edited_embedding


def test_the_graph_of_four_points_on_a_line():
    W = gaussian_graph(np.array([[0.0], [1], [3], [7]]), 2).toarray()
    squared_ratios = np.array([[np.inf, 1 / 9, 1, np.inf], [0, np.inf, 4 / 9, 1]])
    assert W[0] == pytest.approx(np.exp(-squared_ratios[0]))
    assert W[1, 1:] == pytest.approx(np.exp(-squared_ratios[1, 1:]))
    assert np.array_equal(W, W.T)


@pytest.mark.parametrize("size", [40, 240])
@pytest.mark.parametrize("form", ["given", "closed", "tracks", "cannot only", "components"])
def test_the_embedding_spans_the_lowest_eigenvectors_of_the_edited_graph(size, form):
    rng = np.random.default_rng(size)
    X, classes = rng.normal(size=(size, 3)), np.arange(size) % 4
    W = gaussian_graph(X + 100 * classes[:, None] * (form == "components"), 5).toarray()
    pairs = np.r_[rng.integers(size, size=(2 * size, 2)), np.argwhere(W)[::5]]
    same = classes[pairs[:, 0]] == classes[pairs[:, 1]]
    links = Constraints(size, pairs[same][: size // 2], pairs[~same][::4])
    if form == "closed":
        links = links.propagate()
    elif form in ("tracks", "cannot only"):
        links = Constraints.from_tracks(np.arange(size) // 4, rng.integers(4 * size, size=size))
        links = links.only("cannot") if form == "cannot only" else links
    vectors = edited_embedding(unit_edges(W), known_blocks(links), 3)
    W /= W.max()
    for (a, b), weight in ((links.must_link.T, 1), (links.cannot_link.T, 0)):
        W[a, b] = W[b, a] = weight
    assert vectors.T @ vectors == pytest.approx(np.eye(3), abs=1e-8)
    lowest = np.diag(np.linalg.eigvalsh(laplacian(W))[:3])
    assert vectors.T @ laplacian(W) @ vectors == pytest.approx(lowest, abs=1e-6)
