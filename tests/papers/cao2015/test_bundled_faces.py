import numpy as np
import pytest

from pairclust import CSCAP, Constraints
from pairclust.core.scores import matched_accuracy
from pairclust.faces.descriptors import describe
from pairclust.faces.sampling import sample_faces
from pairclust.papers.cao2015.data.face_set import NOT_A_FACE
from pairclust.papers.cao2015.data.loading import load_faces
from pairclust.papers.cao2015.data.orl import load_orl


def test_no_repaired_photograph_is_sheared():
    images, people = load_orl()
    assert images.shape == (398, 112, 92)
    assert np.flatnonzero(np.bincount(people) != 10).tolist() == [7, 8]
    # A stray byte moves every later row sideways, so rows would match best at a shift.
    rows = images.astype(int)
    misfit = [abs(rows[:, 1:] - np.roll(rows[:, :-1], s, axis=2)).mean(axis=2) for s in (-1, 0, 1)]
    assert (np.minimum(misfit[0], misfit[2]) < 0.6 * misfit[1]).sum() <= 5


@pytest.mark.parametrize(
    ("name", "people", "tracks", "false_tracks", "has_cannot_links"),
    [("orl-film", 5, 50, 0, True), ("orl-series", 9, 108, 18, True), ("orl-web", 8, 48, 0, False)],
)
def test_simulated_links_are_true(name, people, tracks, false_tracks, has_cannot_links):
    faces = load_faces(name, "unused", 1)
    assert (len(faces.people), len(set(faces.tracks))) == (people, tracks)
    assert len(set(faces.tracks[faces.labels == NOT_A_FACE])) == false_tracks
    links = Constraints.from_tracks(faces.tracks, faces.frames)
    assert links.violations(faces.labels) == []
    assert (len(links.cannot_link) > 0) == has_cannot_links


def test_simulated_tracks_follow_the_seed_and_are_neither_trivial_nor_hopeless():
    faces, again, other = (load_faces("orl-film", "unused", seed) for seed in (0, 0, 1))
    assert np.array_equal(faces.images, again.images)
    assert not np.array_equal(faces.images, other.images)
    sample = sample_faces(faces.tracks, 3, np.random.default_rng(0))
    intensity = describe(faces.images[sample], faces.intensity_shape)["intensity"]
    labels = CSCAP(5, random_state=0).fit_predict(intensity)
    assert 0.4 < matched_accuracy(faces.labels[sample], labels) < 0.9
