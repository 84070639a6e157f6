"""The speed of the closure: all that follows from the given pairs."""

import time

import numpy as np
import pandas as pd

from benchmarks.measure import isolated
from benchmarks.page import Page
from benchmarks.pairs import random_ends, split
from pairclust.constraints.links import Constraints
from pairclust.core.types import IntArray

_ITEMS, _CLASSES, _ANSWERS, _MILLION = 5197, 26, 75_000, 1_000_000
_METHOD = (
    "Random pairs, answered from 26 classes of equal size. CPU seconds cover building and closing "
    "the constraints, and MB is the peak of the whole process. The matrix products are the paper's "
    "form: dense 0/1 matrices, multiplied in single precision until nothing changes."
)


def closure_benchmark(size: float, seed: int) -> Page:
    paper, million = (round(size * _ITEMS), round(size * _ANSWERS)), round(size * _MILLION)
    cases = {
        "rules 1, 2 and 3": (*paper, "three"),
        "rules 1 and 2": (*paper, "two"),
        "rules 1 and 2, by matrix products": (*paper, "matrix"),
        "rules 1 and 2, large": (million, million, "two"),
    }
    rows = []
    for name, (items, pairs, form) in cases.items():
        (known, seconds), _, peak_mb = isolated(_close, items, pairs, form, seed)
        rows.append((name, items, pairs, known, seconds, peak_mb))
    table = pd.DataFrame(rows, columns=["closure", "items", "given", "known", "seconds", "MB"])
    three, two, matrix, large = table.itertuples()
    ahead = two.known == matrix.known and matrix.seconds >= 100 * two.seconds
    targets = [
        ("three rules within 2 s and 500 MB", three.seconds <= 2 and three.MB <= 500),
        ("a million pairs within 10 s", large.seconds <= 10),
        ("the matrix products' result, at least 100 times as fast", ahead),
    ]
    return Page("Propagation", _METHOD, table, targets)


def _close(n_items: int, n_pairs: int, form: str, seed: int) -> tuple[int, float]:
    ends = random_ends(n_items, n_pairs, np.random.default_rng(seed))
    (must, cannot), started = split(ends, np.arange(n_items) % _CLASSES), time.process_time()
    if form == "matrix":
        known = _by_matrix_products(n_items, must, cannot)
    else:
        k = _CLASSES if form == "three" else None
        known = Constraints(n_items, must, cannot).propagate(k).n_known
    return known, time.process_time() - started


def _by_matrix_products(n_items: int, must: IntArray, cannot: IntArray) -> int:
    same, apart = np.eye(n_items, dtype=np.float32), np.zeros((n_items, n_items), np.float32)
    for matrix, (a, b) in ((same, must.T), (apart, cannot.T)):
        matrix[a, b] = matrix[b, a] = 1
    while not np.array_equal(grown := np.sign(same @ same), same):
        same = grown
    return int(np.count_nonzero(same + same @ apart @ same) - n_items) // 2
