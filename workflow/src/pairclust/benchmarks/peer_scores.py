"""Running a tool on a stored task. Call these in a process of their own."""

import signal
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from pairclust.benchmarks.peer_tasks import Trial, trials
from pairclust.benchmarks.peer_tools import PEERS
from pairclust.core.threads import serial_libraries
from pairclust.core.types import IntArray

COLUMNS = ["tool", "setting", "pairs", "draw", "ari", "broken", "clusters", "seconds", "failure"]


class Outcome(NamedTuple):
    labels: IntArray | None
    seconds: float
    """CPU time."""
    failure: str = ""


def peer_scores(name: str, task: str | Path, draws: int, limit: float) -> pd.DataFrame:
    """A row for each setting and trial.

    A peer so slow that it gets one draw runs its first setting only.
    """
    peer, rows = PEERS[name], []
    settings = list(peer.settings.items())
    for setting, cluster in settings[: 1 if draws == 1 else None]:
        outcomes: dict[object, Outcome] = {}
        for trial in trials(task):
            if trial.draw < draws:
                key = trial.draw, trial.budget if peer.takes_pairs else None
                if key not in outcomes:
                    np.random.seed(trial.draw)  # noqa: NPY002 (some peers take no seed)
                    outcomes[key] = timed(cluster, trial, limit)
                rows.append(score_row(name, setting, trial, outcomes[key]))
    return pd.DataFrame(rows, columns=COLUMNS)


def timed(cluster: Callable[[Trial], IntArray], trial: Trial, limit: float) -> Outcome:
    """One run on one thread, stopped after ``limit`` seconds of CPU time."""

    def stop(*_: Any) -> None:
        raise TimeoutError(f"over {limit:g} s")

    signal.signal(signal.SIGPROF, stop)
    with serial_libraries(), warnings.catch_warnings(action="ignore"):
        started = time.process_time()
        signal.setitimer(signal.ITIMER_PROF, limit)
        try:
            return Outcome(cluster(trial), time.process_time() - started)
        except (TimeoutError, ValueError, ArithmeticError) as error:
            return Outcome(None, time.process_time() - started, str(error).splitlines()[0])
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)


def score_row(tool: str, setting: str, trial: Trial, outcome: Outcome) -> list[Any]:
    scores: list[Any] = [np.nan] * 3
    if (labels := outcome.labels) is not None:
        broken = len(trial.links.violations(labels))
        scores = [adjusted_rand_score(trial.truth, labels), broken, len(np.unique(labels))]
    return [tool, setting, trial.budget, trial.draw, *scores, outcome.seconds, outcome.failure]
