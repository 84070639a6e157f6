"""Each step of the default method against brute force, SciPy, scikit-learn or a case on paper."""

from dataclasses import replace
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
from pairclust.methods.constrained_spectral.experts import (
    Experts,
    Gaussians,
    KernelRidge,
    Neighbours,
)
from pairclust.methods.constrained_spectral.score import Score, silhouette
from pairclust.methods.constrained_spectral.spaces import spaces_of
from pairclust.methods.constrained_spectral.starts import Graph, Starts, cut


@pytest.mark.parametrize("seed", range(3))
def test_beliefs_on_a_tree_of_rules_and_votes_are_the_exact_marginals(seed, monkeypatch):
    musts = {(0, 1): 1.0, (2, 3): 0.8, (3, 4): 0.6}
    cannots = {(1, 2): 1.0, (2, 3): 0.7, (3, 5): 0.9, (0, 1): 0.9}
    links = Constraints(6, musts, cannots, list(musts.values()), list(cannots.values()))
    scores = np.log(np.random.default_rng(seed).dirichlet([1] * 3, 6))
    states = np.array(list(product(range(3), repeat=6)))
    weights = np.exp(scores[range(6), states].sum(axis=1))
    for pairs, same in ((musts, True), (cannots, False)):
        for (a, b), right in pairs.items():
            weights *= np.where((states[:, a] == states[:, b]) == same, right, 1 - right)
    likelihood = weights.sum()
    weights /= likelihood

    monkeypatch.setattr(Beliefs, "trust", 1.0)  # So that no item is misjudged as a whole.
    evidence = replace(Evidence.of(links, 0), anchors=np.arange(0))
    beliefs = Beliefs(evidence, 3)
    for _ in range(4):
        believed = beliefs(np.exp(scores), 5)
    exact = np.einsum("s,sic->ic", weights, np.eye(3)[states])
    assert softmax(believed, axis=1)[evidence.groups.labels] == pytest.approx(exact, abs=1e-6)
    wrong = np.array([evidence.votes.broken_by(state) for state in states])
    assert beliefs.chance_wrong == pytest.approx(weights @ wrong, abs=1e-6)
    assert beliefs.log_likelihood == pytest.approx(np.log(likelihood))


def test_the_silhouette_is_near_scikit_learns():
    points, blob = make_blobs(200, 20, centers=4, cluster_std=4, random_state=0)
    assert silhouette(points, blob) == pytest.approx(silhouette_score(points, blob), abs=0.01)


def test_a_cannot_link_parts_two_large_groups_that_the_features_would_join():
    evidence = Evidence.of(Constraints.from_labels(np.arange(200) // 100), 0)
    priors = np.repeat([[0.95, 0.05], [0.7, 0.3]], 100, axis=0)
    assert Beliefs(evidence, 2)(priors, 10).argmax(axis=1).tolist() == [0, 1]


def test_the_kernel_regression_and_its_left_out_guesses_are_scikit_learns():
    points, blob = make_blobs(30, 3, centers=3, cluster_std=4, random_state=0)
    classes, fits = np.eye(3)[blob] - 1 / 3, []
    for gamma, ridge in product([0.3, 1, 3], [0.01, 0.1, 1]):
        theirs = kernel_ridge.KernelRidge(ridge, kernel="precomputed")
        kernel = 1 + rbf_kernel(points, gamma=gamma / points.var(axis=0).sum())
        left_out = cross_val_predict(theirs, kernel, classes, cv=30)
        fits.append((np.sum((left_out - classes) ** 2), left_out))
    error, left_out = min(fits, key=lambda fit: fit[0])
    ours = KernelRidge(points, blob)
    assert ours.error == pytest.approx(error)
    assert (ours(classes).argmax(axis=1) == left_out.argmax(axis=1)).all()


def test_must_links_alone_do_not_speak_for_one_huge_cluster():
    classes, huge = np.arange(60) % 3, np.minimum(np.arange(60), 2)
    evidence = Evidence.of(Constraints(60, [(i, i + 3) for i in range(6, 50)]), 0)
    views = [np.random.default_rng(0).normal(size=(60, 4))]
    experts = Experts(spaces_of(views, True, slice(None)), views, np.arange(60), 3)
    score = Score(Starts(experts, evidence, 3, 0), evidence.listed)
    assert score.pairs(classes) > score.pairs(huge) + 30


@pytest.mark.parametrize("seed", range(3))
def test_the_tree_is_scipys_average_linkage(seed):
    rng = np.random.default_rng(seed)
    weights = squareform(rng.random(780) * (rng.random(780) < 0.4))
    theirs = linkage(10 - squareform(weights), "average")
    tree = Graph(sparse.csr_array(weights), np.arange(40), 1).average_linkage()
    for k in (2, 3, 7, 20):
        assert ari(cut(tree, k), fcluster(theirs, k, "maxclust")) == 1


def test_four_far_items_are_cut_off_though_they_have_twelve_neighbours():
    points, blob = make_blobs([100, 4], centers=[[0, 0], [30, 0]], random_state=0)
    rows = Neighbours(points, np.arange(104), 12).graph.toarray()[blob == 1]
    assert rows[:, blob == 0].sum() / rows.sum() < 1e-3


def test_the_gaussians_are_linear_discriminant_analysis():
    points, blob = make_blobs(3000, 3, centers=3, cluster_std=6, random_state=0)
    ours = Gaussians(points, np.arange(3000))(np.eye(3)[blob], points)
    theirs = LinearDiscriminantAnalysis().fit(points, blob).predict_proba(points)
    assert np.exp(ours) == pytest.approx(theirs, abs=0.005)


@pytest.mark.parametrize("kind", [Gaussians, lambda *given: Neighbours(*given, 12)])
def test_no_item_or_its_bundle_predicts_itself(kind):
    points, blob = make_blobs(60, 3, centers=3, cluster_std=6, random_state=0)
    expert, changed = kind(points, np.arange(60) // 2), blob.copy()
    changed[:2] = (blob[:2] + 1) % 3
    before, after = (expert(np.eye(3)[labels]) for labels in (blob, changed))
    assert after[:2] == pytest.approx(before[:2])
    assert after[2:] != pytest.approx(before[2:])


def test_columns_keep_their_units_too_only_if_they_seem_to_share_one():
    noise = np.random.default_rng(0).normal(size=(200, 2))
    gapped = noise + np.outer(np.arange(200) % 2, [50, 0])
    firsts = [spaces_of([X], True, slice(None))[0].factors for X in (gapped, noise * [25, 1])]
    assert [a / b for a, b in firsts] == pytest.approx([1, 1 / 25], rel=0.2)
