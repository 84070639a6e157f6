"""The default preset: dlib's detector, landmarks and embedding, then constrained linkage."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

import numpy as np
from sklearn.metrics import pairwise_distances_argmin_min

from pairclust.cast.footage import Footage
from pairclust.cast.linkage import Linkage
from pairclust.cast.preset import Preset, Tools
from pairclust.cast.store import Store
from pairclust.core.threads import progress, row_blocks
from pairclust.core.types import FloatArray
from pairclust.video.detection import HogDetector
from pairclust.video.embedding import SAME_PERSON, LandmarkAligner, embed
from pairclust.video.models import opened_models
from pairclust.video.tracking import Track, is_long_enough, is_sure

_LEAST_SAMPLES = 3
_SIGHTINGS_A_SAMPLE = 12
_FACES_A_COMMIT = 48


@contextmanager
def _tools(models: Path | None) -> Iterator[Tools]:
    detector = HogDetector()
    with opened_models(models) as files:

        def refine(store: Store, tracks: list[Track]) -> list[Track]:
            embedded = _embed_samples(store, tracks, files.network)
            pieces = [piece for track in tracks for piece in _pieces(store, track, embedded)]
            pieces = [piece for piece in pieces if is_long_enough(piece, store.sightings)]
            return _credible(store, pieces)

        yield Tools(detector, LandmarkAligner(files.landmarks), refine)


def _embed_samples(store: Store, tracks: list[Track], network: Path) -> set[int]:
    """Embed faces spread over each track, and bisect wherever two of them are different people."""
    stored = store.having("embedding")
    embedded: set[int] = set()
    wanted = [index for track in tracks for index in _spread(track)]
    while wanted:
        missing = [index for index in wanted if index not in stored]
        for block in progress(row_blocks(len(missing), _FACES_A_COMMIT), "Describing faces"):
            vectors = embed([store.picture("crop", index) for index in missing[block]], network)
            for index, vector in zip(missing[block], vectors, strict=True):
                store.put_vector("embedding", index, vector)
            store.commit()
        embedded.update(wanted)
        wanted = [
            track[(before + after) // 2]
            for track in tracks
            for before, after in _changes(store, track, embedded)
            if after - before > 1
        ]
    return embedded


def _spread(track: Track) -> list[int]:
    count = min(len(track), max(_LEAST_SAMPLES, math.ceil(len(track) / _SIGHTINGS_A_SAMPLE)))
    return [track[int((part + 0.5) * len(track) / count)] for part in range(count)]


def _changes(store: Store, track: Track, embedded: set[int]) -> list[tuple[int, int]]:
    """The places in a track of successive embedded faces that are too unlike for one person."""
    places = [place for place, index in enumerate(track) if index in embedded]
    vectors = {place: store.vector("embedding", track[place]) for place in places}
    return [
        (a, b) for a, b in pairwise(places) if np.linalg.norm(vectors[a] - vectors[b]) > SAME_PERSON
    ]


def _pieces(store: Store, track: Track, embedded: set[int]) -> list[Track]:
    """The track, cut where its person changes. A lone odd face is a blur or a hand, and goes."""
    bounds = [0, *(after for _, after in _changes(store, track, embedded)), len(track)]
    pieces = [track[start:stop] for start, stop in pairwise(bounds)]
    return [piece for piece in pieces if len(piece) > 1] or [track]


def _credible(store: Store, tracks: list[Track]) -> list[Track]:
    """The tracks of which the detector is sure, and those that look like one of them."""
    sure = [is_sure(track, store.sightings) for track in tracks]
    if not any(sure):
        return []
    means = _mean_vectors(store, tracks)
    distances = np.concatenate(
        [
            pairwise_distances_argmin_min(means[block], means[sure])[1]
            for block in row_blocks(len(tracks), 1024)
        ]
    )
    return [track for track, gap in zip(tracks, distances, strict=True) if gap < SAME_PERSON]


def _mean_vectors(store: Store, tracks: Sequence[Track]) -> FloatArray:
    embedded = store.having("embedding")
    samples = ([store.vector("embedding", i) for i in track if i in embedded] for track in tracks)
    return np.array([np.mean(vectors, axis=0) for vectors in samples])


def _grouper(footage: Footage, n_people: int | None) -> Linkage:
    films = [(reel.store, reel.store.note("tracks")) for reel in footage.reels]
    vectors = np.concatenate([_mean_vectors(store, tracks) for store, tracks in films if tracks])
    return Linkage(footage, vectors, n_people)


PRESET = Preset(_tools, _grouper, aligned="crop", most_tracks=12_000)
