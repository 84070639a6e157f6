"""Format 1 kept its corrections only inside index.html, and no checksums of its files."""

import json
import re
import warnings

from pairclust.cast.correction_files import LINKS, in_force, keep_copy
from pairclust.cast.corrections import Corrections, ordered
from pairclust.cast.folder import PAGE, TABLES, Folder
from pairclust.cast.people import Casting
from pairclust.cast.publishing import checksum, staged
from pairclust.constraints.errors import Link

_GIVEN = re.compile(rb'<script id="given" type="application/json">(\[[^<]*\])</script>')


def opened_corrections(folder: Folder, n_tracks: int) -> Corrections:
    """The corrections in force. The record of a format 1 folder is completed, in memory."""
    saved = in_force(folder.path, n_tracks)
    if not _is_old(folder):
        return saved
    record, links = folder.record, _links_in_page(folder)
    applied = Corrections(record["tracks"]).with_links(links)
    casting = Casting(folder.footage(folder.films), record["preset"], record["k"])
    try:
        casting.set_level(applied)
    except ValueError:  # The links that allowed this k went with the page.
        record["k"] = None
    # A table is unchanged if the stored tracks and links give it again, byte for byte.
    with staged(folder, casting.cast(applied)) as stage:
        record["written"] = {name: [checksum(stage / name)] for name in TABLES}
    # A links.csv that the user saved here from the page is their later word on a pair.
    later = {ordered(link)[:2] for link in saved.links}
    merged = saved.with_links([*saved.links, *(x for x in links if ordered(x)[:2] not in later)])
    record |= {"level": casting.level, "imported": sorted(map(ordered, merged.links))}
    return merged


def set_old_page_aside(folder: Folder) -> None:
    """Nothing tells whether the user changed it."""
    if _is_old(folder) and (folder.path / PAGE).is_file():
        folder.record["written"][PAGE] = [checksum(keep_copy(folder.path / PAGE))]


def _is_old(folder: Folder) -> bool:
    return folder.record["format_version"] == 1 and bool(folder.films)


def _links_in_page(folder: Folder) -> list[Link]:
    page = folder.path / PAGE
    found = _GIVEN.search(page.read_bytes()) if page.is_file() else None
    if found is None and folder.record["corrections"]:
        warnings.warn(
            f"the last run's corrections were kept in {page}, and are gone from there; "
            f"give their file with --links, or copy it to {folder.path / LINKS}",
            stacklevel=2,
        )
    return [(a, b, kind) for a, b, kind in json.loads(found[1])] if found else []
