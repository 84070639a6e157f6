"""Simulated tracks from the ORL photographs, at the size of the paper's TBBT."""

import numpy as np

from pairclust.core.types import IntArray, Pixels
from pairclust.faces.simulation import simulate_track
from pairclust.papers.cao2015.data.orl import load_orl

TRACKS, FACES, PEOPLE, SHAPE = 385, 17_168, 9, (50, 50)


def made_tracks(
    n_tracks: int, n_faces: int, n_people: int, rng: np.random.Generator
) -> tuple[Pixels, IntArray, IntArray]:
    """Faces, each one's track, and each track's person. Photographs repeat if there are too few."""
    photographs, people = load_orl()
    usable = np.flatnonzero(people < n_people)
    chosen = np.resize(rng.permutation(usable), n_tracks)
    tracks = np.arange(n_faces) * n_tracks // n_faces
    lengths = np.bincount(tracks)
    faces = [simulate_track(photographs[i], n, rng) for i, n in zip(chosen, lengths, strict=True)]
    return np.concatenate(faces), tracks, people[chosen]
