"""What is run on a face data set, as plain values: they are the jobs' parameters."""

from typing import Any, NamedTuple

CONCATENATED = "concatenated"
CAST, LONG_CAST, WITH_FALSE = "cast", "long tracks", "long tracks and false ones"
STEPS = {
    "NoPC": ("none", "none"),
    "PCInSR": ("all", "none"),
    "PCInSC": ("none", "all"),
    "PCInBoth": ("all", "all"),
}
"""The links used in the sparse representation, and in the spectral clustering."""
LINK_CONDITIONS = {
    "No-link": "none",
    "Cannot-link": "cannot",
    "Must-link": "must",
    "All-link": "all",
}
BASELINES = ("CSC", "CSC-AP", "MI-VFC", "ULDML", "HMRF-com")
ESTIMATORS = {
    "SSC": ("methods.ssc", "SSC"),
    "CSC": ("methods.csc", "CSC"),
    "CSC-AP": ("methods.cscap", "CSCAP"),
    "MI-VFC": ("methods.mivfc", "MIVFC"),
    "ULDML": ("methods.uldml", "ULDML"),
    "HMRF-com": ("methods.hmrf", "HMRF"),
    "FeatConcate": ("methods.csvfc", "CSVFC"),
    "CS-VFC": ("methods.csvfc", "CSVFC"),
    "CMVFC": ("methods.cmvfc", "CMVFC"),
}
"""Module and class by the paper's name. A job imports its own method and no other."""


class Draw(NamedTuple):
    """Which faces a repetition takes."""

    per_track: int
    tracks: str = CAST


class Graph(NamedTuple):
    draw: Draw
    features: str
    """``raw``, ``centred`` or ``uncentred``."""
    view: str
    links: str
    alpha_z: float | None
    alpha_e: float | None
    solver: str


class Arm(NamedTuple):
    """One cell of a table or point of a curve. It clusters ``graphs``, or else one view."""

    condition: str
    draw: Draw
    links: str
    options: dict[str, Any]
    graphs: tuple[Graph, ...] = ()
    features: str | None = None
    view: str | None = None
    value: float | None = None
    """Its place on a curve's axis."""
