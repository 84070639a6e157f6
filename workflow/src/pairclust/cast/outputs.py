"""The tables and crops of the output folder."""

from collections.abc import Iterator
from pathlib import Path

from pairclust.cast.folder import CROPS
from pairclust.cast.people import Cast
from pairclust.files.tables import protected, write_table

Rows = Iterator[tuple[object, ...]]


def write_crops(folder: Path, stage: Path, cast: Cast) -> None:
    """One crop a sighting. Those that are there already stay as they are."""
    for number, (reel, indices, _, _) in enumerate(cast.footage.tracks):
        for index in indices:
            path = folder / _crop_name(number, reel.store.sightings[index].frame)
            if not path.exists() or not path.stat().st_size:
                path.parent.mkdir(parents=True, exist_ok=True)
                (stage / "crop").write_bytes(reel.store.blob(cast.aligned, index))
                (stage / "crop").replace(path)


def write_tables(folder: Path, cast: Cast) -> None:
    film = ["film"] if cast.footage.reels[1:] else []
    tables = {
        "manifest.csv": (["image", "track", "frame", "label"], _manifest),
        "screen-time.csv": (
            ["person", "seconds", "share", "tracks", "first_seen", "last_seen"],
            _screen_times,
        ),
        "broken-links.csv": (["a", "b", "frame", *film], _broken_links),
        "faces.csv": (["track", "frame", "x", "y", "width", "height", "person", *film], _faces),
        "appearances.csv": (["film", "person", "name", "start", "end"], _appearances),
    }
    for name, (columns, rows) in tables.items():
        write_table(folder / name, columns, (row[: len(columns)] for row in rows(cast)))


def _crop_name(track: int, frame: int) -> str:
    return f"{CROPS}/track-{track:04}/frame-{frame:06}.jpg"


def _manifest(cast: Cast) -> Rows:
    """Its frames run on across the films, since its readers take equal ones for a cannot-link."""
    for number, (reel, indices, _, _) in enumerate(cast.footage.tracks):
        person = cast.person_of[number]
        label = protected(person.name) or f"person-{person.number}"
        for frame in (reel.store.sightings[index].frame for index in indices):
            yield _crop_name(number, frame), number, reel.first_frame + frame, label


def _screen_times(cast: Cast) -> Rows:
    for number, tracks, seconds, _ in cast.people:
        stretches = cast.footage.appearances(tracks)
        (first, start, _), (last, _, stop) = stretches[0], stretches[-1]
        seen = round(first.first_second + start, 3), round(last.first_second + stop, 3)
        yield number, seconds, round(seconds / cast.footage.seconds, 4), len(tracks), *seen


def _broken_links(cast: Cast) -> Rows:
    for a, b, frame in cast.broken_links:
        yield a, b, frame, protected(cast.footage.tracks[a].reel.name)


def _faces(cast: Cast) -> Rows:
    for number, (reel, indices, _, _) in enumerate(cast.footage.tracks):
        whose = cast.person_of[number].number, protected(reel.name)
        for sighting in (reel.store.sightings[index] for index in indices):
            width, height = reel.size_at(sighting.frame)
            for frame, box in sighting.boxes.items():
                left, top = max(round(box.x), 0), max(round(box.y), 0)
                right = min(round(box.x + box.width), width)
                bottom = min(round(box.y + box.height), height)
                yield number, frame, left, top, right - left, bottom - top, *whose


def _appearances(cast: Cast) -> Rows:
    stretches = [(*own, p) for p in cast.people for own in cast.footage.appearances(p.tracks)]
    for reel, start, stop, person in sorted(stretches, key=lambda s: (s[0].first_frame, s[1])):
        name = protected(person.name)
        yield protected(reel.name), person.number, name, round(start, 3), round(stop, 3)
