"""Speed of the closure and of COSC, questions needed, and COSC beside its authors' code."""

import time
from collections.abc import Sequence
from itertools import islice

import numpy as np
from scipy import sparse
from sklearn.datasets import load_digits
from sklearn.metrics import adjusted_rand_score

from pairclust.constraints.links import Constraints
from pairclust.core.types import IntArray
from pairclust.graphs.neighbours import nearest_neighbours
from pairclust.methods.cosc import COSC
from pairclust.questions.random_pairs import distinct_questions

AUTHORS_COSC = [((3, 8), 0, 0.97), ((3, 8), 200, 1.0), ((), 0, 0.81), ((), 1000, 0.85)]
"""Digits (none for all), random pairs, and the ARI of cosc_v1_1 under Octave on one draw."""


def random_links(classes: IntArray, count: int, seed: int) -> Constraints:
    questions = islice(distinct_questions(len(classes), np.random.default_rng(seed)), count)
    pairs = np.array(list(questions), dtype=np.int64).reshape(-1, 2)
    same = classes[pairs[:, 0]] == classes[pairs[:, 1]]
    return Constraints(len(classes), pairs[same], pairs[~same])


def digits_fit(digits: Sequence[int], n_pairs: int, seed: int) -> tuple[float, int, float]:
    """ARI, broken pairs and seconds, on the graph that the authors' code was given."""
    X, classes = load_digits(return_X_y=True)
    kept = np.isin(classes, digits or classes)
    X, classes = X[kept], classes[kept]
    neighbours, distances = nearest_neighbours(X, 10)
    weights = np.exp(-((distances / distances[:, -1].mean()) ** 2) / 2)
    starts = np.arange(len(X) + 1) * 10
    graph = sparse.csr_array((weights.ravel(), neighbours.ravel(), starts), (len(X), len(X)))
    model = COSC(len(set(classes)), affinity="precomputed", random_state=seed)
    links, started = random_links(classes, n_pairs, seed), time.perf_counter()
    model.fit(graph.maximum(graph.T), constraints=links)
    seconds = time.perf_counter() - started
    return adjusted_rand_score(classes, model.labels_), len(model.violations_), seconds
