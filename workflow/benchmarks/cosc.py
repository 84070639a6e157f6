"""COSC beside its authors' code, and its time on the genres."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from benchmarks.comparison.peers import gaussian_graph
from benchmarks.measure import benchmark_page
from benchmarks.true_links import random_links
from pairclust.core.types import IntArray
from pairclust.methods.cosc import COSC
from pairclust.papers.voiron2015.genres import load_genres

AUTHORS_COSC = [((3, 8), 0, 0.97), ((3, 8), 200, 1.0), ((), 0, 0.81), ((), 1000, 0.85)]
"""Digits (none for all), random pairs, and the ARI of cosc_v1_1 under Octave on one draw."""
_DRAWS, _GENRE_PAIRS = 3, (0, 10_000, 50_000)
_METHOD = (
    "The digits have the 10-neighbour Gaussian graph that the authors' code (cosc_v1_1, under "
    "Octave, one draw) was given. The genres have COSC's defaults, and their time includes the "
    f"graph. Our figures are means of {_DRAWS} draws."
)


def cosc_benchmark(names: Sequence[str], raw_dir: str, seed: int) -> tuple[pd.DataFrame, str]:
    digits_fit((3, 8), 0, seed)  # Loads the compiled code.
    rows = []
    for digits, n_pairs, theirs in AUTHORS_COSC:
        name = " ".join(["digits", *map(str, digits)])
        mean = _draws(partial(digits_fit, digits, n_pairs), seed).mean().to_dict()
        rows.append({"data set": name, "pairs": n_pairs, **mean, "authors' ARI": theirs})
    close = all(row["ARI"] >= row["authors' ARI"] - 0.03 for row in rows)
    targets = [("at most 0.03 ARI behind the authors' code", close)]
    for name in set(names) - {"digits"}:
        X, classes, _ = load_genres(name, raw_dir)
        own = {n: _draws(partial(_fit, X, classes, n), seed) for n in _GENRE_PAIRS}
        slowest = max(fits["seconds"].max() for fits in own.values())
        targets.append((f"a fit on {name} within 30 s", slowest <= 30))
        rows += [{"data set": name, "pairs": n, **fits.mean().to_dict()} for n, fits in own.items()]
    table = pd.DataFrame(rows)
    return table, benchmark_page("COSC", _METHOD, table, targets)


def digits_fit(digits: Sequence[int], n_pairs: int, seed: int) -> dict[str, Any]:
    X, classes, _ = load_genres("digits")
    kept = np.isin(classes, digits or classes)
    return _fit(gaussian_graph(X[kept]), classes[kept], n_pairs, seed, graph=True)


def _draws(fit: Callable[[int], dict[str, Any]], seed: int) -> pd.DataFrame:
    return pd.DataFrame(fit(seed + draw) for draw in range(_DRAWS))


def _fit(X: Any, classes: IntArray, n_pairs: int, seed: int, graph: bool = False) -> dict[str, Any]:
    links = random_links(classes, n_pairs, np.random.default_rng(seed))
    model = COSC(len(set(classes)), random_state=seed)
    started = time.perf_counter()
    (model.set_params(affinity="precomputed") if graph else model).fit(X, constraints=links)
    return {
        "seconds": time.perf_counter() - started,
        "broken": len(model.violations_),
        "ARI": adjusted_rand_score(classes, model.labels_),
    }
