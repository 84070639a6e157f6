"""The tables and crops of the output folder."""

from collections.abc import Iterator
from pathlib import Path

from pairclust.cast.folder import CROPS
from pairclust.cast.people import Cast
from pairclust.cast.store import Picture, Store
from pairclust.files.tables import write_table


def write_crops(folder: Path, cast: Cast, store: Store, kind: Picture) -> None:
    """One crop a sighting, and their manifest. Crops that are there already stay."""
    rows, person_of = [], cast.person_of
    for number, track in enumerate(cast.footage.tracks):
        subfolder = f"{CROPS}/track-{number:04}"
        (folder / subfolder).mkdir(parents=True, exist_ok=True)
        for index in track:
            frame, content = cast.footage.sightings[index].frame, store.blob(kind, index)
            name = f"{subfolder}/frame-{frame:06}.jpg"
            if not (folder / name).is_file() or (folder / name).stat().st_size != len(content):
                (folder / name).write_bytes(content)
            rows.append((name, number, frame, f"person-{person_of[number]}"))
    write_table(folder / "manifest.csv", ("image", "track", "frame", "label"), rows)


def write_tables(folder: Path, cast: Cast) -> None:
    write_table(
        folder / "screen-time.csv",
        ("person", "seconds", "share", "tracks", "first_seen", "last_seen"),
        _screen_times(cast),
    )
    write_table(folder / "broken-links.csv", ("a", "b", "frame"), cast.broken_links)
    write_table(
        folder / "faces.csv",
        ("track", "frame", "x", "y", "width", "height", "person"),
        _faces(cast),
    )


def _screen_times(cast: Cast) -> Iterator[tuple[float, ...]]:
    for number, tracks, seconds in cast.people:
        starts, stops = zip(*map(cast.footage.span, tracks), strict=True)
        share = round(seconds / cast.film["seconds"], 4)
        yield number, seconds, share, len(tracks), round(min(starts), 3), round(max(stops), 3)


def _faces(cast: Cast) -> Iterator[tuple[int, ...]]:
    person_of = cast.person_of
    for number, track in enumerate(cast.footage.tracks):
        for index in track:
            for frame, box in cast.footage.sightings[index].boxes.items():
                left, top = max(round(box.x), 0), max(round(box.y), 0)
                right = min(round(box.x + box.width), cast.film["width"])
                bottom = min(round(box.y + box.height), cast.film["height"])
                yield number, frame, left, top, right - left, bottom - top, person_of[number]
