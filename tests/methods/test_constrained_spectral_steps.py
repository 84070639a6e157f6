"""Each step of the default method against brute force, SciPy, scikit-learn or a case on paper."""

from itertools import product

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from scipy.special import softmax
from sklearn import kernel_ridge
from sklearn.datasets import make_blobs
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.metrics import silhouette_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from pairclust import Constraints
from pairclust.methods.constrained_spectral.experts import (
    Experts,
    Gaussians,
    KernelRidge,
    Neighbours,
)
from pairclust.methods.constrained_spectral.mixture import Mixture
from pairclust.methods.constrained_spectral.pairs import Beliefs, Evidence
from pairclust.methods.constrained_spectral.search import Search
from pairclust.methods.constrained_spectral.spaces import spaces_of
from pairclust.methods.constrained_spectral.starts import Starts, silhouette


def experts_on(points, evidence, k):
    spaces = spaces_of([points], True, slice(None))
    return Experts(spaces, [points], slice(None), evidence, k)


@pytest.mark.parametrize("seed", range(3))
def test_beliefs_on_a_tree_of_rules_and_votes_are_the_exact_marginals(seed):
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

    evidence = Evidence(links, 0)
    evidence.anchors = np.arange(0)
    beliefs = Beliefs(evidence, np.exp(scores))
    for _ in range(4):
        believed = beliefs(np.exp(scores), 5)
    exact = np.einsum("s,sic->ic", weights, np.eye(3)[states])
    assert softmax(believed, axis=1)[evidence.groups.labels] == pytest.approx(exact, abs=1e-6)
    wrong = np.array([evidence.votes.broken_by(state) for state in states])
    assert beliefs.chance_wrong == pytest.approx(weights @ wrong, abs=1e-6)
    assert beliefs.log_likelihood == pytest.approx(np.log(likelihood))


def test_peoples_answers_are_exact_under_a_table_of_confusions():
    answers = {"a": [0, 1, 1], "b": [1, 2, 3], "same": [True, False, True], "who": list("xxy")}
    evidence = Evidence(Constraints.from_frame(answers), None)
    priors = np.random.default_rng(0).dirichlet([1] * 3, 4)
    beliefs, states = Beliefs(evidence, priors), np.array(list(product(range(3), repeat=4)))
    beliefs.alike = np.array([[0.9, 0.5, 0.0], [0.5, 0.8, 0.1], [0.0, 0.1, 1.0]])
    beliefs.rates = np.array([[0.1, 0.2, 0.3], [0.05, 0.15, 0.25]])
    votes, (missed, false) = evidence.votes, beliefs.rates
    looks = beliefs.alike[states[:, votes.pairs[:, 0]], states[:, votes.pairs[:, 1]]]
    said_same = looks * (1 - missed) + (1 - looks) * false
    weights = np.where(votes.same, said_same, 1 - said_same).prod(axis=1)
    weights *= priors[range(4), states].prod(axis=1)
    for _ in range(4):
        believed = beliefs(priors, 5)
    exact = np.einsum("s,sic->ic", weights / weights.sum(), np.eye(3)[states])
    wrong = np.array([votes.broken_by(state) for state in states])
    assert softmax(believed, axis=1) == pytest.approx(exact)
    assert beliefs.chance_wrong == pytest.approx(weights @ wrong / weights.sum())
    assert beliefs.log_likelihood == pytest.approx(np.log(weights.sum()))


def test_the_table_finds_the_two_clusters_that_people_confuse():
    rng, classes = np.random.default_rng(0), np.arange(300) % 3
    a, b = rng.integers(150, size=(2, 6000)) + np.array([[0], [150]])
    chance = np.array([[0.95, 0.6, 0.05], [0.6, 0.95, 0.05], [0.05, 0.05, 0.95]])
    same = rng.random(6000) < chance[classes[a], classes[b]]
    links = Constraints.from_frame({"a": a, "b": b, "same": same, "who": a % 7}, range(300))
    beliefs = Beliefs(Evidence(links, None), priors := np.eye(3)[classes] + 1e-9)
    for _ in range(30):
        beliefs(priors, 3)
        beliefs.learn_rates()
    missed, false = beliefs.rates.mean(axis=1)
    assert false + (1 - missed - false) * beliefs.alike == pytest.approx(chance, abs=0.07)


def test_the_information_of_clear_clusters_is_their_entropy_and_of_random_ones_none():
    points, blob = make_blobs([200, 100, 100], centers=20 * np.eye(3), random_state=0)
    experts = experts_on(points, evidence := Evidence(Constraints(400), None), 3)
    fit = Mixture(experts, evidence, blob, 3).run()
    assert fit.information() == pytest.approx(1.5 * np.log(2), abs=0.05)
    fit.labels = np.random.default_rng(0).permutation(blob)
    assert fit.information() < 0


def test_the_silhouette_is_near_scikit_learns():
    points, blob = make_blobs(200, 20, centers=4, cluster_std=4, random_state=0)
    assert silhouette(points, blob) == pytest.approx(silhouette_score(points, blob), abs=0.01)


def test_a_cannot_link_parts_two_large_groups_that_the_features_would_join():
    evidence = Evidence(Constraints.from_labels(np.arange(200) // 100), 0)
    priors = np.repeat([[0.95, 0.05], [0.7, 0.3]], 100, axis=0)
    assert Beliefs(evidence, priors)(priors, 10).argmax(axis=1).tolist() == [0, 1]


def test_the_kernel_regression_and_its_left_out_guesses_are_scikit_learns():
    points, blob = make_blobs(30, 3, centers=3, cluster_std=4, random_state=0)
    classes, bundles = np.eye(3)[blob], np.arange(30) // 3
    theirs = kernel_ridge.KernelRidge(0.05, kernel="precomputed")
    kernel = 1 + rbf_kernel(points, gamma=0.5 / points.var(axis=0).sum())
    left_out = cross_val_predict(theirs, kernel, classes, groups=bundles, cv=LeaveOneGroupOut())
    ours = KernelRidge(points, bundles, np.arange(30))
    fitted = theirs.fit(kernel, classes).predict(kernel)
    for scores, guesses in ((ours(classes), left_out), (ours(classes, points), fitted)):
        assert scores / 8 == pytest.approx(guesses - guesses.max(axis=1, keepdims=True))


def test_must_links_alone_do_not_speak_for_one_huge_cluster():
    classes, huge = np.arange(60) % 3, np.minimum(np.arange(60), 2)
    evidence = Evidence(Constraints(60, [(i, i + 3) for i in range(6, 50)]), 0)
    experts = experts_on(np.random.default_rng(0).normal(size=(60, 4)), evidence, 3)
    search = Search(experts, evidence, Starts(experts, 3, 0))
    assert search.log_likelihood(classes) > search.log_likelihood(huge) + 30


@pytest.mark.parametrize("seed", range(3))
def test_the_tree_is_scipys_average_linkage(seed):
    points = np.random.default_rng(seed).normal(size=(40, 3))
    experts = experts_on(points, Evidence(Constraints(40), None), 2)
    weights = sum(each.graph.toarray() for each in experts.neighbours)
    theirs, starts = linkage(100 - squareform(weights), "average"), Starts(experts, 2, 0)
    for k in (2, 3, 7, 20):
        assert ari(starts.plain(k)[1], fcluster(theirs, k, "maxclust")) == 1


def test_four_far_items_are_cut_off_though_they_have_twelve_neighbours():
    points, blob = make_blobs([100, 4], centers=[[0, 0], [30, 0]], random_state=0)
    rows = Neighbours(points, np.arange(104), 12).graph.toarray()[blob == 1]
    assert rows[:, blob == 0].sum() / rows.sum() < 1e-3


def test_the_gaussians_are_linear_discriminant_analysis():
    points, blob = make_blobs(3000, 3, centers=3, cluster_std=6, random_state=0)
    ours = Gaussians(points, np.arange(3000))(np.eye(3)[blob], points)
    theirs = LinearDiscriminantAnalysis().fit(points, blob).predict_proba(points)
    assert np.exp(ours) == pytest.approx(theirs, abs=0.005)


def test_gaussians_of_their_own_shapes_are_quadratic_discriminant_analysis():
    points, blob = make_blobs(30_000, 3, centers=3, cluster_std=[4, 6, 8], random_state=0)
    ours = Gaussians(points, np.arange(30_000), quadratic=True)(np.eye(3)[blob], points)
    theirs = QuadraticDiscriminantAnalysis().fit(points, blob).predict_proba(points)
    assert np.exp(ours) == pytest.approx(theirs, abs=0.005)


KINDS = {
    "linear": Gaussians,
    "quadratic": lambda *given: Gaussians(*given, quadratic=True),
    "neighbours": lambda *given: Neighbours(*given, 12),
    "kernel": lambda *given: KernelRidge(*given, np.arange(30)),
}


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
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
