"""Linking sightings into tracks by overlap and histogram intersection (Ortiz et al. 2013)."""

from collections.abc import Iterable, Sequence
from itertools import combinations, compress, groupby

import numpy as np
from scipy.optimize import linear_sum_assignment

from pairclust.core.types import BoolArray, FloatArray
from pairclust.video.shots import MOMENT_SECONDS, ROUNDING, intersection
from pairclust.video.sighting import SAME_PLACE, Sighting

Track = list[int]
"""Indices of sightings, in order of time."""

_SAME_COLOURS = 0.6
_LONGEST_GAP = 0.8
"""Seconds: the tracker's 20 frames, at 25 a second."""


def link_tracks(sightings: Sequence[Sighting], histograms: Iterable[FloatArray]) -> list[Track]:
    """Every sighting in exactly one track. They come in order of time."""
    tracks: list[Track] = []
    alive: list[tuple[Track, FloatArray]] = []
    for _, group in groupby(enumerate(histograms), lambda face: sightings[face[0]].frame):
        faces = list(group)
        now = sightings[faces[0][0]]
        alive = [entry for entry in alive if _may_go_on(sightings[entry[0][-1]], now)]
        fits = np.zeros((len(alive), len(faces)))
        for row, column in np.ndindex(fits.shape):
            (track, before), (index, after) = alive[row], faces[column]
            fits[row, column] = _fit(sightings[track[-1]], sightings[index], before, after)
        clear = ~_crossing([track for track, _ in alive], fits > 0, sightings)
        alive, fits = list(compress(alive, clear)), fits[clear]
        rows, columns = linear_sum_assignment(fits, maximize=True)
        row_of = {c: r for r, c in zip(rows, columns, strict=True) if fits[r, c] > 0}
        for column, (index, histogram) in enumerate(faces):
            if column in row_of:
                track = alive[row_of[column]][0]
                track.append(index)
                alive[row_of[column]] = (track, histogram)
            else:
                tracks.append([index])
                alive.append((tracks[-1], histogram))
    return tracks


def is_long_enough(track: Track, sightings: Sequence[Sighting]) -> bool:
    """Whether the face was found for a whole moment's time, at once or in parts."""
    return sum(sightings[index].seen for index in track) > MOMENT_SECONDS - ROUNDING


def is_sure(track: Track, sightings: Sequence[Sighting]) -> bool:
    return any(sightings[index].sure for index in track)


def _crossing(tracks: list[Track], fitting: BoolArray, sightings: Sequence[Sighting]) -> BoolArray:
    """The tracks that were seen together and now fit one face. They end, lest they swap people."""
    spans = [(sightings[track[0]].frame, sightings[track[-1]].frame) for track in tracks]
    crossing = np.zeros(len(tracks), dtype=bool)
    for rivals in fitting.T:
        for a, b in combinations(np.flatnonzero(rivals), 2):
            if spans[a][0] <= spans[b][1] and spans[b][0] <= spans[a][1]:
                crossing[[a, b]] = True
    return crossing


def _may_go_on(last: Sighting, now: Sighting) -> bool:
    return last.shot == now.shot and now.start - last.stop <= _LONGEST_GAP


def _fit(last: Sighting, new: Sighting, before: FloatArray, after: FloatArray) -> float:
    overlap = last.boxes[max(last.boxes)].overlap(new.boxes[min(new.boxes)])
    colours = intersection(before, after)
    return overlap + colours if overlap >= SAME_PLACE and colours >= _SAME_COLOURS else 0.0
