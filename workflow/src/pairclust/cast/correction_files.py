"""The files that hold a folder's corrections, and those that --links and --names add."""

import shutil
import warnings
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from pairclust.cast.corrections import Corrections, one_line, ordered
from pairclust.cast.formatting import listed
from pairclust.constraints.errors import InconsistentConstraints, Link
from pairclust.core.names import counted, name_key
from pairclust.files.item_tables import ItemIndex
from pairclust.files.links import link_table, listed_links
from pairclust.files.tables import protected, read_table
from pairclust.files.writing import csv_lines, replacing

FILES = LINKS, NAMES, IGNORED, UNSURE = "links.csv", "names.csv", "ignored.csv", "unsure.csv"
_PINNED = "tracks_then"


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
        self.path, self._table = path, read_table(path, ["track", "name"], [_PINNED])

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

    def pinned(self, n_tracks: int) -> dict[int, int]:
        tracks, counts = ItemIndex(_ids(n_tracks)), ItemIndex(_ids(n_tracks + 1))
        return {
            tracks.row(self._table["track"][n], self.path, n): counts.row(then, self.path, n)
            for n, then in self._table.get(_PINNED, {}).items()
            if then
        }


def in_force(folder: Path, n_tracks: int) -> Corrections:
    def rows(name: str, *columns: str) -> list[Any]:
        path, index = folder / name, ItemIndex(_ids(n_tracks))
        table = read_table(path, columns)[list(columns)].itertuples() if _has_text(path) else []
        return [tuple(index.row(cell, path, line) for cell in cells) for line, *cells in table]

    ignored = frozenset(track for (track,) in rows(IGNORED, "track"))
    corrections = Corrections(n_tracks, ignored=ignored, unsure=tuple(rows(UNSURE, "a", "b")))
    if _has_text(folder / LINKS):
        corrections = corrections.with_links(LinksFile(folder / LINKS).links(n_tracks))
    if _has_text(folder / NAMES):
        file = NamesFile(folder / NAMES)
        pinned = file.pinned(n_tracks)
        corrections = replace(with_names(corrections, file.names(n_tracks)), pinned=pinned)
    return corrections.with_pins_overruled()


def with_names(corrections: Corrections, names: dict[int, str]) -> Corrections:
    """Another name for a track, or an empty one, takes back a name from the page as a whole."""
    for track, name in names.items():
        earlier = corrections.names.get(track, "")
        if track in corrections.pinned and earlier != name:
            corrections = corrections.without_names({track, *corrections.namesakes(earlier)})
    merged = corrections.names | names
    return replace(corrections, names={track: name for track, name in merged.items() if name})


def counts(corrections: Corrections) -> dict[str, int]:
    kinds = corrections.links, corrections.named_tracks, corrections.ignored, corrections.unsure
    return dict(zip(FILES, map(len, kinds), strict=True))


def emptied(earlier: dict[str, int], corrections: Corrections) -> list[str]:
    """Notes on the files that had corrections, by these counts, and now have none."""
    return [
        f"{name} had {counted(earlier[name], 'correction')} and now has none, so the people are "
        "grouped without them; if that is a mistake, restore the file"
        for name, now in counts(corrections).items()
        if earlier.get(name) and not now
    ]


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
        if path.exists() and text == earlier[name]:
            continue
        if _has_text(path) and path.read_bytes() != earlier[name]:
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
    names, pinned = corrections.names, corrections.pinned
    free = sorted(pinned.keys() - names.keys())
    rows = [(t, protected(names.get(t, "")), pinned.get(t, "")) for t in [*names, *free]]
    tables: dict[str, Iterable[Iterable[object]]] = {
        LINKS: [("a", "b", "relation"), *corrections.links],
        NAMES: [row[: 3 if pinned else 2] for row in [("track", "name", _PINNED), *rows]],
        IGNORED: zip(["track", *sorted(corrections.ignored)]),
        UNSURE: [("a", "b"), *corrections.unsure],
    }
    return {name: "".join(csv_lines(rows)).encode() for name, rows in tables.items()}


def _has_text(path: Path) -> bool:
    return path.exists() and bool(path.read_bytes().strip())


def _ids(n_tracks: int) -> list[str]:
    return [str(track) for track in range(n_tracks)]
