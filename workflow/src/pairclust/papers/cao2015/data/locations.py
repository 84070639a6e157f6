"""Where a face data set's files are, and which module reads them.

The Snakefile imports this, so it uses the standard library only.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pairclust.core.locations import workflow_root
from pairclust.core.settings import check_choice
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

_LAYOUT_LOADERS = {
    "manifest": "papers.cao2015.data.manifest",
    "mat": "papers.cao2015.data.multi_view_mat",
    "youtube": "papers.cao2015.data.youtube_faces",
}
_OWN_LOADERS = {
    "orl-film": "papers.cao2015.data.orl_tracks",
    "orl-series": "papers.cao2015.data.orl_tracks",
    "orl-web": "papers.cao2015.data.orl_tracks",
    "notting-hill-1494": "papers.cao2015.data.public_mats",
    "yale-b-8": "papers.cao2015.data.public_mats",
    "tears-of-steel": "papers.cao2015.data.tears_of_steel",
}
_ANNOTATIONS = {
    "notting-hill-1494": "notting-hill-1494-tracks.csv",
    "tears-of-steel": "tears-of-steel-faces.csv",
}
_ORIGINALS = ("notting-hill", "tbbt", "youtube-6")


class FaceFiles(NamedTuple):
    """What a loader module's ``load(files, seed)`` gets."""

    name: str
    loader: str
    data: list[Path]
    """Data files in order; for YouTube Faces, a folder a person."""
    table: Path | None = None
    """The tracks or annotations that go with them."""


def locate(name: str, raw_dir: str | Path, spec: Spec = None) -> FaceFiles:
    """A data set's files. Public ones are named even before they are fetched."""
    folder = Path(raw_dir) / name
    if spec is not None:
        return _users_files(name, spec)
    check_choice("a face data set", name, [*_ORIGINALS, *_OWN_LOADERS])
    if name in _OWN_LOADERS:
        pinned = [folder / source.file for source in sources() if source.dataset == name]
        table = workflow_root() / "data" / _ANNOTATIONS[name] if name in _ANNOTATIONS else None
        return FaceFiles(name, _OWN_LOADERS[name], pinned, table)
    found = _dropped_files(name, folder)
    if found is None:
        raise FileNotFoundError(
            f"{folder} holds no manifest.csv, .mat file or YouTube Faces folder for {name}; "
            "data/README.md says how to obtain it"
        )
    return found


def is_present(name: str, raw_dir: str | Path) -> bool:
    if name in _ORIGINALS:
        return _dropped_files(name, Path(raw_dir) / name) is not None
    return all(path.is_file() for path in locate(name, raw_dir).data)


def input_files(name: str, raw_dir: str | Path, spec: Spec = None) -> list[Path]:
    """The files that loading depends on; a manifest stands for the images that it lists."""
    files = locate(name, raw_dir, spec)
    return files.data + ([files.table] if files.table else [])


def loader_module(name: str, spec: Spec = None, raw_dir: str | Path = "data/raw") -> str:
    """The module that reads a data set; for an original, it depends on the files in ``raw_dir``."""
    return locate(name, raw_dir, spec).loader


def _users_files(name: str, spec: Mapping[str, Any]) -> FaceFiles:
    check_choice(f"the layout of {name}", spec.get("layout"), _LAYOUT_LOADERS)
    layout, path = spec["layout"], Path(spec["path"]).expanduser()
    tracks = Path(spec["tracks"]).expanduser() if spec.get("tracks") else None
    if tracks is not None and layout != "mat":
        raise ValueError(f"{name}: only the mat layout takes a tracks file, not {layout}")
    for given in filter(None, (path, tracks)):
        if not given.exists():
            raise FileNotFoundError(f"{given}, named by the data set {name}, does not exist")
    if path.is_file() and layout != "youtube":
        return FaceFiles(name, _LAYOUT_LOADERS[layout], [path], tracks)
    found = _in_layout(name, layout, path)
    if found is None:
        raise FileNotFoundError(f"{path} holds nothing in the {layout} layout, as {name} needs")
    return found._replace(table=tracks or found.table)


def _dropped_files(name: str, folder: Path) -> FaceFiles | None:
    candidates = (_in_layout(name, layout, folder) for layout in ("youtube", "mat", "manifest"))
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
            return FaceFiles(name, _LAYOUT_LOADERS[layout], data, table)
    return None


def _entries(folder: Path, *suffixes: str) -> list[Path]:
    entries = sorted(folder.iterdir()) if folder.is_dir() else []
    visible = [entry for entry in entries if not entry.name.startswith(".")]
    return [entry for entry in visible if not suffixes or entry.suffix.lower() in suffixes]


def _preferred(files: list[Path], stem: str) -> list[Path]:
    """The file with this stem, or else the only one."""
    chosen = [file for file in files if file.stem.lower() == stem] or files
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
