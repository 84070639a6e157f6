"""The three face roles, and one record for each data set that can fill one.

The Snakefile imports this, so it uses the standard library only.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

ROLES = {"film": 3, "series": 4, "web": 5}
"""The number of each role's table."""
ORIGINAL, PUBLIC, BUNDLED = "original", "public", "bundled"


class DataSet(NamedTuple):
    role: str
    tier: str
    """An original is supplied by the user, and a public one is pinned in ``data/sources.csv``."""
    caption: str
    """What it is and whom it credits, as a phrase that can follow its name."""
    loader: str = ""
    """A module in this folder with ``load(files, seed)``. An original's follows its layout."""
    annotations: str = ""
    """A table in ``data/`` that the loader needs."""
    intensity_shape: tuple[int, int] | None = None
    supply: str = ""
    """The files that an original needs."""
    counts: Mapping[str, int] = {}
    """The paper's numbers of people, tracks and faces."""
    cast: int = 0
    """If not 0, each repetition draws this many of its people."""


_ORL = "made from the ORL photographs (AT&T Laboratories Cambridge)"
_FILM_SHAPE = (50, 40)

DATA_SETS = {
    "notting-hill": DataSet(
        "film",
        ORIGINAL,
        "the paper's Notting-Hill faces, from your own copy",
        intensity_shape=_FILM_SHAPE,
        supply="manifest.csv and its crops, or the multi-view .mat and tracks.csv,",
        counts={"people": 5, "tracks": 76, "faces": 4660},
    ),
    "tbbt": DataSet(
        "series",
        ORIGINAL,
        "faces from The Big Bang Theory S06E12, from your own copy",
        supply="manifest.csv and its crops",
        counts={"people": 9, "tracks": 385, "faces": 17168},
    ),
    "youtube-6": DataSet(
        "web",
        ORIGINAL,
        "the people with six videos in YouTube Faces (Wolf, Hassner and Maoz 2011)",
        supply="aligned_images_DB or frame_images_DB of YouTube Faces",
        counts={"people": 8, "tracks": 48},
    ),
    "notting-hill-1494": DataSet(
        "film",
        PUBLIC,
        "faces from Notting Hill as distributed by Jia, Lu, Liu and Hou (2023), "
        "in model-labelled tracks; not the paper's 4,660 faces",
        "public_sets",
        "notting-hill-1494-tracks.csv",
        _FILM_SHAPE,
    ),
    "tears-of-steel": DataSet(
        "series",
        PUBLIC,
        "model-labelled face tracks in Tears of Steel, (CC) Blender Foundation, "
        "mango.blender.org, CC BY 3.0",
        "public_sets",
        "tears-of-steel-faces.csv",
    ),
    "youtube-40": DataSet(
        "web",
        PUBLIC,
        "a few frames of each of four videos of 40 people in YouTube Faces (Wolf, Hassner and "
        "Maoz 2011), from whom each repetition draws eight",
        "public_sets",
        cast=8,
    ),
    "yale-b-8": DataSet(
        "web",
        PUBLIC,
        "simulated tracks cut from people 1 to 8 of Extended Yale B "
        "(Georghiades et al. 2001; Lee et al. 2005)",
        "public_sets",
    ),
    "orl-film": DataSet(
        "film", BUNDLED, f"simulated tracks of 5 people, {_ORL}", "orl", "", _FILM_SHAPE
    ),
    "orl-series": DataSet("series", BUNDLED, f"simulated tracks of 9 people, {_ORL}", "orl"),
    "orl-web": DataSet("web", BUNDLED, f"simulated tracks of 8 people, {_ORL}", "orl"),
}
"""A role takes the first of its data sets that is present."""


def sets_of(role: str) -> list[str]:
    return [name for name, record in DATA_SETS.items() if record.role == role]


def original_of(role: str) -> str:
    return next(name for name in sets_of(role) if tier(name) == ORIGINAL)


def tier(name: str) -> str:
    return DATA_SETS[name].tier if name in DATA_SETS else "user"


def caption(name: str) -> str:
    return DATA_SETS[name].caption if name in DATA_SETS else "your own faces"


def is_simulated(name: str) -> bool:
    return caption(name).startswith("simulated")


def notice(name: str, role: str, raw_dir: str | Path) -> str:
    """One line on a role's data set, and on how to get closer to the paper."""
    line, original = f"{role}: {name}, {caption(name)}", original_of(role)
    if tier(name) not in (PUBLIC, BUNDLED):
        return line
    public = next(other for other in sets_of(role) if tier(other) == PUBLIC)
    fetch = f"the fetch target downloads {public}; " if tier(name) == BUNDLED else ""
    return (
        f"{line}. To do better: {fetch}for the paper's {original}, put "
        f"{DATA_SETS[original].supply} into {Path(raw_dir) / original} (see data/README.md)"
    )
