"""Opening a folder as it was left, in this format or an earlier one.

Format 1 kept its corrections only inside index.html, and no checksums of its files. Format 2 kept
a person's name on one of their tracks. Neither kept a spare run.json.
"""

import hashlib
import json
import re
import warnings
from pathlib import Path

from markupsafe import escape

from pairclust.cast import correction_files
from pairclust.cast.corrections import Corrections, ordered
from pairclust.cast.folder import FIRST_STORE, PAGE, RECORD, Folder
from pairclust.cast.footage import Entry
from pairclust.cast.people import CastBuilder
from pairclust.cast.results import checksum, staged
from pairclust.constraints.errors import Link

_GIVEN = re.compile(rb'<script id="given" type="application/json">(\[[^<]*\])</script>')


def stored_builder(folder: Folder, corrections: Corrections) -> CastBuilder:
    """The folder's films, grouped as finely as they last were."""
    record = folder.record
    footage, preset = folder.footage(folder.films), record.get("preset", "default")
    builder = CastBuilder(footage, preset, record.get("k"), record["by_means"])
    if "level" not in record:
        try:
            builder.set_level(corrections)
        except ValueError:  # The links that allowed this k are gone.
            record["k"] = None
            return stored_builder(folder, corrections)
    builder.level = record.setdefault("level", builder.level)
    return builder


def stored_corrections(folder: Folder) -> tuple[Corrections, list[str]]:
    """Those in force, and notes on any that are gone. An old record is completed, in memory."""
    record = folder.record
    corrections = correction_files.in_force(folder.path, record["next_track"])
    correction_files.check(corrections, folder.path)
    if record["format_version"] == 1 and folder.films:
        corrections = _from_format_1(folder, corrections)
    if record["format_version"] < 3 and corrections.names and folder.films:
        corrections = stored_builder(folder, corrections).cast(corrections).with_names_pinned()
    counts = record.get("in_force", {correction_files.LINKS: record.get("corrections", 0)})
    return corrections, correction_files.emptied(counts, corrections)


def set_old_page_aside(folder: Folder) -> None:
    """Without a checksum, nothing tells whether the user changed it."""
    if folder.record["format_version"] == 1 and folder.films and (folder.path / PAGE).is_file():
        copy = correction_files.keep_copy(folder.path / PAGE)
        folder.record["written"][PAGE] = [checksum(copy)]


def rebuild_record(folder: Folder, videos: dict[str, Path], **settings: object) -> None:
    """Make up for a cut run.json that has no spare, from the stores and the films given."""
    shown = (folder.path / PAGE).read_text("utf-8") if (folder.path / PAGE).is_file() else ""
    order = (folder.path / "faces.csv").read_text("utf-8") if shown else ""
    films: list[Entry] = []
    for key, video in sorted(videos.items(), key=lambda film: order.find(f",{film[1].name}\n")):
        if str(escape(video.name)) in shown:
            store = f"tracks-{key[:12]}.sqlite" if films else FIRST_STORE
            films.append({"name": video.name, "fingerprint": key, "store": store})
    if {film["store"] for film in films} != {p.name for p in folder.path.glob("tracks*.sqlite")}:
        raise ValueError(
            f"{folder.path / RECORD} is damaged; to rebuild it, give pairclust video all of that "
            "folder's films, under the names that they had. They need no new search"
        )
    folder.footage(films)
    # Like format 1, it now has no checksums.
    folder.record |= {"format_version": 1, "films": films, "by_means": True, **settings}


def _from_format_1(folder: Folder, saved: Corrections) -> Corrections:
    record, links = folder.record, _links_in_page(folder)
    applied = saved if links is None else Corrections(saved.n_tracks).with_links(links)
    # A result is unchanged if the stored tracks and links give it again, byte for byte.
    with staged(folder, stored_builder(folder, applied).cast(applied)) as stage:
        record["written"] = {path.name: [checksum(path)] for path in stage.iterdir()}
        rows = (stage / "screen-time.csv").read_bytes().splitlines()
    nameless = b"".join(b",".join(row.split(b",")[:6]) + b"\n" for row in rows)
    record["written"]["screen-time.csv"].append(hashlib.sha256(nameless).hexdigest())
    if links is None:
        return saved
    # A links.csv that the user saved here from the page is their later word on a pair.
    later = {ordered(link)[:2] for link in saved.links}
    merged = saved.with_links([*saved.links, *(x for x in links if ordered(x)[:2] not in later)])
    record["imported"] = sorted(map(ordered, merged.links))
    return merged


def _links_in_page(folder: Folder) -> list[Link] | None:
    page = folder.path / PAGE
    found = _GIVEN.search(page.read_bytes()) if page.is_file() else None
    if found is None and folder.record.pop("corrections", 0):
        warnings.warn(
            f"the last run's corrections were kept in {page}, and are gone from there; "
            f"give their file with --links, or copy it to {folder.path / correction_files.LINKS}",
            stacklevel=2,
        )
    return [(a, b, kind) for a, b, kind in json.loads(found[1])] if found else None
