"""The three face roles, and the data sets that can fill each.

The Snakefile imports this, so it uses the standard library only.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pairclust.core.settings import check_choice
from pairclust.papers.cao2015.data.locations import input_files as input_files
from pairclust.papers.cao2015.data.locations import is_present
from pairclust.papers.cao2015.data.locations import loader_module as loader_module


class Tiers(NamedTuple):
    """A role's data sets, best first."""

    original: str
    public: str
    bundled: str


ROLES = {
    "film": Tiers("notting-hill", "notting-hill-1494", "orl-film"),
    "series": Tiers("tbbt", "tears-of-steel", "orl-series"),
    "web": Tiers("youtube-6", "yale-b-8", "orl-web"),
}

_ORL = "made from the ORL photographs (AT&T Laboratories Cambridge)"
_CAPTIONS = {
    "notting-hill": "the paper's Notting-Hill faces, from your own copy",
    "tbbt": "faces from The Big Bang Theory S06E12, from your own copy",
    "youtube-6": "the people with six videos in YouTube Faces (Wolf, Hassner and Maoz 2011)",
    "notting-hill-1494": "faces from Notting Hill as distributed by Jia, Lu, Liu and Hou (2023), "
    "in model-labelled tracks; not the paper's 4,660 faces",
    "tears-of-steel": "model-labelled face tracks in Tears of Steel, (CC) Blender Foundation, "
    "mango.blender.org, CC BY 3.0",
    "yale-b-8": "simulated tracks cut from people 1 to 8 of Extended Yale B "
    "(Georghiades et al. 2001; Lee et al. 2005)",
    "orl-film": f"simulated tracks of 5 people, {_ORL}",
    "orl-series": f"simulated tracks of 9 people, {_ORL}",
    "orl-web": f"simulated tracks of 8 people, {_ORL}",
}
_ORIGINAL_FILES = {
    "notting-hill": "manifest.csv and its crops, or the multi-view .mat and tracks.csv,",
    "tbbt": "manifest.csv and its crops",
    "youtube-6": "aligned_images_DB or frame_images_DB of YouTube Faces",
}


def choose(role: str, raw_dir: str | Path) -> str:
    """The role's best data set that is present."""
    check_choice("a face role", role, ROLES)
    return next(name for name in ROLES[role] if is_present(name, raw_dir))


def chosen_sets(
    named: Mapping[str, str | None], own: Mapping[str, Any], raw_dir: str | Path
) -> dict[str, str]:
    """The role of each data set of a run: the named or best one of each role, and the user's."""
    sets: dict[str, str] = {}
    if taken := next(filter(role_of, own), None):
        raise ValueError(f"{taken} is the name of a known data set; give yours another")
    for role, tiers in ROLES.items():
        mine = [name for name, entry in own.items() if entry["role"] == role]
        name = named[role] or choose(role, raw_dir)
        check_choice(f"faces.roles.{role}", name, [*tiers, *mine])
        if name == tiers.public and not is_present(name, raw_dir):
            raise ValueError(f"{name} is not in {raw_dir}; the fetch target downloads it")
        sets |= dict.fromkeys([name, *mine], role)
    return sets


def notice(name: str, role: str, raw_dir: str | Path) -> str:
    """One line on a role's data set, and on how to get closer to the paper."""
    advice = better_tier(name, raw_dir)
    return f"{role}: {name}, {caption(name)}" + (f". To do better: {advice}" if advice else "")


def role_of(name: str) -> str | None:
    """The role that a data set is made for; None for a user's own."""
    return next((role for role, tiers in ROLES.items() if name in tiers), None)


def tier(name: str) -> str:
    """``original``, ``public``, ``bundled`` or, for any other name, ``user``."""
    role = role_of(name)
    return "user" if role is None else Tiers._fields[ROLES[role].index(name)]


def caption(name: str) -> str:
    """What the data set is and whom it credits, as a phrase that can follow its name."""
    return _CAPTIONS.get(name, "your own faces")


def better_tier(name: str, raw_dir: str | Path = "data/raw") -> str:
    """How to get closer to the paper's data; empty if there is nothing better."""
    role = role_of(name)
    if role is None or tier(name) == "original":
        return ""
    original, public, _ = ROLES[role]
    supply = (
        f"for the paper's {original}, put {_ORIGINAL_FILES[original]} "
        f"into {Path(raw_dir) / original} (see data/README.md)"
    )
    return supply if name == public else f"the fetch target downloads {public}; {supply}"
