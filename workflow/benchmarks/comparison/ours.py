"""The default method in the ways that the benchmark runs it, and what each fit reports."""

import warnings
from functools import partial
from typing import Any

import numpy as np

from benchmarks.comparison import pairs as kinds
from benchmarks.comparison.pairs import Pairs, Request, without_contradictions
from benchmarks.comparison.plan import OURS, SHUFFLED, TOLD, TOLERANT, WITHOUT_K
from benchmarks.comparison.trial import CHANCE_BINS, Found, Settings, Trial
from pairclust.constraints.errors import DoubtfulPairs
from pairclust.constraints.links import Constraints
from pairclust.core.scores import match_clusters
from pairclust.core.seeds import draw_seed
from pairclust.core.types import FloatArray, IntArray
from pairclust.methods.constrained_spectral import ConstrainedSpectral
from pairclust.questions.session import Questions

Estimator = type[ConstrainedSpectral]


def strict(trial: Trial, knows_k: bool = True, estimator: Estimator = ConstrainedSpectral) -> Found:
    """It refuses pairs that contradict each other, so those are dropped first."""
    n_items, pairs = len(trial.truth), trial.pairs
    if pairs.labelled is None:
        pairs = without_contradictions(pairs, n_items)
        links = Constraints(n_items, pairs.must, pairs.cannot)
    else:
        known = np.isin(np.arange(n_items), pairs.labelled)
        links = Constraints.from_labels(np.where(known, trial.truth, np.nan))
    model = estimator(trial.k if knows_k else None)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", DoubtfulPairs)
        model.fit(trial.views, constraints=links)
    notes: dict[str, Any] = {
        "refused": int(len(pairs.ends) < len(trial.pairs.ends)),
        "warned": int(any(issubclass(warning.category, DoubtfulPairs) for warning in caught)),
    }
    if not knows_k:
        notes["k_low"], notes["k_high"] = model.k_range_
    return Found(model.labels_, notes)


def tolerant(trial: Trial, told: bool = False, estimator: Estimator = ConstrainedSpectral) -> Found:
    pairs = trial.pairs
    chances = np.full(len(pairs.ends), pairs.confidence if told else np.nan)
    links = Constraints(
        len(trial.truth), pairs.must, pairs.cannot, chances[pairs.same], chances[~pairs.same]
    )
    model = estimator(trial.k, error_rate="auto").fit(trial.views, constraints=links)
    wrong = set(map(tuple, pairs.ends[pairs.broken_by(trial.truth)].tolist()))
    suspects = {(min(a, b), max(a, b)) for a, b, _ in model.suspects_}
    notes = {
        "rate": model.error_rate_,
        "wrong": len(wrong),
        "suspects": len(suspects),
        "caught": len(suspects & wrong),
    }
    return Found(
        model.labels_, notes | reliability(model.probabilities_, model.labels_, trial.truth)
    )


def reliability(probabilities: FloatArray, labels: IntArray, truth: IntArray) -> dict[str, float]:
    """For each bin of the chance given to an item's cluster: items, their chances, those right.

    An item is right if its cluster is the one that is matched to its class.
    """
    chance = probabilities[np.arange(len(labels)), labels]
    bins = np.digitize(chance, CHANCE_BINS[1:-1])
    sums = {"items": None, "stated": chance, "right": match_clusters(truth, labels) == truth}
    return {
        f"{name} {number}": total
        for name, weights in sums.items()
        for number, total in enumerate(np.bincount(bins, weights, len(CHANCE_BINS) - 1))
    }


def _shuffled(trial: Trial) -> IntArray:
    order = np.random.default_rng(trial.seed).permutation(len(trial.truth))
    place = np.argsort(order)
    pairs = Pairs(np.sort(place[trial.pairs.ends]), trial.pairs.same)
    views = [view[order] for view in trial.views]
    return strict(Trial(views, trial.truth[order], pairs, trial.seed)).labels[place]


def _asked(asked: Request, knows_k: bool) -> Pairs:
    """``amount`` answers to ``ask``; each is wrong with the chance ``noise``."""
    questions = Questions(
        asked.X,
        n_clusters=len(np.unique(asked.truth)) if knows_k else None,
        error_rate="auto" if asked.noise else 0,
        random_state=draw_seed(asked.rng),
    )
    ends: list[list[int]] = []
    answers = []
    while len(ends) < asked.amount and (pair := questions.next_pair()):
        (a, b), slip = pair, asked.rng.random() < asked.noise
        answers.append(bool(asked.truth[a] == asked.truth[b]) != slip)
        questions.answer(a, b, same=answers[-1])
        ends.append(sorted(pair))
    return Pairs(np.array(ends), np.array(answers))


KINDS = kinds.KINDS | {
    "ask": partial(_asked, knows_k=False),
    "ask with k": partial(_asked, knows_k=True),
}
FITS: dict[str, Any] = {
    OURS: strict,
    WITHOUT_K: partial(strict, knows_k=False),
    TOLERANT: tolerant,
    TOLD: partial(tolerant, told=True),
    SHUFFLED: _shuffled,
}
SETTINGS: dict[str, Settings] = {tool: {"defaults": fit} for tool, fit in FITS.items()}
