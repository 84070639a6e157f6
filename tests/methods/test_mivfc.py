import colorsys

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from pairclust import MIVFC, Constraints
from pairclust.methods.mivfc import hue_saturation_bins, mutual_information

TRUTH = np.arange(24) // 8


def test_similarities_against_scikit_learns_mutual_information():
    rng = np.random.default_rng(0)
    bins = (rng.integers(0, 9, 200) + rng.integers(0, 3, (40, 200))).astype(np.uint8)
    bins[-2:] = 4
    found = mutual_information(bins)
    for a in (0, 33, 39):
        # With I = H(a) + H(b) - H(a, b), the similarity is 1 / (2 - NMI).
        expected = [1 / (2 - normalized_mutual_info_score(bins[a], row)) for row in bins]
        np.testing.assert_allclose(found[a], expected)


def test_hue_and_saturation_against_colorsys():
    pixels = np.r_[np.random.default_rng(0).random((300, 3)), [[0, 0, 0], [1, 1, 1], [1, 0, 0]]]
    colours = [colorsys.rgb_to_hsv(*pixel) for pixel in pixels]
    expected = [8 * int(8 * hue) + min(int(8 * saturation), 7) for hue, saturation, _ in colours]
    assert hue_saturation_bins(pixels.reshape(1, -1), 8)[0].tolist() == expected


def test_a_picture_and_its_negative_are_alike():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3, 900))[TRUTH] + rng.normal(0, 0.2, (24, 900))
    X[::2] *= -1
    assert adjusted_rand_score(TRUTH, MIVFC(3, random_state=0).fit_predict(X)) == 1
    assert adjusted_rand_score(TRUTH, KMeans(3, random_state=0).fit_predict(X)) < 0.5


def test_colour_ignores_brightness():
    rng = np.random.default_rng(0)
    X = (rng.random((3, 400, 3))[TRUTH] * rng.uniform(1, 255, (24, 400, 1))).reshape(24, -1)
    method = MIVFC(3, channels="hue-saturation", random_state=0)
    assert adjusted_rand_score(TRUTH, method.fit_predict(X)) == 1
    with pytest.raises(ValueError, match="red, green and blue"):
        method.fit(X[:, 1:])


@pytest.mark.parametrize("kind", ["must", "cannot"])
def test_either_kind_of_link_sorts_pure_noise(kind):
    X = np.random.default_rng(0).random((24, 500))
    links = Constraints.from_tracks(TRUTH, np.zeros(24)).only(kind)
    assert (
        adjusted_rand_score(TRUTH, MIVFC(3, random_state=0).fit_predict(X, constraints=links)) == 1
    )


def test_true_cannot_links_do_no_harm_unless_they_leave_the_similaritys_range():
    rng = np.random.default_rng(0)
    truth = np.arange(90) // 30
    X = rng.normal(size=(3, 900))[truth] + rng.normal(0, 0.8, (90, 900))
    frames = np.where(np.arange(90) % 30 < 9, np.arange(90) % 30 // 3, 10 + np.arange(90))
    links = Constraints.from_tracks(np.arange(90) // 3, frames).only("cannot")
    inside, below = (
        MIVFC(3, random_state=0, **setting).fit_predict(X, constraints=links)
        for setting in ({}, {"cannot_similarity": 0})
    )
    assert adjusted_rand_score(truth, inside) == 1
    assert adjusted_rand_score(truth, below) < 0.3
