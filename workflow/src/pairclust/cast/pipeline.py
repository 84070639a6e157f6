"""From video files to the folder that describes their cast."""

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
from pairclust.cast.folder import Entry, Folder, fingerprint
from pairclust.cast.migration import opened_corrections, set_old_page_aside
from pairclust.cast.outputs import write_crops
from pairclust.cast.people import Cast, Casting
from pairclust.cast.preset import Tools, load_preset
from pairclust.cast.publishing import publish, staged
from pairclust.cast.scan import find_tracks
from pairclust.cast.words import counted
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
        folder.entries(videos)
        if "video" not in folder.record:
            tools()
        stack.enter_context(folder.locked())
        entries = folder.entries(videos)
        given = [(entry, films[key]) for entry in entries if (key := entry["fingerprint"]) in films]
        _search(folder, given, tools, request)
        casting = Casting(folder.footage(entries), request.preset, request.n_people)
        earlier = opened_corrections(folder, len(casting.footage.tracks))
        corrections = _with_files(folder, earlier, links, names)
        same_cut = (folder.record.get("k"), len(folder.films)) == (request.n_people, len(entries))
        if same_cut and corrections.links == earlier.links:
            casting.level = folder.record["level"]
        else:
            casting.set_level(corrections)
        cast = casting.cast(corrections)
        notes = correction_files.keep_taken_back(folder.path, earlier, corrections)
        first = {key: entries[0][key] for key in ("name", "fingerprint")}
        facts = {"video": first | cast.footage.reels[0].facts, "min_face": request.min_face}
        notes += write_all(folder, casting, cast, films=entries, **facts)
    for note in [*notes, *_damage(cast)]:
        warnings.warn(note, stacklevel=2)
    return cast


def write_all(folder: Folder, casting: Casting, cast: Cast, **facts: Any) -> list[str]:
    """Gives notes on the files of the user's that were kept."""
    with staged(folder, cast) as stage:
        write_crops(folder.path, stage, cast)
        notes = correction_files.save(folder.path, cast.corrections)
        set_old_page_aside(folder)
        facts |= {"preset": casting.preset_name, "k": casting.n_people, "level": casting.level}
        return notes + publish(folder, stage, cast, **facts)


def _opened_films(request: Request) -> dict[str, Film]:
    """By fingerprint."""
    films: dict[str, Film] = {}
    for video in request.videos:
        film = Film(video)
        check_min_face(film.size, request.min_face)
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

    if folder.films and folder.record["preset"] != request.preset:
        refuse(["--preset", folder.record["preset"]])
    if "video" not in folder.record:
        folder.write_record(video={key: given[0][0][key] for key in ("name", "fingerprint")})
    unsearched = []
    for entry, film in given:
        store = folder.store(entry)
        if store.note("tracks") is None:
            unsearched.append((film, store))
        elif store.note("options") != request.search_options:
            if "tracks" in entry or folder.record["format_version"] == 1:
                refuse(store.note("options"))
            unsearched.append((film, store))
    for film, store in unsearched:
        if store.note("options") != request.search_options:
            store.clear()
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
    correction_files.check(corrections, folder.path, links, names)
    return corrections


def _damage(cast: Cast) -> list[str]:
    return [
        f"{reel.name} {reel.facts['damage']}; {counted(reel.facts['frames'], 'frame')} "
        f"({reel.facts['seconds']:.1f} s) could be read"
        for reel in cast.footage.reels
        if reel.facts["damage"]
    ]
