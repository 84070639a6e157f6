"""The user's links between tracks, and how they bear on those that the frames give."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from pairclust.cast.footage import Footage, counted
from pairclust.constraints.errors import InconsistentConstraints, Link
from pairclust.constraints.links import Constraints, known_blocks
from pairclust.core.types import IntArray
from pairclust.files.links import in_own_ids, listed_links


@dataclass(frozen=True)
class Corrections:
    links: list[Link]
    groups: IntArray
    """For each track, its group of tracks that the user calls one person."""

    def pairs(self, kind: str) -> list[tuple[int, int]]:
        return [(a, b) for a, b, own_kind in self.links if own_kind == kind]

    def frame_links(self, footage: Footage) -> dict[tuple[int, int], int]:
        """The cannot-links from shared frames, but for those that the user overrules."""
        shared = footage.shared_frames.items()
        return {(a, b): frame for (a, b), frame in shared if self.groups[a] != self.groups[b]}

    def check_not_too_many(self, n_people: int) -> None:
        most = len(set(self.groups.tolist()))
        if n_people > most:
            joined = f", which your links join into {most}" if most < len(self.groups) else ""
            tracks = counted(len(self.groups), "track")
            raise ValueError(f"-k {n_people} is too large: the video has {tracks}{joined}")


def read_corrections(table: pd.DataFrame | None, path: Path | None, n_tracks: int) -> Corrections:
    """From the text of a links file, if there is one."""
    ids = [str(track) for track in range(n_tracks)]
    links = [] if table is None else list(dict.fromkeys(listed_links(table, ids, str(path))))
    must, cannot = ([(a, b) for a, b, k in links if k == kind] for kind in ("must", "cannot"))
    try:
        closed = Constraints(n_tracks, must, cannot).propagate()
    except InconsistentConstraints as error:
        raise in_own_ids(error, ids, str(path)) from None
    return Corrections(links, known_blocks(closed).labels)
