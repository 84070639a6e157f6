from itertools import combinations, product

import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.metrics import adjusted_rand_score

from benchmarks.cosc import AUTHORS_COSC, digits_fit
from pairclust import COSC, Constraints, InconsistentConstraints
from pairclust.constraints.links import known_blocks
from pairclust.graphs.affinity import unit_edges
from pairclust.methods.cosc import recursive_split
from pairclust.methods.cosc.splits import merged_graph


def true_links(classes, count, rng):
    pairs = rng.permutation(list(combinations(range(len(classes)), 2)))[:count]
    same = classes[pairs[:, 0]] == classes[pairs[:, 1]]
    return Constraints(len(classes), pairs[same], pairs[~same])


def random_graph(size, rng):
    upper = np.triu(rng.random((size, size)) * (rng.random((size, size)) < 0.4), 1)
    upper += np.diag(rng.uniform(0.1, 1, size - 1), 1)
    return upper + upper.T


def normalised_cut(W, labels):
    return sum(W[labels == c][:, labels != c].sum() / W[labels == c].sum() for c in set(labels))


@pytest.mark.parametrize("seed", range(40))
def test_two_clusters_match_brute_force(seed):
    rng = np.random.default_rng(seed)
    W, links = random_graph(10, rng), true_links(np.arange(10) % 2, seed % 8, rng)
    splits = np.array(list(product([0, 1], repeat=10)))[1:512]
    for pairs, same in ((links.must_link, True), (links.cannot_link, False)):
        splits = splits[((splits[:, pairs[:, 0]] == splits[:, pairs[:, 1]]) == same).all(axis=1)]
    model = COSC(2, affinity="precomputed", random_state=0).fit(W, constraints=links)
    assert model.violations_ == []
    lowest = min(normalised_cut(W, split) for split in splits)
    assert normalised_cut(W, model.labels_) == pytest.approx(lowest)


@pytest.mark.parametrize("count", [1, 10, 30, 55, 200])
@pytest.mark.parametrize("n_starts", [1, 10])
def test_two_clusters_meet_every_pair_though_the_features_say_otherwise(count, n_starts):
    rng = np.random.default_rng(count)
    X = rng.normal(size=(60, 2)) + 100 * rng.integers(3, size=(60, 1))
    links = true_links(rng.integers(2, size=60), count, rng)
    model = COSC(2, n_starts=n_starts, random_state=0).fit(X, constraints=links)
    assert (model.violations_, set(model.labels_)) == ([], {0, 1})


def test_an_odd_cycle_is_refused_for_two_clusters():
    with pytest.raises(InconsistentConstraints, match="more than 2 clusters"):
        COSC(2).fit(np.eye(5), constraints=Constraints(5, cannot_link=[(0, 1), (1, 2), (0, 2)]))


def test_the_recursion_scores_its_clusters_on_the_whole_unmerged_graph():
    rng = np.random.default_rng(0)
    W = random_graph(30, rng)
    groups = known_blocks(true_links(np.arange(30) % 5, 40, rng).propagate())
    cut, labels = recursive_split(merged_graph(unit_edges(W), groups), 5, rng, {})
    assert set(labels) == set(range(5))
    assert cut == pytest.approx(normalised_cut(W, labels[groups.labels]))


def test_threads_do_not_change_the_result():
    X = load_digits().data[:200]
    one, two = (COSC(6, n_jobs=n, random_state=0).fit_predict(X) for n in (1, 2))
    assert adjusted_rand_score(one, two) == 1


@pytest.mark.parametrize(("digits", "n_pairs", "theirs"), AUTHORS_COSC)
def test_digits_are_no_worse_than_with_the_authors_code(digits, n_pairs, theirs):
    """On the benchmark's three draws: single draws of 1,000 pairs run from 0.82 to 0.97."""
    scores = [digits_fit(digits, n_pairs, seed)["ARI"] for seed in range(3)]
    assert np.mean(scores) >= theirs - 0.03
