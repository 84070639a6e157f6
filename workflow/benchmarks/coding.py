"""``sparse_code`` against other solvers of eq. (5), at the size of the paper's TBBT."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import coding_peers as peers
from benchmarks.coding_peers import Problem
from benchmarks.made_faces import SHAPE, TRACKS, made_tracks
from benchmarks.measure import benchmark_page
from pairclust.constraints.links import Constraints
from pairclust.core.threads import serial_libraries
from pairclust.core.types import FloatArray, IntArray
from pairclust.faces.descriptors import grey_faces, reduced
from pairclust.graphs.sparse_coding import Dictionary, sparse_code

_PER_TRACK, _TIMINGS, _ALPHA_E = 5, 3, 20
_ALPHAS_Z = (5, 20)
_SAMPLED_TRACKS = 10
_OURS = "sparse_code"
_METHOD = (
    "{n:,} faces of 2,500 pixels, in simulated tracks of 5 made from the ORL photographs, centred "
    "and of unit length. A face's track may not code it. The lambdas follow from alpha_z (the "
    "default is 5) and alpha_e = 20. **Every solver has one thread**, and its time includes the "
    "Gram matrix. A solver that codes all faces gets the best of three timings. The others code "
    f"{_PER_TRACK * _SAMPLED_TRACKS} faces; their setup counts once and the rest in proportion. "
    "ADMM gets the best of three penalties, and stops within 1e-4 of the optimum. The excess is a "
    "solver's objective over ours on the same faces, less 1."
)


def coding_benchmark(size: float, seed: int) -> tuple[pd.DataFrame, str]:
    n_tracks = max(round(size * TRACKS), _SAMPLED_TRACKS)
    faces, tracks, _ = made_tracks(n_tracks, _PER_TRACK * n_tracks, 40, np.random.default_rng(seed))
    rows = reduced("intensity", grey_faces(faces, SHAPE).reshape(len(faces), -1), 1, True)
    dictionary = Dictionary(rows.astype(np.float64), Constraints.from_tracks(tracks))
    problems = {
        (alpha_z, has_e): Problem(
            dictionary.rows,
            tracks,
            alpha_z / (2 * dictionary.coherence()),
            _ALPHA_E / dictionary.mass() if has_e else None,
        )
        for alpha_z in _ALPHAS_Z
        for has_e in (False, True)
    }
    with serial_libraries():
        table = pd.DataFrame(
            {"alpha_z": alpha_z, "E": "with" if has_e else "without", **row}
            for (alpha_z, has_e), problem in problems.items()
            for row in _contest(problem)
        )
    method = _METHOD.format(n=len(rows))
    if not find_spec("spams"):
        method += " SPAMS is not installed; see envs/peers.txt."
    others = table[table["solver"] != _OURS].groupby(["alpha_z", "E"], sort=False)["times ours"]
    targets = [
        (f"10 times as fast as every other solver at alpha_z = {alpha_z}, {e} E", least >= 10)
        for (alpha_z, e), least in others.min().items()
    ]
    return table, benchmark_page("Sparse coding", method, table, targets, size)


def _contest(problem: Problem) -> Iterator[dict[str, Any]]:
    everything = np.arange(len(problem.rows))
    spaced = np.linspace(0, problem.tracks.max(), _SAMPLED_TRACKS).round()
    sample = np.flatnonzero(np.isin(problem.tracks, spaced))
    best, our_seconds = _best_timing(partial(_ours, problem))
    results = {_OURS: (everything, best, our_seconds)}
    results["ADMM"] = sample, *peers.admm(problem, sample, problem.objective(sample, best[sample]))
    if problem.lambda_e is None:
        solvers = {"scikit-learn, LARS": peers.sklearn_lars}
        solvers["scikit-learn, coordinate descent"] = peers.sklearn_descent
        if find_spec("spams"):
            solvers["SPAMS, a call a track"] = peers.spams_lars
            results["SPAMS, weighted"] = (
                everything,
                *_best_timing(partial(peers.spams_all, problem)),
            )
        for name, solve in solvers.items():
            results[name] = sample, *peers.by_track(solve, problem, sample)
    for name, (items, codes, seconds) in results.items():
        yield {
            "solver": name,
            "faces coded": len(items),
            "seconds": seconds,
            "times ours": seconds / our_seconds,
            "excess": _excess(problem, items, codes, best),
        }


def _ours(problem: Problem) -> Any:
    links = Constraints.from_tracks(problem.tracks)
    lambdas: dict[str, Any] = {"lambda_z": problem.lambda_z, "lambda_e": problem.lambda_e}
    return sparse_code(problem.rows, links, n_jobs=1, **lambdas)


def _best_timing(solve: Callable[[], Any]) -> tuple[FloatArray, float]:
    timings = []
    for _ in range(_TIMINGS):
        started = time.perf_counter()
        columns = solve()
        timings.append(time.perf_counter() - started)
    return columns.T.toarray(), min(timings)


def _excess(problem: Problem, items: IntArray, codes: FloatArray, best: FloatArray) -> float:
    return problem.objective(items, codes) / problem.objective(items, best[items]) - 1
