"""Putting new results in the folder: all or none, and never over a file that the user changed."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pairclust.cast import correction_files
from pairclust.cast.folder import PAGE, STAGE, Folder
from pairclust.cast.page import write_page
from pairclust.cast.people import Cast
from pairclust.cast.results import write_subtitles, write_tables


@contextmanager
def staged(folder: Folder, cast: Cast) -> Iterator[Path]:
    """A scratch folder that holds every result."""
    stage = folder.path / STAGE
    stage.mkdir()
    try:
        write_tables(stage, cast)
        write_subtitles(stage, cast)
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
