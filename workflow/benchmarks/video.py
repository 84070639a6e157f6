"""``pairclust video`` on Tears of Steel, against the model-labelled tracks."""

import shutil
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import Any

import av
import pandas as pd

from benchmarks import video_series
from benchmarks.measure import isolated
from benchmarks.page import Page
from pairclust.cast.pipeline import Request
from pairclust.core.scores import matched_accuracy
from pairclust.core.threads import thread_count
from pairclust.papers.cao2015.data.face_set import numbered_labels

_TITLE = "From a video to its cast"
_PIXEL_ASPECT = Fraction(1152, 852)
_METHOD = (
    "`pairclust video` on seconds 170 to 570 of Tears of Steel ((CC) Blender Foundation, "
    "mango.blender.org, CC BY 3.0), from the start of the interpreter to the finished folder. The "
    "default preset is not told the number of people; the paper preset is told the main cast's. "
    "A main track of the annotation counts as found when the centre of a box lies inside its box "
    "on two or more frames, give or take a frame. It takes the person of most of those boxes, and "
    "people are matched to the cast one to one. The people found include minor ones and any who "
    "were split. A rerun has one correction. The two halves are the film cut at 200 s and "
    "given as two films; they are compared with the whole on the boxes that both have.\n\n"
    "The annotation is model-labelled, and **its boxes came from the same detector that the "
    "default preset uses**. That favours the default, and faces that this detector misses are "
    "counted against neither preset. No threshold was fitted to its labels, but the tracker was "
    "debugged on this film, so it is not a held-out test."
)


def video_benchmark(chunks: Sequence[Path], annotation: Path, models: Path | None) -> Page:
    """A column a preset. Nothing is downloaded: what is absent is left out."""
    if not chunks:
        absent = "Not measured: the film is absent. `snakemake fetch --cores 1` gets it."
        return Page(_TITLE, absent, pd.DataFrame(columns=["measure"]))
    truth = pd.read_csv(annotation)
    cast_size = len(numbered_labels(truth["label"])[1])
    presets = {"default": None} if models and find_spec("dlib") else {}
    with tempfile.TemporaryDirectory() as scratch:
        film = Path(scratch, "tears-of-steel.mp4")
        seconds = _join(chunks, film)
        rows = {
            name: _measure(
                Request([film], Path(scratch, name), name, k, None, models), seconds, truth
            )
            for name, k in (presets | {"paper": cast_size}).items()
        }
        if "default" in rows:
            whole = Path(scratch, "default")
            rows["default"] |= _cut_in_two(chunks, whole, models)
            rows["default"] |= video_series.memory_by_length(Path(scratch), models)
            rows["default"] |= video_series.correction_seconds(whole)
    method, targets = _METHOD, []
    if "default" in rows:
        method, targets = f"{method}\n\n{video_series.METHOD}", _targets(rows["default"])
    else:
        method += (
            "\n\nThe default preset was not measured: it needs `pip install 'pairclust[video]'` "
            "and `snakemake fetch_models --cores 1`."
        )
    columns = pd.DataFrame(rows, dtype=object).rename_axis("measure").reset_index()
    return Page(_TITLE, method, columns, targets)


def score_faces(faces: pd.DataFrame, truth: pd.DataFrame) -> dict[str, Any]:
    """A ``faces.csv`` against an annotation, which has ``label`` in place of ``person``."""
    truth = truth.assign(code=numbered_labels(truth["label"])[0])
    centres = pd.DataFrame(
        {
            "at": faces["frame"],
            "across": faces["x"] + faces["width"] / 2,
            "down": faces["y"] + faces["height"] / 2,
            "person": faces["person"],
        }
    )
    near = pd.concat([centres.assign(frame=centres["at"] + shift) for shift in (-1, 0, 1)])
    hits = truth.merge(near, on="frame").query("x <= across <= x + width & y <= down <= y + height")
    # One box can hit the annotated frames on both sides of it, so both kinds of frame are counted.
    twice = hits.groupby("track")[["at", "frame"]].transform("nunique").min(axis=1) >= 2
    found = hits[twice].groupby("track")[["code", "person"]].agg(lambda own: own.mode().iloc[0])
    main = found[found["code"] >= 0].to_numpy()
    false = truth.loc[truth["label"] == "not-a-face", "track"].unique()
    together = faces.merge(faces, on=["frame", "person"]).query("track_x < track_y")
    return {
        "main tracks annotated": truth.loc[truth["code"] >= 0, "track"].nunique(),
        "main tracks found": len(main),
        "right person (%)": 100 * matched_accuracy(main[:, 0], main[:, 1]) if len(main) else 0.0,
        "false tracks annotated": len(false),
        "false tracks kept": int(found.index.isin(false).sum()),
        "tracks": faces["track"].nunique(),
        "people found": faces["person"].nunique(),
        "cannot-links broken": len(together.drop_duplicates(["track_x", "track_y"])),
    }


def _targets(row: dict[str, Any]) -> list[tuple[str, bool]]:
    fast = row["times real time"] >= 4 and thread_count() <= 2
    same = [row[f"halves: {name}"] for name in ("people found", "same person as in the whole (%)")]
    growth = row["peak MB on 60 minutes"] / row["peak MB on 6 minutes"]
    waits = [seconds for name, seconds in row.items() if name.startswith("seconds a correction")]
    return [
        ("at least 55 main tracks found", row["main tracks found"] >= 55),
        ("at least 95% of them given the right person", row["right person (%)"] >= 95),
        ("no cannot-link broken", row["cannot-links broken"] == 0),
        ("at least 4 times real time, measured on at most two cores", fast),
        ("under 1.5 GB", row["peak MB"] < 1500),
        ("a rerun with links in under 10 s", row["rerun seconds"] < 10),
        ("two halves give the cast of the whole", same == [row["people found"], 100]),
        ("ten times the length takes under 5% more memory", growth < 1.05),
        ("a correction in under a second, in one film", waits[0] < 1),
        ("a correction in under a second, in the longest series", waits[-1] < 1),
    ]


def _join(chunks: Sequence[Path], film: Path) -> float:
    """Copy the picture into one file that flags its pixel aspect, and return its seconds."""
    joined = BytesIO(b"".join(chunk.read_bytes() for chunk in chunks))
    with av.open(joined, "r", format="mpegts") as source, av.open(str(film), "w") as target:
        picture = source.streams.video[0]
        copy = target.add_stream_from_template(picture)
        copy.codec_context.sample_aspect_ratio = _PIXEL_ASPECT
        for packet in source.demux(picture):
            if packet.size:
                packet.stream = copy
                target.mux(packet)
    with av.open(str(film)) as written:
        return (written.duration or 0) / av.time_base


def _measure(request: Request, length: float, truth: pd.DataFrame) -> dict[str, Any]:
    seconds, peak_mb = _timed(request)
    scores = score_faces(pd.read_csv(request.folder / "faces.csv"), truth)
    # On a copy, so that the first folder stays as it was found.
    folder = shutil.copytree(request.folder, request.folder.with_suffix(".rerun"))
    links = folder.with_name("links.csv")
    links.write_text("a,b,relation\n0,1,cannot\n", encoding="utf-8")
    return scores | {
        "seconds": seconds,
        "times real time": length / seconds,
        "peak MB": peak_mb,
        "rerun seconds": _timed(replace(request, folder=folder, links=links))[0],
    }


def _cut_in_two(chunks: Sequence[Path], whole: Path, models: Path | None) -> dict[str, Any]:
    first, second, folder = (whole.with_name(name) for name in ("a.mp4", "b.mp4", "halves"))
    _join(chunks[: len(chunks) // 2], first)
    _join(chunks[len(chunks) // 2 :], second)
    _timed(Request([first, second], folder, models=models))
    faces, of_whole = pd.read_csv(folder / "faces.csv"), pd.read_csv(whole / "faces.csv")
    with av.open(str(first)) as film:
        faces.loc[faces["film"] == second.name, "frame"] += film.streams.video[0].frames
    both = of_whole.merge(faces, on=["frame", "x", "y"])
    agreement = matched_accuracy(both["person_x"].to_numpy(), both["person_y"].to_numpy())
    return {
        "halves: tracks": faces["track"].nunique(),
        "halves: people found": faces["person"].nunique(),
        "halves: boxes of the whole found (%)": 100 * len(both) / len(of_whole),
        "halves: same person as in the whole (%)": 100 * agreement,
    }


def _timed(request: Request) -> tuple[float, float]:
    started = time.perf_counter()
    peak_mb = isolated(video_series.count_tracks, request).peak_mb
    return time.perf_counter() - started, peak_mb
