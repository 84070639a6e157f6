"""The result files, written all or none, and never over a file that the user changed."""

import hashlib
import shutil
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from itertools import pairwise
from pathlib import Path
from typing import Any

from pairclust.cast import correction_files
from pairclust.cast.folder import CROPS, PAGE, STAGE, Folder
from pairclust.cast.page import write_page
from pairclust.cast.people import Cast
from pairclust.files.tables import protected, write_table

Rows = Iterator[tuple[object, ...]]


@contextmanager
def staged(folder: Folder, cast: Cast) -> Iterator[Path]:
    """A scratch folder that holds every result."""
    stage = folder.path / STAGE
    stage.mkdir()
    try:
        write_tables(stage, cast)
        _write_subtitles(stage, cast)
        write_page(stage / PAGE, cast)
        yield stage
    finally:
        shutil.rmtree(stage)


def publish(folder: Folder, stage: Path, cast: Cast, **facts: Any) -> list[str]:
    """Move the staged files into place, and say which had to go beside a file of the user's."""
    ours: dict[str, list[str]] = folder.record.get("written", {})
    sources, written, notes = {}, {}, []
    for source in sorted(stage.iterdir()):
        new, target = checksum(source), folder.path / source.name
        while target.name in written or _is_users(target, [new, *ours.get(target.name, [])]):
            target = target.with_suffix(f".new{target.suffix}")
        sources[target], written[target.name] = source, [new]
        if target.name != source.name:
            notes.append(f"{source.name} was changed by you, and stays; see {target.name}")
    # If the run is killed among the moves, both the old and the new files are known as ours.
    either = {name: [*ours.get(name, []), *written.get(name, [])] for name in ours | written}
    counts = {"people": len(cast.people), "tracks": len(cast.footage.tracks)}
    facts |= {"in_force": correction_files.counts(cast.corrections), "written": either}
    folder.write_record(complete=False, corrections=len(cast.corrections.links), **counts, **facts)
    for target, source in sources.items():
        source.replace(target)
    for path in folder.path.iterdir():
        if path.name in ours and path.name not in written and not _is_users(path, ours[path.name]):
            path.unlink()
    folder.write_record(complete=True, written=written)
    return notes


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_users(path: Path, checksums: list[str]) -> bool:
    if path.is_symlink() or path.is_dir():
        return True
    return path.exists() and checksum(path) not in checksums


def write_crops(folder: Path, stage: Path, cast: Cast) -> None:
    """One crop a sighting. Those that are there already stay as they are."""
    for number, (film, indices, _, _) in cast.footage.tracks.items():
        for index in indices:
            path = folder / _crop_name(number, film.store.sightings[index].frame)
            if not path.exists() or not path.stat().st_size:
                path.parent.mkdir(parents=True, exist_ok=True)
                (stage / "crop").write_bytes(film.store.blob(cast.aligned, index))
                (stage / "crop").replace(path)


def write_tables(folder: Path, cast: Cast) -> None:
    which = ["film"] if cast.footage.films[1:] else []
    tables = {
        "manifest.csv": (["image", "track", "frame", "label"], _manifest),
        "screen-time.csv": (
            ["person", "seconds", "share", "tracks", "first_seen", "last_seen", "name"],
            _screen_times,
        ),
        "broken-links.csv": (["a", "b", "frame", *which], _broken_links),
        "faces.csv": (["track", "frame", "x", "y", "width", "height", "person", *which], _faces),
        "appearances.csv": (["film", "person", "name", "start", "end"], _appearances),
    }
    for name, (columns, rows) in tables.items():
        write_table(folder / name, columns, (row[: len(columns)] for row in rows(cast)))


def crop_folder(track: int) -> str:
    return f"{CROPS}/track-{track:04}"


def _crop_name(track: int, frame: int) -> str:
    return f"{crop_folder(track)}/frame-{frame:06}.jpg"


def _manifest(cast: Cast) -> Rows:
    """Its frames run on across the films, since its readers take equal ones for a cannot-link."""
    for number, person in cast.person_of.items():
        film, indices, _, _ = cast.footage.tracks[number]
        label = protected(person.name) or f"person-{person.number}"
        for frame in (film.store.sightings[index].frame for index in indices if person.number):
            yield _crop_name(number, frame), number, film.first_frame + frame, label


def _screen_times(cast: Cast) -> Rows:
    for number, tracks, seconds, name in cast.people:
        stretches = cast.footage.appearances(tracks)
        (first, start, _), (last, _, stop) = stretches[0], stretches[-1]
        seen = round(first.first_second + start, 3), round(last.first_second + stop, 3)
        share = round(seconds / cast.footage.seconds, 4)
        yield number, seconds, share, len(tracks), *seen, protected(name)


def _broken_links(cast: Cast) -> Rows:
    for a, b, frame in cast.broken_links:
        yield a, b, frame, protected(cast.footage.tracks[a].film.name)


def _faces(cast: Cast) -> Rows:
    for number, person in cast.person_of.items():
        film, indices, _, _ = cast.footage.tracks[number]
        whose = person.number, protected(film.name)
        for sighting in (film.store.sightings[index] for index in indices):
            width, height = film.size_at(sighting.frame)
            for frame, box in sighting.boxes.items():
                left, top = max(round(box.x), 0), max(round(box.y), 0)
                right = min(round(box.x + box.width), width)
                bottom = min(round(box.y + box.height), height)
                yield number, frame, left, top, right - left, bottom - top, *whose


def _appearances(cast: Cast) -> Rows:
    stretches = [(*own, p) for p in cast.people for own in cast.footage.appearances(p.tracks)]
    for film, start, stop, person in sorted(stretches, key=lambda s: (s[0].first_frame, s[1])):
        name = protected(person.name)
        yield protected(film.name), person.number, name, round(start, 3), round(stop, 3)


def _write_subtitles(folder: Path, cast: Cast) -> None:
    """A WebVTT file for each film, whose cues say who is on screen."""
    changes = {film: defaultdict[int, list[int]](list) for film in cast.footage.films}
    for place, person in enumerate(cast.people):
        for film, *times in cast.footage.appearances(person.tracks):
            for time in times:
                changes[film][round(1000 * time)].append(place)
    titles = [escape(person.title, quote=False) for person in cast.people]
    for film, own in changes.items():
        text = "\n".join(["WEBVTT\n", *_cues(own, titles)])
        (folder / f"{Path(film.name).stem}.vtt").write_bytes(text.encode())


def _cues(changes: dict[int, list[int]], titles: list[str]) -> Iterator[str]:
    """From who comes or goes at each millisecond. Cues never overlap: some players show one."""
    present: set[int] = set()
    for start, stop in pairwise(sorted(changes)):
        for place in changes[start]:
            present ^= {place}
        if present:
            names = "".join(f"{titles[place]}\n" for place in sorted(present))
            yield f"{_stamp(start)} --> {_stamp(stop)}\n{names}"


def _stamp(milliseconds: int) -> str:
    minutes, rest = divmod(milliseconds, 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{rest / 1000:06.3f}"
