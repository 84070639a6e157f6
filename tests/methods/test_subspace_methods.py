"""SSC, CS-VFC and CMVFC, against dense matrices written straight from the paper."""

import numpy as np
import pytest
from scipy.linalg import block_diag
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import check_estimator

from pairclust import CMVFC, CSVFC, SSC, Constraints
from pairclust.core.scores import matched_accuracy, nmi
from pairclust.papers.cao2015.data.loading import load_faces

TRACKS = np.arange(36) // 3
LINKS = Constraints.from_tracks(TRACKS, np.r_[np.arange(27) % 9, 9 + np.arange(9)])


def random_graph(seed, n=36):
    rng = np.random.default_rng(seed)
    weights = np.triu(rng.random((n, n)) * (rng.random((n, n)) < min(0.3, 20 / n)), 1)
    return weights + weights.T


def dense(pairs, n):
    matrix = np.zeros((n, n))
    matrix[pairs[:, 0], pairs[:, 1]] = 1
    return matrix + matrix.T


def normalised(matrix, degrees=None):
    roots = np.sqrt(np.maximum(matrix.sum(axis=1) if degrees is None else degrees, 1e-300))
    return matrix / roots / roots[:, None]


def eq_13(graph, links, alpha, beta):
    must, cannot = (dense(pairs, len(graph)) for pairs in (links.must_link, links.cannot_link))
    return normalised(graph) + alpha * normalised(must) - beta * normalised(cannot)


def top(matrix, k):
    return np.linalg.eigh(matrix)[1][:, -k:]


@pytest.mark.parametrize("n", [36, 900])
def test_csvfc_takes_the_largest_eigenvalues_of_eq_13(n):
    graph, links = (
        random_graph(0, n),
        Constraints.from_tracks(np.arange(n) // 3, np.arange(n) % 150),
    )
    model = CSVFC(3, alpha=0.7, beta=1.4, affinity="precomputed").fit(graph, constraints=links)
    best = np.linalg.eigvalsh(eq_13(graph, links, 0.7, 1.4))[-3:].sum()
    assert model.objective_ == pytest.approx(best, rel=1e-6)


@pytest.mark.parametrize("method", [CSVFC, CMVFC])
@pytest.mark.parametrize("seed", range(3))
def test_the_solvers_error_does_not_scatter_items_that_no_eigenvector_reaches(method, seed):
    graph = block_diag(random_graph(seed, 180), *[1 - np.eye(2)] * 10)
    links = Constraints.from_tracks(np.r_[np.arange(180) // 3, 60 + np.arange(20)])
    assert abs(top(eq_13(graph, links, 1.0, 0.1), 11)[180:]).max() < 1e-12
    model = method(n_clusters=11, affinity="precomputed", random_state=0)
    assert len(set(model.fit(graph, constraints=links).labels_[180:])) == 1


def test_eq_7():
    graph, must, cannot = random_graph(0), dense(LINKS.must_link, 36), dense(LINKS.cannot_link, 36)
    model = CSVFC(3, link_form="additive", zeta=2.0, eta=0.5, affinity="precomputed")
    edited = normalised(graph + 2 * must - cannot / 2, (graph + 2 * must + cannot / 2).sum(axis=1))
    best = np.linalg.eigvalsh(edited)[-3:].sum()
    assert model.fit(graph, constraints=LINKS).objective_ == pytest.approx(best, rel=1e-6)


def test_cmvfc_follows_eq_18():
    graphs = [random_graph(seed) for seed in range(3)]
    model = CMVFC(3, gamma=0.5, n_sweeps=2, affinity="precomputed").fit(graphs, constraints=LINKS)
    matrices = [eq_13(graph, LINKS, 1.0, 0.1) for graph in graphs]
    embeddings = [top(matrix, 3) for matrix in matrices]
    for view in (0, 1, 2, 0, 1, 2):
        pull = sum(U @ U.T for other, U in enumerate(embeddings) if other != view)
        embeddings[view] = top(matrices[view] + 0.5 * pull, 3)
    for ours, expected in zip(model.embeddings_, embeddings, strict=True):
        np.testing.assert_allclose(ours @ ours.T, expected @ expected.T, atol=1e-3)


@pytest.mark.parametrize(("n", "gamma"), [(36, 0.1), (36, 1.5), (900, 1.0)])
def test_the_objective_never_falls(n, gamma):
    links = Constraints.from_tracks(np.arange(n) // 3, np.arange(n) % 150)
    model = CMVFC(4, gamma=gamma, n_sweeps=8, affinity="precomputed")
    trace = model.fit([random_graph(s, n) for s in range(3)], constraints=links).objective_trace_
    assert np.diff(trace).min() > -1e-9
    assert trace[-1] > trace[0]


@pytest.mark.parametrize("method", [SSC, CSVFC, CMVFC])
def test_subspaces_that_cross_are_told_apart(method):
    rng = np.random.default_rng(0)
    X = np.vstack([rng.normal(size=(30, 3)) @ rng.normal(size=(3, 30)) for _ in range(3)])
    assert adjusted_rand_score(np.arange(90) // 30, method(3, centre=False).fit_predict(X)) == 1


def test_linked_faces_do_not_code_each_other():
    X = np.random.default_rng(0).normal(size=(36, 10))
    graph = CSVFC(3).fit(X, constraints=LINKS).affinity_matrix_.toarray()
    assert graph.any()
    assert not graph[dense(np.r_[LINKS.must_link, LINKS.cannot_link], 36) > 0].any()


def test_a_single_view_method_refuses_several():
    with pytest.raises(ValueError, match="CSVFC takes one view"):
        CSVFC(2).fit([np.eye(4), np.eye(4)])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("method", [SSC, CSVFC, CMVFC])
def test_scikit_learns_checks(method):
    excused = {"check_clustering": "blobs in a plane are no union of subspaces"}
    check_estimator(method(2), expected_failed_checks=excused)


def test_the_scores_on_a_case_worked_by_hand():
    truth, labels = np.array([0, 0, 1, 1]), np.array([1, 1, 1, 0])
    assert matched_accuracy(truth, labels) == 0.75
    # The entropies are 1 and 0.8113 bits, and the mutual information is 0.3113.
    assert nmi(truth, labels) == pytest.approx(0.3113 / (1.8113 / 2), abs=1e-4)


def test_ssc_in_its_authors_setting_on_yale_b(mirror):
    faces = load_faces("yale-b-8", mirror, 0)
    pixels = faces.images.reshape(len(faces.images), -1)
    labels = SSC(8, alpha_z=None, centre=False).fit_predict(pixels)
    assert matched_accuracy(faces.labels, labels) >= 0.96
