from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from pairclust import Constraints
from pairclust.core.sources import workflow_root
from pairclust.faces.sampling import recut_tracks, sample_faces

TRACKS = np.array([7, 2, 7, 7, 5, 2, 7, 7, 2])


def test_each_track_gives_its_share_without_repeats_and_each_face_is_as_likely():
    rng = np.random.default_rng(0)
    samples = np.array([sample_faces(TRACKS, 2, rng) for _ in range(2000)])
    assert (TRACKS[samples] == [2, 2, 5, 7, 7]).all()
    assert all(len(set(sample)) == 5 for sample in samples)
    chances = [{7: 2 / 5, 2: 2 / 3, 5: 1}[track] for track in TRACKS]
    np.testing.assert_allclose(np.bincount(samples.ravel()) / 2000, chances, atol=0.04)


def test_a_larger_sample_holds_the_smaller():
    small, large = (set(sample_faces(TRACKS, m, np.random.default_rng(3))) for m in (1, 3))
    assert small < large


@pytest.mark.parametrize("per_track", [1, 5])
def test_all_32_overlaps_in_tears_of_steel_survive_sampling(per_track):
    table = pd.read_csv(workflow_root() / "data/tears-of-steel-faces.csv")
    cast = table[table["label"].str.startswith("cast")]
    on_screen = cast.groupby("frame")["track"].agg(sorted)
    overlaps = {pair for tracks in on_screen for pair in combinations(tracks, 2)}
    tracks = cast["track"].to_numpy()
    sample = sample_faces(tracks, per_track, np.random.default_rng(0))
    links = Constraints.from_tracks(tracks, cast["frame"]).subset(sample)
    assert {tuple(sorted(pair)) for pair in tracks[sample][links.cannot_link]} == overlaps
    assert len(overlaps) == 32


def test_recut_tracks_are_runs_that_wrap_round_within_a_person():
    labels = np.repeat([0, 1], 64)
    indices, tracks = recut_tracks(labels, (6, 10), np.random.default_rng(0))
    assert np.array_equal(labels[indices], np.repeat([0, 1], 60))
    assert np.array_equal(tracks, np.repeat(np.arange(12), 10))
    assert set(np.diff(indices.reshape(2, 60)).ravel()) == {1, -63}
    with pytest.raises(ValueError, match="person 0 has 64 photographs; the cut needs 70"):
        recut_tracks(labels, (7, 10), np.random.default_rng(0))
