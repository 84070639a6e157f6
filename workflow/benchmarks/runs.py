"""Planned runs to rows of scores. Call this in a process of its own: it sets a timer and a seed."""

import signal
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.data import load
from benchmarks.pairs import Trial
from pairclust.core.scores import ari
from pairclust.core.seeds import derive_seed
from pairclust.core.threads import serial_libraries

RUN = ["data set", "pairs", "kind", "amount", "noise", "draw", "tool"]


def scored(
    runs: Sequence[Any], module: str, sets: Mapping[str, Any], seed: int, limit: float
) -> pd.DataFrame:
    """A row for each run and each setting of its tool, which is in ``module``."""
    rows, tools = [], import_module(module).SETTINGS
    loaded = cache(lambda name: load(sets[name]))
    with serial_libraries(), warnings.catch_warnings(action="ignore"):
        for run in runs:
            name, _, kind, amount, noise, draw, tool = run
            # The noise is not in the seed, so that its levels differ in nothing else.
            own_seed = derive_seed(seed, "pairs", name, kind, draw)
            trial = Trial(loaded(name), kind, amount, noise, own_seed)
            for setting, cluster in tools[tool].items():
                row = dict(zip(RUN, run, strict=True)) | {"setting": setting}
                rows.append(row | outcome(cluster, trial, limit))
    return pd.DataFrame(rows)


def outcome(cluster: Callable[[Trial], Any], trial: Trial, limit: float) -> dict[str, Any]:
    """One run, stopped after ``limit`` seconds of CPU time. A failed one has no ARI."""

    def stop(*_: Any) -> None:
        raise TimeoutError(f"over {limit:g} s")

    signal.signal(signal.SIGPROF, stop)
    np.random.seed(trial.seed)  # noqa: NPY002 (some peers take no seed)
    started = time.process_time()
    try:
        signal.setitimer(signal.ITIMER_PROF, limit, 1)  # It repeats, in case a library swallows it.
        found = cluster(trial)
        labels, figures = found if isinstance(found, tuple) else (found, {})
        figures |= {"ari": ari(trial.truth, labels), "clusters": len(set(labels)), "failure": None}
    except (TimeoutError, ValueError, ArithmeticError, RuntimeError) as error:
        figures = {"ari": np.nan, "failure": repr(error)[:100]}
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return figures | {"classes": trial.k, "seconds": time.process_time() - started}
