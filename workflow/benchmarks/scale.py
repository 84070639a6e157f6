"""The default method and CMVFC on large sets, and on a tenth of them."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from benchmarks.made_faces import FACES, PEOPLE, SHAPE, TRACKS, made_tracks
from benchmarks.measure import benchmark_page, isolated
from benchmarks.true_links import random_links
from pairclust.constraints.links import Constraints
from pairclust.faces.descriptors import describe
from pairclust.faces.simulation import FRAME_STEP, simulate_timeline
from pairclust.methods.constrained_spectral import ConstrainedSpectral
from pairclust.methods.subspace import CMVFC

_ITEMS, _FEATURES, _CLASSES, _CENTRE_SPREAD = 100_000, 128, 20, 0.3
_METHOD = (
    f"The blobs are {_CLASSES} overlapping Gaussian classes in {_FEATURES} dimensions, with as "
    "many random pairs as items. k-means, with 10 starts, is the right model for them but takes no "
    f"pairs. The faces are simulated tracks of {PEOPLE} people, made from the ORL photographs, "
    "unsampled, with the paper's three views and the links of their tracks. Each row runs in a "
    "process of its own, and its memory includes the data. The descriptors are computed beforehand."
)


def scale_benchmark(size: float, seed: int) -> tuple[pd.DataFrame, str]:
    rows = []
    for share in (size / 10, size):
        n_items = round(share * _ITEMS)
        for method in ("k-means", "ConstrainedSpectral"):
            rows.append(("blobs", method, n_items, *isolated(_on_blobs, method, n_items, seed)))
    for share in (size / 10, size):
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "faces.npz")
            n_faces = isolated(_make_faces, file, share, seed).value
            rows.append(("faces", "CMVFC", n_faces, *isolated(_on_faces, file)))
    table = pd.DataFrame(rows, columns=["data", "method", "items", "ARI", "seconds", "peak_mb"])
    *_, kmeans, ours, _, faces = table.itertuples()
    targets = [
        ("the default within 2 minutes and 2 GB", ours.seconds <= 120 and ours.peak_mb <= 2000),
        ("at a better ARI than k-means", ours.ARI > kmeans.ARI),
        ("CMVFC within 10 minutes and 4 GB", faces.seconds <= 600 and faces.peak_mb <= 4000),
    ]
    return table, benchmark_page("Scale", _METHOD, table, targets, size)


def _on_blobs(method: str, n_items: int, seed: int) -> float:
    rng = np.random.default_rng(seed)
    centres = _CENTRE_SPREAD * rng.normal(size=(_CLASSES, _FEATURES))
    classes = rng.integers(_CLASSES, size=n_items)
    X = centres[classes] + rng.normal(size=(n_items, _FEATURES))
    if method == "k-means":
        labels = KMeans(_CLASSES, n_init=10, random_state=seed).fit_predict(X)
    else:
        links = random_links(classes, n_items, rng)
        labels = ConstrainedSpectral(_CLASSES).fit_predict(X, constraints=links)
    return adjusted_rand_score(classes, labels)


def _make_faces(file: Path, share: float, seed: int) -> int:
    rng = np.random.default_rng(seed)
    n_tracks = max(round(share * TRACKS), PEOPLE)
    faces, tracks, people = made_tracks(n_tracks, round(share * FACES), PEOPLE, rng)
    starts = simulate_timeline(people, np.bincount(tracks), rng)
    places = np.arange(len(tracks)) - np.searchsorted(tracks, tracks)
    arrays: dict[str, Any] = {"tracks": tracks, "frames": starts[tracks] + FRAME_STEP * places}
    arrays |= describe(faces, SHAPE)
    np.savez(file, people=people[tracks], **arrays)
    return len(faces)


def _on_faces(file: Path) -> float:
    arrays = dict(np.load(file))
    people, tracks, frames = (arrays.pop(name) for name in ("people", "tracks", "frames"))
    model = CMVFC(len(set(people)))
    model.fit(list(arrays.values()), constraints=Constraints.from_tracks(tracks, frames))
    return adjusted_rand_score(people, model.labels_)
