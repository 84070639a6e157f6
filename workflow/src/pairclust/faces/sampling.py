"""Drawing the faces that one repetition clusters."""

import numpy as np

from pairclust.core.settings import check_count
from pairclust.core.types import IntArray


def sample_faces(tracks: IntArray, per_track: int, rng: np.random.Generator) -> IntArray:
    """The indices of min(``per_track``, length) different faces of each track, sorted by track.

    From the same seed, a larger ``per_track`` gives a superset.
    """
    check_count("per_track", per_track)
    shuffled = np.lexsort((rng.random(len(tracks)), tracks))
    place_in_track = np.arange(len(tracks)) - np.searchsorted(tracks[shuffled], tracks[shuffled])
    chosen = shuffled[place_in_track < per_track]
    return chosen[np.lexsort((chosen, tracks[chosen]))]


def recut_tracks(
    labels: IntArray, cut: tuple[int, int], rng: np.random.Generator
) -> tuple[IntArray, IntArray]:
    """Simulated tracks from still photographs: the indices taken, and the track of each.

    ``cut`` is (tracks a person, faces a track). Each person's run of photographs starts at a
    random one and wraps round.
    """
    tracks_per_person, length = cut
    needed = tracks_per_person * length
    runs = []
    for person in np.unique(labels):
        own = np.flatnonzero(labels == person)
        if len(own) < needed:
            raise ValueError(f"person {person} has {len(own)} photographs; the cut needs {needed}")
        runs.append(np.roll(own, -rng.integers(len(own)))[:needed])
    indices = np.concatenate(runs)
    return indices, np.arange(len(indices)) // length
