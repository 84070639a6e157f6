"""From a video file to the folder that describes its cast."""

import shlex
import warnings
from contextlib import ExitStack
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import numpy as np

from pairclust.cast.corrections import read_corrections
from pairclust.cast.folder import STORE, Folder
from pairclust.cast.footage import Footage, counted
from pairclust.cast.outputs import write_crops, write_tables
from pairclust.cast.page import write_page
from pairclust.cast.people import Cast, ranked_people
from pairclust.cast.preset import Preset, Tools
from pairclust.cast.scan import scan
from pairclust.cast.store import Store, opened_store
from pairclust.core.settings import check_count
from pairclust.files.links import link_table
from pairclust.video.decoding import Film
from pairclust.video.sighting import Searcher, check_min_face
from pairclust.video.tracking import is_long_enough, link_tracks

PRESET_MODULES = {"default": "cast.embedding_preset", "paper": "cast.paper_preset"}


@dataclass(frozen=True)
class Request:
    video: Path
    folder: Path
    preset: str = "default"
    n_people: int | None = None
    links: Path | None = None
    models: Path | None = None
    min_face: int | None = None

    @property
    def search_options(self) -> list[str]:
        """The options on which the tracks depend."""
        min_face = [] if self.min_face is None else ["--min-face", str(self.min_face)]
        return ["--preset", self.preset, *min_face]

    @property
    def rerun_command(self) -> str:
        k = [] if self.n_people is None else ["-k", str(self.n_people)]
        words = ["pairclust", "video", str(self.video), "-o", str(self.folder)]
        return shlex.join([*words, *self.search_options, *k, "--links", "links.csv"])


def find_cast(request: Request) -> Cast:
    """Whatever can be refused is refused before the folder is touched or the film is searched."""
    if request.n_people is not None:
        check_count("-k", request.n_people)
    elif request.preset == "paper":
        raise ValueError("--preset paper needs -k, the number of people")
    film = Film(request.video)
    check_min_face(film.size, request.min_face)
    folder = Folder(request.folder, request.video)
    table = link_table(request.links) if request.links else None
    preset: Preset = import_module(f"pairclust.{PRESET_MODULES[request.preset]}").PRESET
    with ExitStack() as stack:
        tools = None
        if not (folder.path / STORE).exists():
            tools = stack.enter_context(preset.tools(request.models))
        folder.claim()
        store = stack.enter_context(opened_store(folder.path / STORE))
        folder.remove_scratch()
        if not _has_tracks(store, request):
            tools = tools or stack.enter_context(preset.tools(request.models))
            folder.withdraw_results()
            _find_tracks(film, tools, store, request)
        facts, footage = store.note("film"), Footage(store.sightings(), store.note("tracks"))
        _check_length(footage, preset, request)
        corrections = read_corrections(table, request.links, len(footage.tracks))
        clusters, remarks = np.zeros(0, dtype=np.int64), list[str]()
        if footage.tracks:
            corrections.check_not_too_many(request.n_people or 1)
            clusters, remarks = preset.people(store, footage, corrections, request.n_people)
        cast = Cast(facts, footage, corrections, ranked_people(footage, clusters), remarks)
        _write(folder, cast, store, preset, request)
    if facts["damage"]:
        read = f"{counted(facts['frames'], 'frame')} ({facts['seconds']:.1f} s)"
        warnings.warn(f"{request.video} {facts['damage']}; {read} could be read", stacklevel=2)
    return cast


def _has_tracks(store: Store, request: Request) -> bool:
    if store.note("tracks") is None:
        return False
    if store.note("options") != request.search_options:
        raise ValueError(
            f"{request.folder} holds tracks found with {' '.join(store.note('options'))}, and "
            "links files count on their numbers; give just those options, or choose another folder"
        )
    return True


def _find_tracks(film: Film, tools: Tools, store: Store, request: Request) -> None:
    if store.note("options") != request.search_options:
        store.clear()
        store.put_note("options", request.search_options)
    scan(film, Searcher(request.min_face, tools.detector, tools.cutter), store)
    sightings = store.sightings()
    histograms = (store.vector("histogram", index) for index in range(len(sightings)))
    tracks = [t for t in link_tracks(sightings, histograms) if is_long_enough(t, sightings)]
    store.put_note("tracks", sorted(tools.refine(store, sightings, tracks)))
    store.commit()


def _check_length(footage: Footage, preset: Preset, request: Request) -> None:
    if len(footage.tracks) > preset.most_tracks:
        raise ValueError(
            f"{request.video} has {len(footage.tracks):,} face tracks, and the {request.preset} "
            f"preset clusters at most {preset.most_tracks:,}; cut the video into parts"
        )


def _write(folder: Folder, cast: Cast, store: Store, preset: Preset, request: Request) -> None:
    folder.withdraw_results()
    try:
        write_crops(folder.path, cast, store, preset.aligned)
        write_tables(folder.path, cast)
        page, title = folder.path / "index.html", request.video.name
        write_page(page, title, request.rerun_command, cast, store, preset.aligned)
    except BaseException:
        folder.withdraw_results()
        raise
    folder.write_record(
        complete=True,
        video=cast.film,
        preset=request.preset,
        k=request.n_people,
        min_face=request.min_face,
        people=len(cast.people),
        tracks=len(cast.footage.tracks),
        corrections=len(cast.corrections.links),
    )
