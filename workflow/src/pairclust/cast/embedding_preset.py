"""The default preset: YuNet, dlib's landmarks and embedding, then constrained linkage."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np

from pairclust.cast.footage import Footage
from pairclust.cast.linkage import Linkage
from pairclust.cast.preset import Likeness, Preset, Tools
from pairclust.cast.store import Store
from pairclust.core.threads import progress, row_blocks
from pairclust.video.detection import YuNet
from pairclust.video.embedding import (
    DIMENSIONS,
    SAME_PERSON,
    LandmarkAligner,
    at_usual_length,
    embed,
)
from pairclust.video.models import MODELS, opened_models
from pairclust.video.tracking import Track, is_long_enough, is_sure

_LEAST_SAMPLES = 3
_SIGHTINGS_A_SAMPLE = 12
_FACES_A_COMMIT = 48
_LEAST_WIDTH = 40
"""Pixels of the film. Narrower faces hold too little to tell people apart."""
_MAYBE_SAME_PERSON = 0.7


@contextmanager
def _tools(models: Path | None) -> Iterator[Tools]:
    with opened_models(models, MODELS) as files:
        detector, aligner = YuNet(files.detector), LandmarkAligner(files.landmarks)
        yield Tools(detector, aligner, partial(_refine, detector, files.network))


def _refine(detector: YuNet, network: Path, store: Store, tracks: list[Track]) -> list[Track]:
    """Only good faces are embedded, since profiles and blurs group by pose and not by person."""

    def quality(index: int) -> float:
        sighting = store.sightings[index]
        is_large = sighting.boxes[sighting.frame].width >= _LEAST_WIDTH
        return detector.quality(store.picture("crop", index)) if is_large else 0.0

    tracks = [track for track in tracks if is_sure(track, store.sightings)]
    good, best = [], []
    for track in progress(tracks, "Choosing good faces"):
        rated = {index: value for index in track if (value := quality(index))}
        good.append(list(rated))
        count = max(_LEAST_SAMPLES, math.ceil(len(rated) / _SIGHTINGS_A_SAMPLE))
        parts = (part.tolist() for part in np.array_split(good[-1], count))
        best += [max(part, key=rated.__getitem__) for part in parts if part]
    embedded = _embed_samples(store, good, best, network)
    pieces = []
    for track, own in zip(tracks, good, strict=True):
        # Where the person changes, the faces between the two belong to neither.
        changes = [(own[a], own[b]) for a, b in _changes(store, own, embedded)]
        cuts = [place for a, b in changes for place in (track.index(a) + 1, track.index(b))]
        cut = [track[start:stop] for start, stop in pairwise([0, *cuts, len(track)])]
        # A lone odd face is a blur or a hand, and goes.
        pieces += [part for part in cut if part[1:]] or [track]
    return [piece for piece in pieces if is_long_enough(piece, store.sightings)]


def _embed_samples(store: Store, tracks: list[Track], wanted: list[int], network: Path) -> set[int]:
    """Embed the wanted faces, and bisect wherever two of one track are different people."""
    stored = store.having("embedding")
    embedded: set[int] = set()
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


def _changes(store: Store, track: Track, embedded: set[int]) -> list[tuple[int, int]]:
    """The places in a track of successive embedded faces that are too unlike for one person."""
    places = [place for place, index in enumerate(track) if index in embedded]
    vectors = {place: store.vector("embedding", track[place]) for place in places}
    return [
        (a, b) for a, b in pairwise(places) if np.linalg.norm(vectors[a] - vectors[b]) > SAME_PERSON
    ]


def _grouper(footage: Footage, n_people: int | None, by_means: bool) -> Linkage:
    count = footage.n_numbers
    means, variances = np.zeros((count, DIMENSIONS), np.float32), np.zeros(count)
    recognised = np.zeros(count, bool)
    for number, (film, indices, _, _) in footage.tracks.items():
        if faces := [film.store.vector("embedding", i) for i in indices if i in film.embedded]:
            points = np.array(faces) if by_means else at_usual_length(np.array(faces))
            means[number], recognised[number] = points.mean(axis=0), True
            variances[number] = 0 if by_means else points.var(axis=0).sum()
    return Linkage(footage, Likeness(means, variances, recognised, _MAYBE_SAME_PERSON), n_people)


PRESET = Preset(_tools, _grouper, "crop", YuNet.smallest, most_tracks=12_000)
