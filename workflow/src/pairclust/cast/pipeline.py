"""From video files to the folder that describes their cast."""

import shutil
import warnings
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pairclust.cast import correction_files
from pairclust.cast.correction_files import LinksFile, NamesFile
from pairclust.cast.corrections import Corrections
from pairclust.cast.folder import Folder, fingerprint
from pairclust.cast.footage import Entry
from pairclust.cast.migration import (
    rebuild_record,
    set_old_page_aside,
    stored_builder,
    stored_corrections,
)
from pairclust.cast.people import Cast, CastBuilder
from pairclust.cast.preset import Tools, load_preset
from pairclust.cast.results import crop_folder, publish, staged, write_crops
from pairclust.cast.scan import find_tracks
from pairclust.core.names import counted
from pairclust.core.settings import check_count
from pairclust.video.decoding import Film
from pairclust.video.sighting import check_min_face


@dataclass(frozen=True)
class Request:
    videos: Sequence[Path]
    folder: Path
    preset: str = "default"
    n_people: int | None = None
    links: Path | None = None
    models: Path | None = None
    min_face: int | None = None
    names: Path | None = None
    forget: Sequence[Path] = ()

    @property
    def search_options(self) -> list[str]:
        """The options on which the tracks depend."""
        min_face = [] if self.min_face is None else ["--min-face", str(self.min_face)]
        return ["--preset", self.preset, *min_face]


def find_cast(request: Request) -> Cast:
    """Whatever can be refused is refused before the folder is touched or a film is searched."""
    if request.n_people is not None:
        check_count("-k", request.n_people)
    elif request.preset == "paper":
        raise ValueError("--preset paper needs -k, the number of people")
    films = _opened_films(request)
    videos = {key: film.path for key, film in films.items()}
    folder = Folder(request.folder)
    links = LinksFile(request.links) if request.links else None
    names = NamesFile(request.names) if request.names else None
    with ExitStack() as stack:
        tools = cache(
            lambda: stack.enter_context(load_preset(request.preset).tools(request.models))
        )
        if not folder.record.get("damaged"):
            folder.entries(videos, [folder.film_called(name) for name in request.forget])
            if "video" not in folder.record:
                tools()
        stack.enter_context(folder.locked())
        if folder.record.pop("damaged", False):
            rebuild_record(folder, videos, preset=request.preset, k=request.n_people)
        gone = [folder.film_called(name) for name in request.forget]
        entries = folder.entries(videos, gone)
        given = [(entry, films[key]) for entry in entries if (key := entry["fingerprint"]) in films]
        _search(folder, given, tools, request)
        footage = folder.footage(entries)
        earlier, notes = stored_corrections(folder)
        same_films = not gone and len(entries) == len(folder.films)
        if earlier.names and folder.films and not same_films:
            before = stored_builder(folder, earlier).cast(earlier)
            lost = before.footage.tracks.keys() - footage.tracks.keys()
            earlier = before.with_names_pinned().without_names(lost)
        corrections = _with_files(folder, earlier, links, names)
        same_cut = same_films and folder.record.get("k") == request.n_people
        by_means = same_cut and folder.record["by_means"]
        builder = CastBuilder(footage, request.preset, request.n_people, by_means)
        if same_cut and corrections.links == earlier.links and "level" in folder.record:
            builder.level = folder.record["level"]
        else:
            builder.set_level(corrections)
        cast = builder.cast(corrections)
        notes += correction_files.keep_taken_back(folder.path, earlier, corrections)
        first = {key: entries[0][key] for key in ("name", "fingerprint")}
        facts = {"video": first | footage.films[0].facts, "min_face": request.min_face}
        notes += write_all(folder, builder, cast, films=entries, **facts)
    for entry in gone:
        (folder.path / Path(entry["store"]).name).unlink(missing_ok=True)
        for track in range(entry["first_track"], entry["first_track"] + entry["tracks"]):
            shutil.rmtree(folder.path / crop_folder(track), ignore_errors=True)
    for note in [*notes, *_damage(cast)]:
        warnings.warn(note, stacklevel=2)
    return cast


def write_all(folder: Folder, builder: CastBuilder, cast: Cast, **facts: Any) -> list[str]:
    """Gives notes on the files of the user's that were kept."""
    with staged(folder, cast) as stage:
        write_crops(folder.path, stage, cast)
        notes = correction_files.save(folder.path, cast.corrections)
        set_old_page_aside(folder)
        return notes + publish(
            folder, stage, cast, **facts, **builder.settings, level=builder.level
        )


def _opened_films(request: Request) -> dict[str, Film]:
    """By fingerprint."""
    films: dict[str, Film] = {}
    for video in request.videos:
        film = Film(video)
        check_min_face(film.size, request.min_face, load_preset(request.preset).smallest_face)
        first = films.setdefault(fingerprint(video), film)
        if first is not film:
            warnings.warn(f"{video} is the same film as {first.path}; it counts once", stacklevel=2)
    return films


def _search(
    folder: Folder, given: list[tuple[Entry, Film]], tools: Callable[[], Tools], request: Request
) -> None:
    def refuse(options: list[str]) -> None:
        raise ValueError(
            f"{folder.path} holds tracks found with {' '.join(options)}, and "
            "links files count on their numbers; give just those options, or choose another folder"
        )

    if folder.films and folder.record.get("preset", "default") != request.preset:
        refuse(["--preset", folder.record.get("preset", "default")])
    if "video" not in folder.record and not folder.films:
        folder.write_record(video={key: given[0][0][key] for key in ("name", "fingerprint")})
    unsearched = []
    for entry, film in given:
        store, entry["lead"] = folder.store(entry), film.lead
        if store.note("tracks") is None:
            unsearched.append((film, store))
        elif store.note("options") != request.search_options:
            if "tracks" in entry or folder.record["format_version"] == 1:
                refuse(store.note("options"))
            unsearched.append((film, store))
    for film, store in unsearched:
        detector = type(tools().detector).__name__  # One film's faces are all by one detector.
        if (store.note("options"), store.note("detector")) != (request.search_options, detector):
            store.clear()
            store.put_note("detector", detector)
            store.put_note("options", request.search_options)
        find_tracks(film, tools(), request.min_face, store)


def _with_files(
    folder: Folder, earlier: Corrections, links: LinksFile | None, names: NamesFile | None
) -> Corrections:
    corrections = earlier
    if links:
        corrections, folder.record["imported"] = correction_files.with_imported(
            earlier, folder.record.get("imported", []), links.links(earlier.n_tracks)
        )
    if names:
        corrections = correction_files.with_names(corrections, names.names(earlier.n_tracks))
    corrections = corrections.with_pins_overruled()
    correction_files.check(corrections, folder.path, links, names)
    return corrections


def _damage(cast: Cast) -> list[str]:
    return [
        f"{film.name} {film.facts['damage']}; {counted(film.facts['frames'], 'frame')} "
        f"({film.facts['seconds']:.1f} s) could be read"
        for film in cast.footage.films
        if film.facts["damage"]
    ]
