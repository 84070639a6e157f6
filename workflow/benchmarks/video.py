"""``pairclust video`` on Tears of Steel, and on films made of YouTube Faces pictures."""

import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from io import BytesIO
from itertools import groupby
from pathlib import Path
from typing import Any

import av
import numpy as np
import pandas as pd
from PIL import Image, ImageOps
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_rand_score

from benchmarks.measure import isolated
from benchmarks.page import Page
from pairclust.cast import edits
from pairclust.cast.corrections import Corrections
from pairclust.cast.folder import Folder
from pairclust.cast.page import rendered
from pairclust.cast.people import CastBuilder
from pairclust.cast.pipeline import Request, find_cast
from pairclust.core.scores import matched_accuracy
from pairclust.core.threads import thread_count

_TITLE = "From a video to its cast"
_MAIN = [f"cast-{number}" for number in range(1, 7)]
_CASTS, _DRAWS, _SIDE, _RATE, _SHOT_FRAMES = (5, 10, 20, 40), 20, 160, 4, 10
_METHOD = """\
**Tears of Steel**, seconds 170 to 570 ((CC) Blender Foundation, mango.blender.org, CC BY 3.0), is
timed from the interpreter's start. Only the paper preset is told the number of main people, six.
`data/tears-of-steel-on-screen.csv` says whose face shows in every 48th frame; it was model-labelled
without a detector. People are matched to the six one to one, and their time is right where the
frame shows that person. `data/tears-of-steel-faces.csv` has model-labelled tracks from another
detector; each takes the person of most boxes centred in it, if there are two or more.

**YouTube Faces** (Wolf, Hassner and Maoz 2011) gives a film of 40 people with four shots each. A
shot holds one video's pictures in turn, and fades between them for half of its time. Smaller
casts are 20 random choices of its people. The ARI is over shots, and one that is not recognised
counts as a person of its own. Memory is measured on 6 and 60 minutes of such film, with a face in
every twelfth shot. A correction is timed to the rendered page, on the tracks of Tears of Steel
repeated as further films.

The rules for good faces and for distances were chosen on both films, so neither is held out."""


def video_benchmark(
    chunks: Sequence[Path], pictures: Sequence[Path], data: Path, models: Path | None
) -> Page:
    """A column a preset. Nothing is downloaded."""
    if not (chunks and pictures and models):
        absent = "Not measured. `snakemake fetch fetch_models --cores 1` gets what it needs."
        return Page(_TITLE, absent, pd.DataFrame(columns=["measure"]))
    ordered = sorted((p for p in pictures if p.suffix == ".jpg"), key=lambda p: (p.name, p))
    videos = {name: list(own) for name, own in groupby(ordered, lambda p: p.stem[:-1])}
    with tempfile.TemporaryDirectory() as scratch:
        film = _joined(chunks, Path(scratch, "tears-of-steel.mp4"))
        own = _measured(Request([film], Path(scratch, "default"), models=models), data)
        paper = _measured(Request([film], Path(scratch, "paper"), "paper", len(_MAIN)), data)
        own |= _corrections(Path(scratch, "default")) | _youtube(videos, Path(scratch), models)
        own |= _memory(list(videos.values()), Path(scratch), models)
    waits = [seconds for name, seconds in own.items() if name.startswith("seconds a correction")]
    targets = {
        "at least 235 s for the main six": own["seconds of the main six"] >= 235,
        "at least 95% of that time right": own["right time (%)"] >= 95,
        "at least 98% of the tracks found right": own["right tracks (%)"] >= 98,
        "at most 12 people": own["people found"] <= 12,
        "no cannot-link broken": own["cannot-links broken"] == 0,
        "ARI 0.88 for casts of 5 to 40": min(own[f"ARI, {n} people"] for n in _CASTS) >= 0.88,
        "4 times real time on at most two cores": own["seconds"] <= 100 and thread_count() <= 2,
        "under 1.5 GB": own["peak MB"] < 1500,
        "a rerun in under 10 s": own["rerun seconds"] < 10,
        "ten times the length in 5% more memory": own["MB, 60 min"] < 1.05 * own["MB, 6 min"],
        "a correction in under a second, in one film": waits[0] < 1,
        "a correction in under a second, in the longest series": waits[-1] < 1,
    }
    rows = [(name, value, paper.get(name, "")) for name, value in own.items()]
    table = pd.DataFrame(rows, columns=["measure", "default", "paper"], dtype=object)
    return Page(_TITLE, _METHOD, table, list(targets.items()))


def scores(folder: Path, data: Path) -> dict[str, Any]:
    """A folder of Tears of Steel against both annotations."""
    frames = pd.read_csv(data / "tears-of-steel-on-screen.csv")
    shown = frames["people"].str.get_dummies(" ")[_MAIN].to_numpy()
    times, stretches = (frames["frame"] + 0.5) / 24, pd.read_csv(folder / "appearances.csv")
    seconds = pd.read_csv(folder / "screen-time.csv")["seconds"].to_numpy()
    claimed = np.zeros((len(seconds), len(frames)), int)
    for stretch in stretches.itertuples():
        claimed[stretch.person - 1, times.between(stretch.start, stretch.end)] = 1
    people, labels = linear_sum_assignment(claimed @ shown, maximize=True)
    right = (claimed @ shown)[people, labels].sum()
    faces = pd.read_csv(folder / "faces.csv").query("person > 0")
    faces = faces.eval("across = x + width / 2 \n down = y + height / 2")
    truth = pd.read_csv(data / "tears-of-steel-faces.csv")
    faces["frame"] |= 1  # The annotation has the odd frames.
    hits = truth.merge(faces[["frame", "across", "down", "person"]], on="frame")
    hits = hits.query("x <= across <= x + width & y <= down <= y + height")
    hits = hits[hits.groupby("track")["frame"].transform("nunique") >= 2]
    found = hits.groupby("track")[["label", "person"]].agg(lambda own: own.mode().iloc[0])
    main = found[found["label"].isin(_MAIN)]
    return {
        "seconds of the main six": seconds[people].sum(),
        "right time (%)": 100 * right / claimed[people].sum(),
        "their annotated faces found (%)": 100 * right / shown.sum(),
        "main tracks found, of 67": len(main),
        "right tracks (%)": 100 * matched_accuracy(main["label"].factorize()[0], main["person"]),
        "false tracks given a person, of 12": int((found["label"] == "not-a-face").sum()),
        "people found": len(seconds),
        "cannot-links broken": len(pd.read_csv(folder / "broken-links.csv")),
    }


def _joined(chunks: Sequence[Path], film: Path) -> Path:
    """The picture in one file that flags its pixel aspect."""
    joined = BytesIO(b"".join(chunk.read_bytes() for chunk in chunks))
    with av.open(joined, "r", format="mpegts") as source, av.open(str(film), "w") as target:
        copy = target.add_stream_from_template(source.streams.video[0])
        copy.codec_context.sample_aspect_ratio = Fraction(1152, 852)
        for packet in source.demux(video=0):
            if packet.size:
                packet.stream = copy
                target.mux(packet)
    return film


def _measured(request: Request, data: Path) -> dict[str, Any]:
    first, rerun = _timed(request), _timed(request)
    costs = {"seconds": first[0], "peak MB": first[1], "rerun seconds": rerun[0]}
    return scores(request.folder, data) | costs


def _timed(request: Request) -> tuple[float, float]:
    started = time.perf_counter()
    peak_mb = isolated(run, request).peak_mb
    return time.perf_counter() - started, peak_mb


def run(request: Request) -> None:
    find_cast(request)


def _corrections(path: Path) -> dict[str, float]:
    folder, measures = Folder(path), {}
    with folder.locked():
        film = {key: folder.films[0][key] for key in ("name", "store")}
        for episodes in (1, 30, 60):
            folder.record["next_track"] = 0
            footage = folder.footage([dict(film) for _ in range(episodes)])
            builder = CastBuilder(footage, "default", None)
            cast, started = builder.cast(Corrections(footage.n_numbers)), time.perf_counter()
            cast = builder.cast(edits.not_this_person(cast, cast.people[0].tracks[:1]))
            "".join(rendered("cast.html", cast, str))
            name = f"seconds a correction among {footage.n_numbers:,} tracks"
            measures[name] = time.perf_counter() - started
    return measures


def _youtube(videos: dict[str, list[Path]], scratch: Path, models: Path) -> dict[str, float]:
    truth = pd.factorize(np.array([name.rpartition("_")[0] for name in videos]))[0]
    shots, rng, measures = list(videos.values()), np.random.default_rng(0), {}
    request = Request([_faded(shots, scratch / "youtube.mp4")], scratch / "youtube", models=models)
    cast = find_cast(request)
    middles = {n: (t.start + t.stop) / 2 for n, t in cast.footage.tracks.items()}
    shot_of = {n: int(middle * _RATE / _SHOT_FRAMES) for n, middle in middles.items()}
    with (folder := Folder(request.folder)).locked():
        builder = CastBuilder(folder.footage(folder.films), "default", None)
        for size in _CASTS:
            draws = []
            for _ in range(_DRAWS):
                chosen = np.isin(truth, rng.permutation(truth.max() + 1)[:size])
                others = frozenset(n for n, shot in shot_of.items() if not chosen[shot])
                people = builder.cast(replace(cast.corrections, ignored=others)).people
                labels = -np.arange(len(shots))
                for person in reversed(people):
                    labels[[shot_of[track] for track in person.tracks]] = person.number
                draws.append((adjusted_rand_score(truth[chosen], labels[chosen]), len(people)))
            measures[f"ARI, {size} people"], measures[f"found of {size}"] = np.mean(draws, axis=0)
    return measures


def _memory(shots: list[list[Path]], scratch: Path, models: Path) -> dict[str, float]:
    measures = {}
    for minutes in (6, 60):
        count = 60 * minutes * _RATE // _SHOT_FRAMES
        sparse = ([] if n % 12 else shots[n // 12 % len(shots)] for n in range(count))
        film = _faded(sparse, scratch / f"{minutes}.mp4")
        request = Request([film], film.with_suffix(""), models=models, min_face=40)
        measures[f"MB, {minutes} min"] = _timed(request)[1]
    return measures


def _faded(shots: Iterable[list[Path]], film: Path) -> Path:
    """Each shot holds its pictures in turn, on a colour of its own, and fades between them."""
    with av.open(str(film), "w") as container:
        stream = container.add_stream("libx264", _RATE, options={"preset": "ultrafast"})
        stream.width, stream.height = 2 * _SIDE, _SIDE
        for number, files in enumerate(shots):
            faces = [
                np.array(ImageOps.pad(Image.open(f).convert("RGB"), (_SIDE, _SIDE))) for f in files
            ]
            for place in np.linspace(0, len(faces) - 1, _SHOT_FRAMES):
                picture = np.full((_SIDE, 2 * _SIDE, 3), np.roll([150, 70, 30], number), np.uint8)
                if faces:
                    weights = np.clip(1.5 - 2 * abs(np.arange(len(faces)) - place), 0, 1)
                    picture[:, :_SIDE] = np.tensordot(weights, faces, 1).round()
                container.mux(stream.encode(av.VideoFrame.from_ndarray(picture)))
        container.mux(stream.encode())
    return film
