"""The time and memory of the default method, of its questions and of the command."""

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

from benchmarks.data import Data
from benchmarks.measure import isolated
from benchmarks.ours import constraints
from benchmarks.page import Page
from benchmarks.pairs import Trial
from pairclust import ConstrainedSpectral, Questions
from pairclust.core.scores import ari


class Load(NamedTuple):
    items: int
    features: int
    classes: int
    pairs: int = 0
    wrong: float = 0


_TEXTS, _QUESTIONS, _COMMAND = "sparse TF-IDF", "questions", "pairclust cluster"
LOADS = {
    "many clusters": Load(20_000, 64, 300, 20_000),
    "5% wrong pairs": Load(100_000, 64, 20, 100_000, 0.05),
    _TEXTS: Load(20_000, 50_000, 20, 10_000),
    "a million items": Load(1_000_000, 64, 20, 100_000),
    _QUESTIONS: Load(50_000, 64, 20),
    _COMMAND: Load(100, 5, 3),
}
_MOST_SECONDS = {"first question": 3, "next pair": 0.3, "next item": 0.3, _COMMAND: 1.5}
_MOST_SECONDS |= {"many clusters": 20, "5% wrong pairs": 120, _TEXTS: 120, "a million items": 180}
_MOST_MB, _WORDS, _TOPICAL, _REPLIES = 3000, 100, 0.2, 50
_METHOD = (
    "A fit has the defaults, k and random pairs. The dense sets are overlapping Gaussian classes. "
    f"A text has {_WORDS} words by Zipf's law, {_TOPICAL:.0%} of them from its class's own ranking "
    f"of the terms. The questions have no k; the next one is the slowest of {_REPLIES}, from the "
    "reply on. The command has no k or pairs. Seconds are wall time, with Numba's cache filled, "
    "and the memory is the peak of the whole process."
)


def speed_benchmark(size: float, seed: int) -> Page:
    rows, targets = [], []
    for name, load in LOADS.items():
        isolated(_timed, name, min(size, 3000 / load.items), seed)  # Compiles what this load uses.
        (facts, times), _, peak_mb = isolated(_timed, name, size, seed)
        for case, seconds in times.items():
            rows.append({"case": case, **facts, "seconds": seconds, "peak MB": peak_mb})
            met = seconds <= _MOST_SECONDS[case] and peak_mb <= _MOST_MB
            targets.append((f"{case}: within {_MOST_SECONDS[case]} s and {_MOST_MB:,} MB", met))
    return Page("Speed", _METHOD, pd.DataFrame(rows, dtype=object), targets)


def _timed(name: str, size: float, seed: int) -> tuple[dict[str, Any], dict[str, float]]:
    load, rng = LOADS[name], np.random.default_rng(seed)
    classes = rng.permutation(max(round(size * load.items), 2 * load.classes)) % load.classes
    X = (_texts if name == _TEXTS else _blobs)(classes, load.features, rng)
    facts: dict[str, Any] = {"items": len(classes), "features": load.features, "k": load.classes}
    if name in (_QUESTIONS, _COMMAND):
        return facts, _waits(X, classes) if name == _QUESTIONS else {name: _command_seconds(X)}
    trial = Trial(Data([X], X, classes, []), "random", load.pairs / load.items, load.wrong, seed)
    started = time.perf_counter()
    labels = ConstrainedSpectral(trial.k).fit_predict(X, constraints=constraints(trial))
    times = {name: time.perf_counter() - started}
    return facts | {"pairs": len(trial.pairs), "ARI": ari(classes, labels)}, times


def _blobs(classes: Any, features: int, rng: np.random.Generator) -> Any:
    X, k = rng.normal(size=(len(classes), features)), classes.max() + 1
    X += rng.normal(0, 1 if k > features else 0.5, (k, features))[classes]
    return X


def _texts(classes: Any, terms: int, rng: np.random.Generator) -> Any:
    zipf = 1 / np.arange(1, terms + 1)
    words = rng.choice(terms, (len(classes), _WORDS), p=zipf / zipf.sum())
    rankings = np.array([rng.permutation(terms) for _ in range(classes.max() + 1)])
    words = np.where(rng.random(words.shape) < _TOPICAL, rankings[classes[:, None], words], words)
    places = np.repeat(np.arange(len(classes)), _WORDS), words.ravel()
    counts = sparse.csr_matrix((np.ones(words.size), places), (len(classes), terms))
    return TfidfTransformer().fit_transform(counts)


def _waits(X: Any, classes: Any) -> dict[str, float]:
    times = [time.perf_counter()]
    questions: Any = Questions(X)
    for _ in range(_REPLIES + 1):
        a, b = questions.next_pair()
        times.append(time.perf_counter())
        questions.answer(a, b, same=classes[a] == classes[b])
    for _ in range(_REPLIES):
        row, _ = questions.next_item()
        times.append(time.perf_counter())
        questions.place(row, f"class {classes[row]}")
    first, pairs, items = np.split(np.diff(times), [1, _REPLIES + 1])
    return {"first question": first[0], "next pair": pairs.max(), "next item": items.max()}


def _command_seconds(X: Any) -> float:
    command = [sys.executable, "-m", "pairclust", "cluster", "features.csv", "-o", "labels.csv"]
    with tempfile.TemporaryDirectory() as folder:
        pd.DataFrame(X).add_prefix("x").to_csv(Path(folder, "features.csv"), index=False)
        started = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return time.perf_counter() - started
