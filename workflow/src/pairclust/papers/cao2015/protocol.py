"""The faces and links of each repetition, and the scores of a clustering of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pairclust.constraints.links import Constraints, known_blocks
from pairclust.core.scores import majority_by_track, matched_accuracy, nmi
from pairclust.core.seeds import derive_seed
from pairclust.core.types import IntArray
from pairclust.faces.sampling import recut_tracks, sample_faces
from pairclust.papers.cao2015.arms import CAST, WITH_FALSE, Draw, Repetitions
from pairclust.papers.cao2015.data.face_set import NOT_A_FACE, OTHER_PERSON, FaceSet

PAPERS_FALSE_SHARE = 100 * 21 / 267


@dataclass(frozen=True)
class Sample:
    indices: IntArray
    """Rows of the data set."""
    labels: IntArray
    tracks: IntArray
    links: Constraints

    @property
    def n_people(self) -> int:
        return len(np.unique(self.labels[self.labels >= 0]))

    @cached_property
    def has_cannot_links(self) -> bool:
        return len(known_blocks(self.links).cannot) > 0

    def in_effect(self, kind: str) -> str:
        """The simplest name for these links: without cannot-links, ``must`` is ``all``."""
        return kind if self.has_cannot_links else {"must": "all", "cannot": "none"}.get(kind, kind)

    def links_of(self, kind: str) -> Constraints:
        if kind in ("must", "cannot"):
            return self.links.only("must" if kind == "must" else "cannot")
        return self.links if kind == "all" else Constraints(len(self.indices))


def draw_samples(faces: FaceSet, draws: list[Draw], plan: Repetitions) -> dict[Draw, list[Sample]]:
    """A sample a repetition. The draws of one share their random numbers, so they differ little."""
    links = Constraints.from_tracks(faces.tracks, faces.frames)
    samples = {}
    for draw in draws:
        wanted = faces.labels >= 0
        if draw.tracks == WITH_FALSE:
            wanted |= faces.labels == NOT_A_FACE
        if draw.tracks != CAST:
            wanted &= np.isin(faces.tracks, long_tracks(faces, plan.length_threshold))
        seeds = (derive_seed(plan.seed, "sample", plan.dataset, run) for run in range(plan.runs))
        samples[draw] = [_sample(faces, links, wanted, draw.per_track, seed) for seed in seeds]
    return samples


def _sample(
    faces: FaceSet, links: Constraints, wanted: np.ndarray, per_track: int, seed: int
) -> Sample:
    rng = np.random.default_rng(seed)
    indices: IntArray = np.arange(len(faces.labels))
    tracks = faces.tracks
    if faces.recut:
        indices, tracks = recut_tracks(faces.labels, faces.recut, rng)
        links = Constraints.from_tracks(tracks)
    if faces.cast:
        wanted = wanted & np.isin(faces.labels, rng.choice(len(faces.people), faces.cast, False))
    chosen = sample_faces(tracks, per_track, rng)
    chosen = chosen[wanted[indices[chosen]]]
    rows = indices[chosen]
    return Sample(rows, faces.labels[rows], tracks[chosen], links.subset(chosen))


def score(sample: Sample, labels: IntArray, unit: str = "faces") -> dict[str, float]:
    """In percent, of faces or of tracks. A false one is always wrong, and is not in the NMI."""
    by_track = [majority_by_track(values, sample.tracks) for values in (sample.labels, labels)]
    truth, found = by_track if unit == "tracks" else (sample.labels, labels)
    real = truth >= 0
    return {
        "NMI": 100 * nmi(truth[real], found[real]),
        "Accuracy": 100 * matched_accuracy(truth, found),
        "TrackAccuracy": 100 * matched_accuracy(*by_track),
        "RealFaces": 100 * float(real.mean()),
        "drawn_per_track": len(labels) / len(by_track[0]),
    }


def error_curve(faces: FaceSet) -> pd.DataFrame:
    """For each threshold, the tracks that are at least so long and the percentage that is false."""
    tracks = _tracks(faces)
    thresholds = np.arange(1, tracks["length"].max() + 1)
    kept = tracks["length"].to_numpy() >= thresholds[:, None]
    false = 100 * (kept @ tracks["false"].to_numpy(float)) / kept.sum(axis=1)
    return pd.DataFrame({"threshold": thresholds, "tracks": kept.sum(axis=1), "false": false})


def chosen_threshold(faces: FaceSet, most: int) -> int:
    """The highest threshold up to ``most`` that leaves the paper's share of false tracks, or 1."""
    curve = error_curve(faces)
    fitting = curve[(curve["threshold"] <= most) & (curve["false"] >= PAPERS_FALSE_SHARE)]
    return int(max(fitting["threshold"], default=1))


def long_tracks(faces: FaceSet, most: int) -> IntArray:
    tracks = _tracks(faces)
    return tracks.index[tracks["length"] >= chosen_threshold(faces, most)].to_numpy()


def _tracks(faces: FaceSet) -> pd.DataFrame:
    """Length is in frames spanned, or in faces if there are no frames."""
    table = pd.DataFrame({"track": faces.tracks, "label": faces.labels})
    table["frame"] = table.groupby("track").cumcount() if faces.frames is None else faces.frames
    tracks = table[table["label"] != OTHER_PERSON].groupby("track")
    length = tracks["frame"].max() - tracks["frame"].min() + 1
    return pd.DataFrame({"length": length, "false": tracks["label"].first() == NOT_A_FACE})
