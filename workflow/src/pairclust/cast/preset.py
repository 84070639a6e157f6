"""What differs between the two ways from a video to its people."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

from pairclust.cast.corrections import Corrections
from pairclust.cast.footage import Footage
from pairclust.cast.store import Picture, Store
from pairclust.core.types import IntArray
from pairclust.video.detection import Detector
from pairclust.video.sighting import Cutter, Sighting
from pairclust.video.tracking import Track


class Tools(NamedTuple):
    """What only the first run on a video needs."""

    detector: Detector
    cutter: Cutter
    refine: Callable[[Store, list[Sighting], list[Track]], list[Track]]
    """Drops false tracks, and stores what clustering the others will take."""


class Preset(NamedTuple):
    tools: Callable[[Path | None], AbstractContextManager[Tools]]
    """Takes the folder of models that the user names."""
    people: Callable[[Store, Footage, Corrections, int | None], tuple[IntArray, list[str]]]
    """Each track's cluster, and remarks for the user."""
    aligned: Picture
    most_tracks: int
    """Both clusterings hold square matrices."""
