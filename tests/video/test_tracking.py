import numpy as np

from pairclust.video.detection import Box
from pairclust.video.sighting import Sighting
from pairclust.video.tracking import link_tracks


def tracks_of(*moments):
    """Each moment is the left edges of its faces, which are 100 wide and of one colour."""
    sightings = [
        Sighting(0, n / 4, (n + 1) / 4, 0.25, True, n, {n: Box(left, 0, 100, 100)})
        for n, lefts in enumerate(moments)
        for left in lefts
    ]
    return link_tracks(sightings, [np.ones(1)] * len(sightings))


def test_faces_side_by_side_keep_their_tracks_over_a_gap():
    assert tracks_of([0, 150], [10], [20, 160]) == [[0, 2, 3], [1, 4]]


def test_tracks_end_where_two_people_cross():
    assert tracks_of([0, 150], [0, 100], [50], [0]) == [[0, 2], [1, 3], [4, 5]]
