"""Cao's section III-A: Viola-Jones, the tracker, congealing, three descriptors and CMVFC."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from pairclust.cast.corrections import Corrections
from pairclust.cast.footage import Footage
from pairclust.cast.preset import Likeness, Preset, Tools
from pairclust.cast.store import Store
from pairclust.constraints.errors import InconsistentConstraints
from pairclust.constraints.links import Constraints
from pairclust.core.names import counted
from pairclust.core.threads import parallel_map, progress, row_blocks
from pairclust.core.types import BoolArray, FloatArray, IntArray, Pixels
from pairclust.faces.congealing import INNER, SIDE, Funnel
from pairclust.faces.descriptors import describe
from pairclust.faces.sampling import sample_faces
from pairclust.graphs.recolouring import recolour
from pairclust.methods.subspace import CMVFC
from pairclust.video.detection import Box, ViolaJones
from pairclust.video.tracking import Track, is_sure

_SEED = 0
_FACES_CONGEALED = 200
_FACES_A_COMMIT = 64
_FACES_A_TRACK = 5  # As the paper takes from a television episode.
_MOST_FACES = 2_500
_INTENSITY_SHAPE = (50, 50)
_VOTES_IN_COMMON = 1.0
"""The distance between two people's shares of the votes, under which they have some in common."""


@contextmanager
def _tools(models: Path | None) -> Iterator[Tools]:
    yield Tools(ViolaJones(), _with_margin, _refine)


def _with_margin(picture: Pixels, box: Box) -> Pixels:
    return box.grown(SIDE / INNER).cut(picture, SIDE)


def _refine(store: Store, tracks: list[Track]) -> list[Track]:
    """Congeal a sample of the faces, and funnel them all."""
    tracks = [track for track in tracks if is_sure(track, store.sightings)]
    faces = [index for track in tracks for index in track]
    missing = sorted(set(faces) - store.having("congealed"))
    if missing:
        rng = np.random.default_rng(_SEED)
        sample = rng.permutation(faces)[:_FACES_CONGEALED].tolist()
        funnel = Funnel([store.picture("crop", index) for index in sample], rng)
        for block in progress(row_blocks(len(missing), _FACES_A_COMMIT), "Aligning faces"):
            aligned = parallel_map(funnel.align, [store.picture("crop", i) for i in missing[block]])
            for index, face in zip(missing[block], aligned, strict=True):
                store.put_picture("congealed", index, face)
            store.commit()
    return tracks


class _Votes:
    """CMVFC runs once for each k. Corrections are applied to its votes, so that all hold."""

    def __init__(self, footage: Footage, n_people: int | None, _by_means: bool) -> None:
        if (n_people or 1) > len(footage.tracks):
            tracks = counted(len(footage.tracks), "track")
            raise ValueError(f"-k {n_people} is too large: the video has {tracks}")
        store, name = footage.films[0].store, f"election of {n_people}"
        if footage.films[1:]:
            name += f" among {[track.indices[0] for track in footage.tracks.values()]}"
        if store.note(name) is None:
            store.put_note(name, _vote_counts(footage, int(n_people or 1)))
            store.commit()
        counts = store.note(name)
        self._support = np.zeros((footage.n_numbers, int(n_people or 1)))
        self._support[list(footage.tracks)] = counts["support"]
        totals = np.abs(self._support).sum(axis=1)
        shares = self._support / np.maximum(totals, 1)[:, None]
        self.likeness = Likeness(shares, np.zeros_like(totals), totals > 0, _VOTES_IN_COMMON)
        remark = (
            f"CMVFC broke must-links in {counted(counts['split'], 'track')}; "
            "each track has the label of most of its faces."
        )
        self.remarks = [remark] if counts["split"] else []

    def level(self, corrections: Corrections) -> None:
        try:
            _corrected(self._support, self.likeness.counted(corrections), corrections)
        except InconsistentConstraints:
            k = self._support.shape[1]
            raise ValueError(f"-k {k} is too small for the cannot-links that you gave") from None

    def labels(self, corrections: Corrections, level: float | None) -> IntArray:
        """Clusters that nobody voted for are added until the cannot-links have room."""
        support = self._support
        while True:
            with suppress(InconsistentConstraints):
                return _corrected(support, self.likeness.counted(corrections), corrections)
            support = np.column_stack([support, support.min(axis=1) - 1])


def _vote_counts(footage: Footage, n_people: int) -> dict[str, Any]:
    """Each track's support for each cluster: its faces' votes, with likeness to break ties."""
    faces = [(track.film, index) for track in footage.tracks.values() for index in track.indices]
    tracks = np.repeat(
        np.arange(len(footage.tracks)), [len(t.indices) for t in footage.tracks.values()]
    )
    frames = [film.first_frame + film.store.sightings[index].frame for film, index in faces]
    links = Constraints.from_tracks(tracks, frames)
    per_track = min(_FACES_A_TRACK, _MOST_FACES // len(footage.tracks))
    chosen = sample_faces(tracks, per_track, np.random.default_rng(_SEED))
    sample = (faces[place] for place in chosen)
    images = np.array([film.store.picture("congealed", index) for film, index in sample])
    views = list(describe(images, _INTENSITY_SHAPE).values())
    model = CMVFC(n_people, random_state=_SEED).fit(views, constraints=links.subset(chosen))
    in_track = np.eye(len(footage.tracks), dtype=np.float32)[tracks[chosen]]
    in_cluster = np.eye(n_people)[model.labels_]
    votes = in_track.T @ in_cluster
    likeness = np.mean([_means(in_track, view) @ _means(in_cluster, view).T for view in views], 0)
    return {
        "support": (votes + likeness / 4).round(4).tolist(),
        "split": int((np.count_nonzero(votes, axis=1) > 1).sum()),
    }


def _means(members: FloatArray, view: FloatArray) -> FloatArray:
    return members.T @ view / np.maximum(members.sum(axis=0), 1)[:, None]


def _corrected(support: FloatArray, shown: BoolArray, corrections: Corrections) -> IntArray:
    n_people, groups = support.shape[1], corrections.groups
    costs = np.zeros((groups.max() + 1, n_people))
    np.subtract.at(costs, groups[shown], support[shown])
    # A spare vertex holds each cluster, or a track would be moved just to fill an empty one.
    costs = np.vstack([costs, -np.eye(n_people)])
    cannot = groups[np.array(corrections.pairs("cannot"), dtype=np.int64).reshape(-1, 2)]
    cannot = cannot[np.isin(cannot, groups[shown]).all(axis=1)]
    clusters = recolour(np.unique(np.sort(cannot, axis=1), axis=0), costs)[groups]
    return np.where(np.isin(groups, groups[shown]), clusters, n_people + groups)


PRESET = Preset(_tools, _Votes, "congealed", ViolaJones.smallest, _MOST_FACES)
