"""links.csv and names.csv: the corrections in force, and files that add to them."""

import shutil
import warnings
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import count
from pathlib import Path

from pairclust.cast.corrections import Corrections, one_line, ordered
from pairclust.cast.words import listed
from pairclust.constraints.errors import InconsistentConstraints, Link
from pairclust.core.names import name_key
from pairclust.files.item_tables import ItemIndex
from pairclust.files.links import link_table, listed_links
from pairclust.files.tables import protected, read_table
from pairclust.files.writing import csv_lines, replacing

LINKS, NAMES = "links.csv", "names.csv"


class LinksFile:
    """Is read at once, so that a bad file is refused before any film is searched."""

    def __init__(self, path: Path) -> None:
        self.path, self._table = path, link_table(path)

    def links(self, n_tracks: int) -> list[Link]:
        if any(cell not in ("", "1", "1.0") for cell in self._table.get("confidence", [])):
            warnings.warn(f"{self.path}: confidence is ignored; every link holds", stacklevel=2)
        return listed_links(self._table, _ids(n_tracks), self.path)


class NamesFile:
    def __init__(self, path: Path) -> None:
        self.path, self._table = path, read_table(path, ["track", "name"])

    def names(self, n_tracks: int) -> dict[int, str]:
        """Empty names are included."""
        index, names = ItemIndex(_ids(n_tracks)), dict[int, str]()
        for line, cell, text in self._table[["track", "name"]].itertuples():
            track = index.row(cell, self.path, line)
            try:
                name = one_line(text)
            except ValueError as error:
                raise ValueError(f"{self.path}, line {line}: {error}") from None
            earlier = names.get(track)
            if earlier and name and name_key(earlier) != name_key(name):
                raise ValueError(
                    f"{self.path}, line {line}: track {track} is called {earlier!r} and {name!r}"
                )
            names[track] = earlier or name
        return names


def in_force(folder: Path, n_tracks: int) -> Corrections:
    links = LinksFile(folder / LINKS).links(n_tracks) if (folder / LINKS).exists() else []
    names = NamesFile(folder / NAMES).names(n_tracks) if (folder / NAMES).exists() else {}
    return with_names(Corrections(n_tracks).with_links(links), names)


def with_names(corrections: Corrections, names: dict[int, str]) -> Corrections:
    """An empty name takes back the track's earlier one."""
    merged = corrections.names | names
    return replace(corrections, names={track: name for track, name in merged.items() if name})


def with_imported(
    corrections: Corrections, earlier: Collection[Link], links: list[Link]
) -> tuple[Corrections, list[Link]]:
    """``links`` replace those of the ``earlier`` file. Also gives those that rest on them alone."""
    taken_back = set(map(ordered, earlier))
    own = [link for link in corrections.links if ordered(link) not in taken_back]
    gone = taken_back - set(map(ordered, links))
    kept = [link for link in corrections.links if ordered(link) not in gone]
    imported = sorted(set(map(ordered, links)) - set(map(ordered, own)))
    return corrections.with_links([*kept, *links]), imported


def check(corrections: Corrections, folder: Path, *given: LinksFile | NamesFile | None) -> None:
    try:
        corrections.check()
    except InconsistentConstraints as error:
        paths = [*(file.path for file in given if file), folder / LINKS, folder / NAMES]
        named = sorted({t for *pair, _ in error.chain for t in pair if t in corrections.names})
        names = "".join(f"; track {t} is called {corrections.names[t]!r}" for t in named)
        sources = ", ".join(str(path) for path in dict.fromkeys(paths) if path.exists())
        raise ValueError(f"{sources}: {error}{names}") from None


def save(folder: Path, corrections: Corrections) -> list[str]:
    """Write what has changed. A file that says more than its corrections is kept as a copy."""
    earlier, notes = _texts(in_force(folder, corrections.n_tracks)), []
    for name, text in _texts(corrections).items():
        path = folder / name
        if path.exists():
            if text == earlier[name]:
                continue
            if path.read_bytes() != earlier[name]:
                notes.append(f"{path} was rewritten; yours is kept as {keep_copy(path).name}")
        with replacing(path) as scratch:
            scratch.write_bytes(text)
    return notes


def keep_taken_back(folder: Path, earlier: Corrections, later: Corrections) -> list[str]:
    """Where --links or --names drops a correction, keep the earlier file and say so."""
    links = sorted(set(map(ordered, earlier.links)) - set(map(ordered, later.links)))
    names = [
        (track, name) for track, name in earlier.names.items() if later.names.get(track) != name
    ]
    gone = {
        LINKS: [f"{a} {kind}-link {b}" for a, b, kind in links],
        NAMES: [f"{name!r} for track {track}" for track, name in names],
    }
    notes = []
    for name in filter(gone.get, gone):
        copy = _unused_name(folder / name)
        copy.write_bytes(_texts(earlier)[name])
        notes.append(f"--{Path(name).stem} takes back {listed(gone[name])}; see {copy}")
    return notes


def keep_copy(path: Path) -> Path:
    return Path(shutil.copy2(path, _unused_name(path)))


def _unused_name(path: Path) -> Path:
    copies = (path.with_suffix(f".old-{number}{path.suffix}") for number in count(1))
    return next(copy for copy in copies if not copy.exists())


def _texts(corrections: Corrections) -> dict[str, bytes]:
    names = [(track, protected(name)) for track, name in corrections.names.items()]
    tables: dict[str, Iterable[Iterable[object]]] = {
        LINKS: [("a", "b", "relation"), *corrections.links],
        NAMES: [("track", "name"), *names],
    }
    return {name: "".join(csv_lines(rows)).encode() for name, rows in tables.items()}


def _ids(n_tracks: int) -> list[str]:
    return [str(track) for track in range(n_tracks)]
