"""``sparse_code`` against other solvers of eq. (5), at the size of the paper's TBBT."""

import time
import warnings
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import lars_path_gram, lasso_path

from benchmarks.page import Page
from pairclust import Constraints
from pairclust.core.threads import serial_libraries
from pairclust.core.types import FloatArray, IntArray
from pairclust.faces.descriptors import grey_faces, reduced
from pairclust.faces.simulation import simulate_track
from pairclust.graphs.sparse_coding import Dictionary, sparse_code
from pairclust.papers.cao2015.data.orl import load_orl

_TRACKS, _PER_TRACK, _SAMPLED_TRACKS = 385, 5, 10
_METHOD = (
    "Faces of 2,500 pixels, in simulated tracks of 5 made from the ORL photographs, centred and of "
    "unit length. A face's track may not code it, and eq. (5) has no E, which the other solvers "
    "lack. The default alpha_z is 5. **Every solver has one thread**, and its CPU time has the "
    f"Gram matrix. The others code {_SAMPLED_TRACKS} tracks; their setup counts once and the rest "
    "in proportion. The excess is a solver's objective over ours on the same faces, less 1."
)


def coding_benchmark(size: float, seed: int) -> Page:
    rng, n_tracks = np.random.default_rng(seed), max(round(size * _TRACKS), _SAMPLED_TRACKS)
    photographs = rng.permutation(load_orl()[0])[:n_tracks]
    faces = np.concatenate([simulate_track(one, _PER_TRACK, rng) for one in photographs])
    X = reduced("intensity", grey_faces(faces, (50, 50)).reshape(len(faces), -1), 1, True)
    links = Constraints.from_tracks(np.arange(len(X)) // _PER_TRACK)
    dictionary = Dictionary(X.astype(np.float64), links)
    X, rows = dictionary.rows, []
    sample = np.arange(_SAMPLED_TRACKS * _PER_TRACK)
    solvers = {"scikit-learn, LARS": _lars, "scikit-learn, coordinate descent": _descent}
    solvers |= {"SPAMS": _spams} if find_spec("spams") else {}
    with serial_libraries(), warnings.catch_warnings(action="ignore"):
        sparse_code(X[sample], n_jobs=1)  # Loading a solver's code is not timed.
        for solve in solvers.values():
            _by_track(solve, X[sample], sample[:_PER_TRACK], 1)
        for alpha_z in (5, 20):
            weight, started = alpha_z / (2 * dictionary.coherence()), time.process_time()
            ours = sparse_code(X, links, n_jobs=1, lambda_z=weight, lambda_e=None)
            seconds = time.process_time() - started
            results = {"sparse_code": (ours.T.toarray()[sample], seconds)}
            results |= {name: _by_track(one, X, sample, weight) for name, one in solvers.items()}
            for name, (codes, seconds) in results.items():
                cost = abs(codes).sum() + weight * ((X[sample] - codes @ X) ** 2).sum()
                rows.append((alpha_z, name, len(X), seconds, cost))
    table = pd.DataFrame(rows, columns=["alpha_z", "solver", "faces", "seconds", "excess"])
    first = table.groupby("alpha_z").transform("first")
    table["times ours"] = table["seconds"] / first["seconds"]
    table["excess"] = (table["excess"] / first["excess"] - 1).map("{:.0e}".format)
    least = table[table["solver"] != "sparse_code"].groupby("alpha_z")["times ours"].min()
    targets = [
        (f"10 times as fast as any other at alpha_z = {a}", x >= 10) for a, x in least.items()
    ]
    return Page("Sparse coding", _METHOD, table, targets)


def _by_track(
    solve: Callable[..., Any], X: FloatArray, sample: IntArray, weight: float
) -> tuple[FloatArray, float]:
    """One Gram matrix serves all tracks: a track's own entries are blanked in place meanwhile."""
    started = time.process_time()
    gram, codes = X @ X.T, []
    setup = time.process_time() - started
    for own in sample.reshape(-1, _PER_TRACK):
        saved, products = gram[own], gram[own]
        gram[own], gram[:, own], products[:, own] = 0, 0, 0
        gram[own, own] = 1
        codes += list(solve(X, X[own], gram, products, 1 / (2 * weight)))
        gram[own], gram[:, own] = saved, saved.T
    rest = time.process_time() - started - setup
    return np.array(codes), setup + rest * len(X) / len(sample)


def _lars(X: Any, faces: Any, gram: Any, products: Any, l1: float) -> Any:
    options = {"n_samples": 1, "alpha_min": l1, "method": "lasso", "return_path": False}
    return [lars_path_gram(column, gram, **options)[2] for column in products]


def _descent(X: Any, faces: Any, gram: Any, products: Any, l1: float) -> Any:
    options = {"alphas": [l1 / X.shape[1]], "precompute": gram, "check_input": False}
    pairs = zip(faces, products, strict=True)
    return [lasso_path(X.T, face, Xy=Xy, copy_X=False, **options)[1][:, 0] for face, Xy in pairs]


def _spams(X: Any, faces: Any, gram: Any, products: Any, l1: float) -> Any:
    import spams

    codes = spams.lasso(faces.T, Q=gram.T, q=products.T, lambda1=l1, mode=2, numThreads=1)
    return codes.toarray().T
