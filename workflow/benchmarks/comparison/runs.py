"""Planned runs to rows of scores. Call this in a process of its own: it sets a timer and a seed."""

import hashlib
import signal
import time
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.comparison.datasets import BLOBS, MADE, VIEWS
from benchmarks.comparison.loading import load_set, made_blobs, stored_pairs
from benchmarks.comparison.pairs import KINDS, Pairs, Request
from benchmarks.comparison.plan import TOOLS, Run
from benchmarks.comparison.trial import Found, Trial
from pairclust.core.scores import ari
from pairclust.core.seeds import derive_seed, generator
from pairclust.core.threads import serial_libraries
from pairclust.core.types import FloatArray, IntArray

_loaded = lru_cache(maxsize=1)(load_set)


def scored(
    runs: Sequence[Run], raw_dir: str, view_files: Mapping[str, str], seed: int, limit: float
) -> pd.DataFrame:
    """A row for each run and each setting of its tool."""
    rows, done = [], {}
    with serial_libraries(), warnings.catch_warnings(action="ignore"):
        for run in runs:
            tool = TOOLS[run.tool]
            module = import_module(f"{__package__}.{tool.module}")
            data = _data(run, raw_dir, view_files, seed)
            if data is None:
                continue
            trial = _trial(run, *data, getattr(module, "KINDS", KINDS), raw_dir, seed)
            key = run if tool.takes_pairs else (run.dataset, run.draw, run.tool)
            if key not in done:
                done[key] = list(_outcomes(module.SETTINGS[run.tool], trial, limit))
            rows += [run._asdict() | row | _scores(found, trial) for row, found in done[key]]
    return pd.DataFrame(rows)


def _data(
    run: Run, raw_dir: str, view_files: Mapping[str, str], seed: int
) -> tuple[list[FloatArray], IntArray] | None:
    """None for a draw past a face set's repetitions."""
    if run.group == VIEWS:
        with np.load(view_files[run.dataset]) as stored:
            if (items := stored.get(f"items {run.draw}")) is None:
                return None
            views = [stored[key][items].astype(np.float64) for key in stored if "view" in key]
            return views, stored["truth"][items]
    if run.group == MADE:
        rng = generator(derive_seed(seed, "blobs", run.dataset, run.draw))
        X, truth = made_blobs(BLOBS[run.dataset], rng)
    else:
        X, truth = _loaded(run.dataset, raw_dir)
    return [X], truth


def _trial(
    run: Run,
    views: list[FloatArray],
    truth: IntArray,
    kinds: Mapping[str, Callable[[Request], Pairs]],
    raw_dir: str,
    seed: int,
) -> Trial:
    if run.kind == "stored":
        must, cannot = stored_pairs(run.dataset, int(run.amount), raw_dir)
        ends = np.vstack([must, cannot])
        return Trial(views, truth, Pairs(ends, np.arange(len(ends)) < len(must)), run.draw)
    # The noise is not in the seed, so that its levels differ in nothing else.
    rng = generator(derive_seed(seed, "pairs", run.dataset, run.kind, run.draw))
    pairs = kinds[run.kind](Request(views[0], truth, run.amount, run.noise, rng))
    return Trial(views, truth, pairs, run.draw)


def _outcomes(
    settings: Mapping[str, Callable[[Trial], Any]], trial: Trial, limit: float
) -> Iterator[tuple[dict[str, Any], Found | None]]:
    """Each setting's run, stopped after ``limit`` seconds of CPU time."""

    def stop(*_: Any) -> None:
        raise TimeoutError(f"over {limit:g} s")

    signal.signal(signal.SIGPROF, stop)
    for setting, cluster in settings.items():
        np.random.seed(trial.seed)  # noqa: NPY002 (some peers take no seed)
        found, failure, started = None, None, time.process_time()
        try:
            # A library may swallow the error, so the timer repeats and the time is checked too.
            signal.setitimer(signal.ITIMER_PROF, limit, 1)
            result = cluster(trial)
            if time.process_time() - started > limit:
                stop()
            found = result if isinstance(result, Found) else Found(result, {})
        except (TimeoutError, ValueError, ArithmeticError, RuntimeError) as error:
            failure = getattr(error, "reason", None) or repr(error)[:100]
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
        seconds = time.process_time() - started
        yield {"setting": setting, "seconds": seconds, "failure": failure}, found


def _scores(found: Found | None, trial: Trial) -> dict[str, Any]:
    if found is None:
        return {"k": trial.k} | dict.fromkeys(["ari", "broken", "clusters", "partition"], np.nan)
    _, firsts, numbers = np.unique(found.labels, return_index=True, return_inverse=True)
    return {
        "k": trial.k,
        "ari": ari(trial.truth, found.labels),
        "broken": int(trial.pairs.broken_by(found.labels).sum()),
        "clusters": len(firsts),
        "partition": hashlib.sha256(firsts[numbers].tobytes()).hexdigest()[:16],
        **found.notes,
    }
