"""What is run on a face data set, as plain values: they are the jobs' parameters."""

from typing import Any, NamedTuple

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
TRACED_SWEEPS = 20
CAVEATS = {
    "DisconnectedGraph": "The graph had more components than people, so chance joined some",
    "NarrowCuts": "The links were too few or too uneven for CSC's authors' threshold",
}
"""Warnings that are stored with a run's scores, and what a table's caption says of them."""


class Draw(NamedTuple):
    """Which faces a repetition takes."""

    per_track: int
    tracks: str = CAST


class Repetitions(NamedTuple):
    dataset: str
    seed: int
    runs: int
    length_threshold: int = 0
    """In frames, for the draws of long tracks."""


class Form(NamedTuple):
    """The arguments of ``descriptors.reduced``."""

    pca_dimensions: int
    centre: bool | str
    intensity_pca: bool
    unit_length: bool


class View(NamedTuple):
    name: str
    gabor_response: str | None
    form: Form | None
    """None for the descriptor as it is measured."""


class Graph(NamedTuple):
    draw: Draw
    views: tuple[View, ...]
    """They are coded side by side."""
    links: str
    alpha_z: float | None
    alpha_e: float | None
    solver: str


class Arm(NamedTuple):
    """One cell of a table or point of a curve. It clusters ``graphs``, or else ``views``."""

    study: str
    method: str
    condition: str
    estimator: str
    options: dict[str, Any]
    draw: Draw
    links: str
    unit: str
    """What the scores count: faces or tracks."""
    graphs: tuple[Graph, ...] = ()
    views: tuple[View, ...] = ()
    needs_links: bool = False
    value: float | None = None
    """Its place on a curve's axis."""
    reading: str = ""
