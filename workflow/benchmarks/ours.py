"""The default method in the ways that the benchmark runs it, and a simulated person who answers."""

from functools import partial
from typing import Any

import numpy as np

from benchmarks.ablated import WITHOUT
from benchmarks.pairs import Settings, Trial, settings
from pairclust import ConstrainedSpectral, Constraints, Questions
from pairclust.core.scores import matched_accuracy
from pairclust.core.types import IntArray
from pairclust.faces import VIEWS


def constraints(trial: Trial) -> Constraints:
    if trial.kind == "labelled":
        return Constraints.from_labels(np.where(trial.labels < 0, np.nan, trial.labels))
    return Constraints.from_frame(trial.pairs, range(len(trial.truth)))


def fit(trial: Trial, model: Any = None, view: str = "") -> tuple[IntArray, dict[str, float]]:
    model, pairs = model or ConstrainedSpectral(trial.k), trial.pairs
    asks = trial.kind in ("asked", "placed")
    links, figures = interview(trial) if asks else (constraints(trial), {})
    model.fit(trial.views[VIEWS.index(view)] if view else trial.views, constraints=links)
    ends = pairs[["a", "b"]].to_numpy()
    wrong = set(map(tuple, ends[np.equal(*trial.truth[ends.T]) != pairs["same"]].tolist()))
    suspects = {(min(a, b), max(a, b)) for a, b, _ in model.suspects_}
    return model.labels_, figures | {
        "probability": model.probabilities_[np.arange(len(trial.truth)), model.labels_].mean(),
        "accuracy": matched_accuracy(trial.truth, model.labels_),
        "wrong pairs listed": len(wrong & suspects) / len(wrong) if wrong else np.nan,
        "listed pairs wrong": len(wrong & suspects) / len(suspects) if suspects else np.nan,
    }


def interview(trial: Trial) -> tuple[Constraints, dict[str, float]]:
    """``amount`` replies to ``Questions``, each of which is a slip with the chance ``noise``."""
    questions, truth = Questions(trial.views), trial.truth
    shown, used, not_offered = set[int](), set[str](), 0
    for slip in trial.rng.random(int(trial.amount)) < trial.noise:
        if trial.kind == "asked" and (pair := questions.next_pair()):
            questions.answer(*pair, same=bool((truth[pair[0]] == truth[pair[1]]) != slip))
            shown.update(pair)
        elif trial.kind == "placed" and (offer := questions.next_item()):
            row, groups = offer
            name = f"class {truth[row]}"
            not_offered += name in used and name not in groups
            if slip and (others := [group for group in groups if group != name]):
                name = others[trial.rng.integers(len(others))]
            questions.place(row, name)
            shown.add(row)
            used.add(name)
    missed = not_offered if used else np.nan
    return questions.constraints, {"items shown": len(shown), "group not offered": missed}


def _auto(trial: Trial) -> Any:
    trial.pairs = trial.pairs.drop(columns="confidence", errors="ignore")
    return fit(trial, ConstrainedSpectral(trial.k, error_rate="auto"))


def _without(part: str, trial: Trial) -> Any:
    ablated = type("Ablated", (ConstrainedSpectral,), {"_parts": WITHOUT[part]})
    return fit(trial, ablated(trial.k))


SETTINGS: dict[str, Settings] = {
    "ours": settings(fit),
    "auto": settings(_auto),
    "without-k": settings(lambda trial: fit(trial, ConstrainedSpectral())),
    "one-view": settings(fit, view=VIEWS),
    "ablated": {part: partial(_without, part) for part in WITHOUT},
}
