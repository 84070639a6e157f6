"""Which face data sets a run takes, where their files are, and which module reads them.

The Snakefile imports this, so it uses the standard library only.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pairclust.core.names import name_key, suggestion
from pairclust.core.settings import check_choice
from pairclust.core.sources import workflow_root
from pairclust.papers.cao2015.data.catalogue import DATA_SETS, PUBLIC, ROLES, sets_of, tier
from pairclust.papers.common.sources import sources

Spec = Mapping[str, Any] | None
"""A user's data set: its ``layout``, its ``path`` and, for a .mat, a ``tracks`` table."""

YOUTUBE_SIX = (
    "Alison_Lohman",
    "Alma_Powell",
    "Andrew_Bernard",
    "David_Brent",
    "Kevin_Spacey",
    "Lauren_Hutton",
    "Robert_F_Kennedy_Jr",
    "Robert_Nardelli",
)
YOUTUBE_FOLDERS = ("aligned_images_DB", "frame_images_DB")

LAYOUTS = {"youtube": "youtube_faces", "mat": "multi_view_mat", "manifest": "manifest"}
"""Each layout's loader, in the order in which a folder is searched for them."""


class FaceFiles(NamedTuple):
    """What a loader module's ``load(files, seed)`` gets."""

    name: str
    loader: str
    data: list[Path]
    """Data files in order; for YouTube Faces, a folder a person."""
    table: Path | None = None
    """The tracks or annotations that go with them."""

    @property
    def module(self) -> str:
        return f"papers.cao2015.data.{self.loader}"

    @property
    def paths(self) -> list[Path]:
        """The files that loading depends on; a manifest stands for the images that it lists."""
        return self.data + ([self.table] if self.table else [])


def chosen_sets(
    named: Mapping[str, str | bool | None], own: Mapping[str, Any], raw_dir: str | Path
) -> dict[str, str]:
    """The role of each data set of a run: the named or best one of each role, and the user's.

    A role that is named ``False`` has the user's alone.
    """
    for role in named.keys() - ROLES.keys():
        raise ValueError(f"faces.roles.{role} is not a setting{suggestion(role, ROLES)}")
    for name, entry in own.items():
        if name in DATA_SETS:
            raise ValueError(f"{name} is the name of a known data set; give yours another")
        check_choice(f"faces.datasets.{name}.role", entry["role"], ROLES)
    sets: dict[str, str] = {}
    for role in ROLES:
        known, mine = sets_of(role), [name for name, entry in own.items() if entry["role"] == role]
        if named[role] is not False:
            name = str(named[role] or next(name for name in known if _is_present(name, raw_dir)))
            check_choice(f"faces.roles.{role}", name, [*known, *mine])
            if tier(name) == PUBLIC and not _is_present(name, raw_dir):
                raise ValueError(f"{name} is not in {raw_dir}; the fetch target downloads it")
            sets[name] = role
        sets |= dict.fromkeys(mine, role)
    if not sets:
        raise ValueError("faces.roles leaves no data set; to skip the faces, run `propagation`")
    return sets


def locate(name: str, raw_dir: str | Path, spec: Spec = None) -> FaceFiles:
    """A data set's files. Public ones are named even before they are fetched."""
    folder = Path(raw_dir) / name
    if spec is not None:
        return _users_files(name, spec)
    check_choice("a face data set", name, DATA_SETS)
    if (record := DATA_SETS[name]).loader:
        pinned = [folder / source.file for source in sources() if source.dataset == name]
        table = workflow_root() / "data" / record.annotations if record.annotations else None
        return FaceFiles(name, record.loader, pinned, table)
    found = _dropped_files(name, folder)
    if found is None:
        raise FileNotFoundError(
            f"{folder} holds no manifest.csv, .mat file or YouTube Faces folder for {name}; "
            "data/README.md says how to obtain it"
        )
    return found


def _is_present(name: str, raw_dir: str | Path) -> bool:
    if not DATA_SETS[name].loader:
        return _dropped_files(name, Path(raw_dir) / name) is not None
    return all(path.is_file() for path in locate(name, raw_dir).data)


def _users_files(name: str, spec: Mapping[str, Any]) -> FaceFiles:
    check_choice(f"the layout of {name}", spec.get("layout"), LAYOUTS)
    layout, path = spec["layout"], Path(spec["path"]).expanduser()
    tracks = Path(spec["tracks"]).expanduser() if spec.get("tracks") else None
    if tracks is not None and layout != "mat":
        raise ValueError(f"{name}: only the mat layout takes a tracks file, not {layout}")
    for given in filter(None, (path, tracks)):
        if not given.exists():
            raise FileNotFoundError(f"{given}, named by the data set {name}, does not exist")
    if path.is_file() and layout != "youtube":
        return FaceFiles(name, LAYOUTS[layout], [path], tracks)
    found = _in_layout(name, layout, path)
    if found is None:
        raise FileNotFoundError(f"{path} holds nothing in the {layout} layout, as {name} needs")
    return found._replace(table=tracks or found.table)


def _dropped_files(name: str, folder: Path) -> FaceFiles | None:
    candidates = (_in_layout(name, layout, folder) for layout in LAYOUTS)
    return next(filter(None, candidates), None)


def _in_layout(name: str, layout: str, folder: Path) -> FaceFiles | None:
    """Look in ``folder``, then one level down, where an unpacked archive puts its files."""
    for place in [folder, *(entry for entry in _entries(folder) if entry.is_dir())]:
        tables = _entries(place, ".csv", ".tsv")
        if layout == "youtube":
            data, table = _youtube_people(name, place), None
        elif layout == "mat":
            data = _preferred(_entries(place, ".mat"), name)
            table = next(iter(_preferred(tables, "tracks")), None) if data else None
        else:
            data, table = _preferred(tables, "manifest"), None
        if data:
            return FaceFiles(name, LAYOUTS[layout], data, table)
    return None


def _entries(folder: Path, *suffixes: str) -> list[Path]:
    entries = sorted(folder.iterdir()) if folder.is_dir() else []
    visible = [entry for entry in entries if not entry.name.startswith(".")]
    return [entry for entry in visible if not suffixes or entry.suffix.lower() in suffixes]


def _preferred(files: list[Path], stem: str) -> list[Path]:
    """The file with this stem, or else the only one."""
    chosen = [file for file in files if name_key(file.stem) == name_key(stem)] or files
    if len(chosen) > 1:
        raise ValueError(
            f"{chosen[0].parent} holds {' and '.join(file.name for file in chosen)}; "
            f"keep one, or name the right one {stem}{chosen[0].suffix}"
        )
    return chosen


def _youtube_people(name: str, place: Path) -> list[Path]:
    """YOUTUBE-6's people out of the whole database; everybody in a user's own selection."""
    for database in [place / folder for folder in YOUTUBE_FOLDERS] + [place]:
        people = [entry for entry in _entries(database) if entry.is_dir()]
        if people and database.name in YOUTUBE_FOLDERS:
            six = [person for person in people if person.name in YOUTUBE_SIX]
            return six if len(six) == len(YOUTUBE_SIX) or (six and name == "youtube-6") else people
    return []
