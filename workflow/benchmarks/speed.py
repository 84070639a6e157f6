"""The default method's time and memory at the sizes that it promises, and at a tenth of them."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from benchmarks.comparison.pairs import KINDS, Request
from benchmarks.measure import benchmark_page, isolated
from pairclust.constraints.links import Constraints
from pairclust.core.scores import ari
from pairclust.core.types import IntArray
from pairclust.methods.constrained_spectral import ConstrainedSpectral


class Load(NamedTuple):
    items: int
    features: int
    classes: int
    pairs: float
    """For each item."""
    seconds: float
    peak_mb: float | None = None
    spread: float = 0.5
    """The deviation of the centres, where each class has 1."""
    wrong: float = 0


_TEXTS = "sparse TF-IDF"
LOADS = {
    "many clusters": Load(20_000, 64, 300, 1, 20, spread=1),
    "5% wrong pairs": Load(100_000, 64, 20, 1, 120, 2000, wrong=0.05),
    _TEXTS: Load(20_000, 50_000, 20, 0.5, 120, 2000),
    "many items": Load(1_000_000, 64, 20, 0.1, 600, 6000),
}
_WORDS_A_TEXT, _TOPICAL = 100, 0.2
_ROWS, _COMMAND_SECONDS, _TRIES = 100, 1.5, 3
_METHOD = (
    "The default method with k given and random pairs; with wrong pairs it has "
    '`error_rate="auto"`. The dense sets are overlapping Gaussian classes. Each text has '
    f"{_WORDS_A_TEXT} words by Zipf's law, {_TOPICAL:.0%} of them from its class's own ranking of "
    "the terms. Each row runs in a process of its own, with Numba's cache filled; its seconds are "
    "the fit's wall time, and its memory includes the data. Growth is the time over that of the "
    "row above, which has a tenth of the items and pairs. The command runs without k or pairs, "
    f"and its time is the whole process's, at the best of {_TRIES}."
)


def speed_benchmark(size: float, seed: int) -> tuple[pd.DataFrame, str]:
    rows: list[dict[str, Any]] = []
    targets = []
    for name, load in LOADS.items():
        tenth, whole = (max(round(s * load.items), 2 * load.classes) for s in (size / 10, size))
        isolated(_fit, name, min(tenth, 10_000), seed)  # Compiles what this load uses.
        for items in (tenth, whole):
            (score, seconds), _, peak_mb = isolated(_fit, name, items, seed)
            rows.append(
                {"case": name, "items": items, "features": load.features, "k": load.classes}
                | {"pairs": round(load.pairs * items), "ARI": score}
                | {"seconds": seconds, "peak_mb": peak_mb}
            )
        rows[-1]["growth"] = seconds / rows[-2]["seconds"]
        memory = f" and {load.peak_mb / 1000:g} GB" if load.peak_mb else ""
        met = seconds <= load.seconds and peak_mb <= (load.peak_mb or np.inf)
        targets.append((f"{name}: within {load.seconds:g} s{memory}", met))
    for items in (_ROWS // 10, _ROWS):
        seconds = _command_seconds(items, seed)
        rows.append(
            {"case": "pairclust cluster", "items": items, "features": 5, "seconds": seconds}
        )
    rows[-1]["growth"] = seconds / rows[-2]["seconds"]
    targets.append((f"pairclust cluster: within {_COMMAND_SECONDS} s", seconds <= _COMMAND_SECONDS))
    table = pd.DataFrame(rows, dtype=object)
    return table, benchmark_page("Speed of the default method", _METHOD, table, targets, size)


def made_texts(classes: IntArray, terms: int, rng: np.random.Generator) -> Any:
    """TF-IDF rows of texts whose classes rank the terms differently."""
    zipf = 1 / np.arange(1, terms + 1)
    words = rng.choice(terms, (len(classes), _WORDS_A_TEXT), p=zipf / zipf.sum())
    rankings = np.array([rng.permutation(terms) for _ in range(classes.max() + 1)])
    words = np.where(rng.random(words.shape) < _TOPICAL, rankings[classes[:, None], words], words)
    places = np.repeat(np.arange(len(classes)), _WORDS_A_TEXT), words.ravel()
    counts = sparse.csr_matrix((np.ones(words.size), places), (len(classes), terms))
    return TfidfTransformer().fit_transform(counts)


def _fit(name: str, n_items: int, seed: int) -> tuple[float, float]:
    load, rng = LOADS[name], np.random.default_rng(seed)
    classes = rng.permutation(n_items) % load.classes
    if name == _TEXTS:
        X = made_texts(classes, load.features, rng)
    else:
        X = rng.normal(size=(n_items, load.features))
        X += (load.spread * rng.normal(size=(load.classes, load.features)))[classes]
    pairs = KINDS["random"](Request(X, classes, load.pairs, load.wrong, rng))
    model = ConstrainedSpectral(load.classes, error_rate="auto" if load.wrong else 0)
    unrated = np.nan if load.wrong else None  # NaN lets the pairs contradict each other.
    started = time.perf_counter()
    model.fit(X, constraints=Constraints(n_items, pairs.must, pairs.cannot, unrated, unrated))
    seconds = time.perf_counter() - started
    return ari(classes, model.labels_), seconds


def _command_seconds(n_items: int, seed: int) -> float:
    X = np.random.default_rng(seed).normal(4 * (np.arange(n_items) % 3)[:, None], 1, (n_items, 5))
    command = [sys.executable, "-m", "pairclust", "cluster", "features.csv", "-o", "labels.csv"]
    times = []
    with tempfile.TemporaryDirectory() as folder:
        pd.DataFrame(X, columns=list("abcde")).to_csv(Path(folder, "features.csv"), index=False)
        for _ in range(_TRIES):
            started = time.perf_counter()
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
            times.append(time.perf_counter() - started)
    return min(times)
