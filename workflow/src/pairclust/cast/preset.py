"""What differs between the two ways from a video to its people."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from pairclust.cast.corrections import Corrections
from pairclust.cast.footage import Footage
from pairclust.cast.store import Picture, Store
from pairclust.core.types import BoolArray, FloatArray, IntArray
from pairclust.video.detection import Detector
from pairclust.video.sighting import Cutter
from pairclust.video.tracking import Track

_MODULES = {"default": "embedding_preset", "paper": "paper_preset"}


class Tools(NamedTuple):
    """What only the first run on a film needs."""

    detector: Detector
    cutter: Cutter
    refine: Callable[[Store, list[Track]], list[Track]]
    """Drops false tracks, and stores what clustering the others will take."""


class Likeness(NamedTuple):
    """What each track's faces look like, as points. It has a row for each track number."""

    means: FloatArray
    variances: FloatArray
    """The mean squared distance of a track's faces from their mean."""
    recognised: BoolArray
    ask_within: float
    """People whose faces are nearer than this might be one."""

    def counted(self, corrections: Corrections) -> BoolArray:
        """The tracks that take part in the clustering."""
        return self.recognised & ~np.isin(range(len(self.means)), list(corrections.ignored))


class Grouper(Protocol):
    """Clusters one footage. ``-k`` only sets a level, so corrections can change the count."""

    likeness: Likeness
    remarks: list[str]

    def level(self, corrections: Corrections) -> float | None:
        """Where these corrections leave k people. Refuses a k that they or the frames rule out."""

    def labels(self, corrections: Corrections, level: float | None) -> IntArray:
        """Each track's cluster. Every link holds; a group with no counted track stays alone."""


class Preset(NamedTuple):
    tools: Callable[[Path | None], AbstractContextManager[Tools]]
    """Takes the folder of models that the user names."""
    grouper: Callable[[Footage, int | None, bool], Grouper]
    """Takes k, and whether to compare tracks by their plain means."""
    aligned: Picture
    smallest_face: int
    most_tracks: int
    """Both clusterings hold square matrices."""


def load_preset(name: str) -> Preset:
    return import_module(f"pairclust.cast.{_MODULES[name]}").PRESET
