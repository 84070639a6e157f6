"""COSC beside its authors' code, and its time on the genres."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.page import Page
from benchmarks.pairs import random_ends, split
from benchmarks.peers import gaussian_graph
from pairclust import COSC, Constraints
from pairclust.core.scores import ari
from pairclust.core.types import IntArray
from pairclust.papers.voiron2015.genres import load_genres

AUTHORS_COSC = [((3, 8), 0, 0.97), ((3, 8), 200, 1.0), ((), 0, 0.81), ((), 1000, 0.85)]
"""Digits (none for all), random pairs, and the ARI of cosc_v1_1 under Octave on one draw."""
_METHOD = (
    "The digits have the 10-neighbour Gaussian graph that the authors' code (cosc_v1_1, under "
    "Octave, one draw) was given. The genres have COSC's defaults, and their CPU time includes the "
    "graph. Our figures are means of three draws."
)


def cosc_benchmark(genres: Sequence[Path], seed: int) -> Page:
    digits_fit((3, 8), 0, seed)  # Loads the compiled code.
    rows, seeds = list[dict[str, Any]](), range(seed, seed + 3)
    for digits, n_pairs, theirs in AUTHORS_COSC:
        known = {"data set": " ".join(["digits", *map(str, digits)]), "authors' ARI": theirs}
        rows += [known | digits_fit(digits, n_pairs, one) for one in seeds]
    for file in genres:
        X, classes, _ = load_genres(name := file.parent.name, file.parents[1])
        for n_pairs in (0, 10_000, 50_000):
            rows += [{"data set": name} | _fit(X, classes, n_pairs, one) for one in seeds]
    table = pd.DataFrame(rows).groupby(["data set", "pairs"], sort=False).mean().reset_index()
    behind = (table["authors' ARI"] - table["ARI"]).max()
    targets = [("at most 0.03 ARI behind the authors' code", behind <= 0.03)]
    targets.append(("every fit within 30 s", max(row["seconds"] for row in rows) <= 30))
    return Page("COSC", _METHOD, table, targets)


def digits_fit(digits: Sequence[int], n_pairs: int, seed: int) -> dict[str, Any]:
    X, classes, _ = load_genres("digits")
    kept = np.isin(classes, digits or classes)
    return _fit(gaussian_graph(X[kept]), classes[kept], n_pairs, seed, affinity="precomputed")


def _fit(X: Any, classes: IntArray, n_pairs: int, seed: int, **options: Any) -> dict[str, Any]:
    ends = random_ends(len(classes), n_pairs, np.random.default_rng(seed))
    links, started = Constraints(len(classes), *split(ends, classes)), time.process_time()
    model = COSC(len(set(classes)), random_state=seed, **options).fit(X, constraints=links)
    row = {"pairs": n_pairs, "seconds": time.process_time() - started}
    return row | {"broken": len(model.violations_), "ARI": ari(classes, model.labels_)}
