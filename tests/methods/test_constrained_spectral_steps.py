"""Each step of the default method against brute force, SciPy, scikit-learn or a case on paper."""

from itertools import product

import numpy as np
import pytest
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from scipy.special import softmax
from sklearn import kernel_ridge
from sklearn.datasets import make_blobs
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.metrics import silhouette_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import cross_val_predict

from pairclust import Constraints
from pairclust.methods.constrained_spectral.beliefs import Beliefs
from pairclust.methods.constrained_spectral.evidence import Evidence
from pairclust.methods.constrained_spectral.graph import escape, graph_of, modularity
from pairclust.methods.constrained_spectral.labelled import KernelRidge
from pairclust.methods.constrained_spectral.search import silhouette
from pairclust.methods.constrained_spectral.spaces import spaces_of
from pairclust.methods.constrained_spectral.tree import Tree
from pairclust.methods.constrained_spectral.voters import OwnShapes, SharedShape


@pytest.mark.parametrize("seed", range(3))
def test_beliefs_on_a_tree_of_rules_and_votes_are_the_exact_marginals(seed):
    musts = {(0, 1): 1.0, (2, 3): 0.8, (3, 4): 0.6}
    cannots = {(1, 2): 1.0, (2, 3): 0.7, (3, 5): 0.9, (0, 1): 0.9}
    links = Constraints(6, musts, cannots, list(musts.values()), list(cannots.values()))
    scores = np.random.default_rng(seed).normal(size=(6, 3))
    states = np.array(list(product(range(3), repeat=6)))
    weights = np.exp(scores[range(6), states].sum(axis=1))
    for pairs, same in ((musts, True), (cannots, False)):
        for (a, b), right in pairs.items():
            weights *= np.where((states[:, a] == states[:, b]) == same, right, 1 - right)
    weights /= weights.sum()

    evidence = Evidence.of(links, 0)
    beliefs = Beliefs(evidence, 3)
    for _ in range(4):
        believed = beliefs(scores, 5)
    exact = np.einsum("s,sic->ic", weights, np.eye(3)[states])
    assert softmax(believed, axis=1)[evidence.groups.labels] == pytest.approx(exact, abs=1e-6)
    wrong = np.array([evidence.votes.broken_by(state) for state in states])
    assert beliefs.chance_wrong == pytest.approx(weights @ wrong, abs=1e-6)


def test_a_cannot_link_parts_two_large_groups_that_the_features_would_join():
    evidence = Evidence.of(Constraints.from_labels(np.arange(200) // 100), 0)
    scores = np.repeat([[0.0, -3], [0, -1]], 100, axis=0)
    assert Beliefs(evidence, 2)(scores, 10).argmax(axis=1).tolist() == [0, 1]


def test_the_kernel_regression_and_its_left_out_guesses_are_scikit_learns():
    points, blob = make_blobs(30, 3, centers=3, cluster_std=4, random_state=0)
    classes = np.eye(3)[blob]
    for fit in KernelRidge.fits(0, points, classes):
        theirs = kernel_ridge.KernelRidge(fit.ridge, kernel="precomputed")
        given = 1 + rbf_kernel(points, gamma=fit.gamma), classes - 1 / 3
        assert fit(points) == pytest.approx(theirs.fit(*given).predict(given[0]) + 1 / 3)
        assert fit.left_out == pytest.approx(cross_val_predict(theirs, *given, cv=30) + 1 / 3)


def test_support_is_the_log_likelihood_of_the_answers():
    labels = np.array([0, 0, 1, 1])
    evidence = Evidence.of(Constraints(4, [(0, 1)], [(1, 2)]), 0)
    # Both guesses are right, and 0.2% of each is blind, which is right half of the time.
    assert evidence.support(np.eye(2)[labels], labels) == pytest.approx(2 * np.log(0.999))


def test_between_counts_an_item_in_many_pairs_counts_once():
    labels = np.arange(6) // 3
    same = np.equal(*labels[(pairs := np.column_stack(np.triu_indices(6, 1))).T])
    evidence = Evidence.of(Constraints(6, pairs[same], pairs[~same]), 0)
    # All 15 answers are tests, and each item is in five of them.
    assert evidence.support(np.eye(2)[labels], labels) == pytest.approx(15 * np.log(0.999))
    between = evidence.support(np.eye(2)[labels], labels, far=~same)
    assert between == pytest.approx(3 * np.log(0.999))


def test_must_links_alone_do_not_speak_for_one_huge_cluster():
    classes, huge = np.arange(60) % 3, np.minimum(np.arange(60), 2)
    evidence = Evidence.of(Constraints(60, [(i, i + 3) for i in range(6, 50)]), 0)
    fits = [evidence.support(np.eye(3)[labels], labels) for labels in (classes, huge)]
    assert fits[0] > fits[1] + 30


@pytest.mark.parametrize("seed", range(3))
def test_the_tree_is_scipys_average_linkage(seed):
    rng = np.random.default_rng(seed)
    weights = squareform(rng.normal(1, 1, 780) * (rng.random(780) < 0.4))
    theirs = linkage(10 - squareform(weights), "average")
    tree = Tree.of(sparse.csr_array(weights), np.arange(40))
    for k in (2, 3, 7, 20):
        assert ari(tree.cut(k), fcluster(theirs, k, "maxclust")) == 1


def test_cut_and_modularity_of_two_triangles_and_a_bridge():
    edges = np.kron(np.eye(2), 1 - np.eye(3))
    edges[2, 3] = edges[3, 2] = 1
    graph, labels = sparse.csr_array(edges), np.arange(6) // 3
    assert (escape(graph, labels), modularity(graph, labels)) == pytest.approx((1 / 7, 5 / 14))


def test_four_far_items_are_cut_off_though_they_have_twelve_neighbours():
    points, blob = make_blobs([100, 4], centers=[[0, 0], [30, 0]], random_state=0)
    assert escape(graph_of(points, 12, np.arange(104))[0], blob) < 1e-3


def test_the_silhouette_is_near_scikit_learns():
    points, blob = make_blobs(200, 20, centers=4, cluster_std=4, random_state=0)
    assert silhouette(points, blob) == pytest.approx(silhouette_score(points, blob), abs=0.01)


def test_the_shared_shape_is_linear_discriminant_analysis():
    points, blob = make_blobs(3000, 3, centers=3, cluster_std=6, random_state=0)
    votes = SharedShape(points, np.arange(3000)).fitted(np.eye(3)[blob]).votes(points)
    theirs = LinearDiscriminantAnalysis().fit(points, blob).predict_proba(points)
    assert np.exp(votes) == pytest.approx(theirs, abs=0.005)


@pytest.mark.parametrize("voter", [SharedShape, OwnShapes])
def test_no_item_or_its_bundle_votes_for_itself(voter):
    points, blob = make_blobs(60, 3, centers=3, cluster_std=6, random_state=0)
    model, changed = voter(points, np.arange(60) // 2), blob.copy()
    changed[:2] = (blob[:2] + 1) % 3
    before, after = (model.held_out_votes(np.eye(3)[labels]) for labels in (blob, changed))
    assert after[:2] == pytest.approx(before[:2])
    assert after[2:] != pytest.approx(before[2:])


def test_columns_keep_their_units_too_only_if_they_seem_to_share_one():
    noise = np.random.default_rng(0).normal(size=(200, 2))
    gapped = noise + np.outer(np.arange(200) % 2, [50, 0])
    names = [[space.name for space in spaces_of(X, 0, True)] for X in (gapped, noise * [25, 1])]
    assert names == [["by range", "standardised", "as given"], ["by range", "standardised"]]
