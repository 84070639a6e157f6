"""Voiron's protocol: ask, propagate, and cluster at each budget of questions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from pairclust.constraints.closure import Closure
from pairclust.constraints.links import Constraints, from_blocks, known_blocks
from pairclust.core.seeds import derive_seed
from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.gaussian_graph import gaussian_graph
from pairclust.methods.cosc import COSC
from pairclust.methods.spectral_learning import SpectralLearning
from pairclust.questions.guided import GuidedQuestions
from pairclust.questions.random_pairs import (
    Pair,
    distinct_questions,
    linked_questions,
    random_questions,
)

ACTIVE_CLUSTERING = "Active Clustering"
METHODS = (ACTIVE_CLUSTERING, "COSC")
RANDOM, LINKED, GUIDED = "random", "random linked", "guided"


class Arm(NamedTuple):
    strategy: str
    rules: int
    """0, 2 or 3. Without rules the strategy is random."""


@dataclass(frozen=True)
class Problem:
    """A data set and what is measured on it."""

    name: str
    features: FloatArray
    classes: IntArray
    budgets: Sequence[int]
    """Rising numbers of questions."""
    arms: Sequence[Arm]
    methods: Sequence[str] = METHODS
    """Empty if the known pairs are only counted."""

    @property
    def n_classes(self) -> int:
        return len(np.unique(self.classes))


class Interview(NamedTuple):
    links: list[Constraints]
    by_rule_3: list[int]
    """Both have one entry a budget."""
    settled: int
    """The questions after which every pair is known."""


def interview(problem: Problem, arm: Arm, seed: int, run: int) -> Interview:
    """Answer the arm's questions from the classes. The arms of a run share their random draws."""
    rng = np.random.default_rng(derive_seed(seed, "questions", problem.name, run))
    if arm.rules == 0:
        return _without_rules(problem, rng)
    closure, questions = _questions(problem, arm, rng)
    classes = problem.classes.tolist()

    def ask(count: int | None) -> int:
        answered = 0
        for a, b in islice(questions, count):
            closure.answer(a, b, classes[a] == classes[b])
            answered += 1
        return answered

    links, by_rule_3, asked = [], [], 0
    for budget in problem.budgets:
        asked += ask(budget - asked)
        links.append(from_blocks(closure.graph.blocks()))
        by_rule_3.append(closure.rule_counts()[3])
    return Interview(links, by_rule_3, asked + ask(None))


def score_runs(
    problem: Problem, runs: Sequence[int], seed: int, n_neighbors: int, cosc_starts: int
) -> pd.DataFrame:
    """One row for each run, arm and budget, with the ARI under each method's name."""
    graph = gaussian_graph(problem.features, n_neighbors) if problem.methods else None
    rows = []
    for run in runs:
        shared: dict[str, Any] = {
            "affinity": "precomputed",
            "random_state": derive_seed(seed, "clustering", problem.name, run),
        }
        models = {
            ACTIVE_CLUSTERING: SpectralLearning(problem.n_classes, **shared),
            "COSC": COSC(problem.n_classes, n_starts=cosc_starts, **shared),
        }
        scores: dict[tuple[bytes, ...], Mapping[str, float]] = {}
        for arm in problem.arms:
            states, inferred, settled = interview(problem, arm, seed, run)
            for budget, links, by_rule_3 in zip(problem.budgets, states, inferred, strict=True):
                key = _fingerprint(links)
                if key not in scores:  # Arms that know the same pairs are clustered once.
                    scores[key] = {
                        name: adjusted_rand_score(
                            problem.classes, models[name].fit(graph, constraints=links).labels_
                        )
                        for name in problem.methods
                    }
                counts = {"known": links.n_known, "by_rule_3": by_rule_3, "settled": settled}
                where = {"dataset": problem.name, **arm._asdict(), "run": run, "questions": budget}
                rows.append({**where, **counts, **scores[key]})
    return pd.DataFrame(rows)


def _questions(
    problem: Problem, arm: Arm, rng: np.random.Generator
) -> tuple[Closure, Iterator[Pair]]:
    nothing, k = Constraints(len(problem.classes)), problem.n_classes if arm.rules == 3 else None
    if arm.strategy == GUIDED:
        guide = GuidedQuestions([problem.features], nothing, k)
        return guide.closure, iter(guide.next_pair, None)
    closure = Closure(known_blocks(nothing), k)
    return closure, {RANDOM: random_questions, LINKED: linked_questions}[arm.strategy](closure, rng)


def _without_rules(problem: Problem, rng: np.random.Generator) -> Interview:
    n_items = len(problem.classes)
    asked = islice(distinct_questions(n_items, rng), max(problem.budgets))
    pairs = np.array(list(asked), dtype=np.int64).reshape(-1, 2)
    same = problem.classes[pairs[:, 0]] == problem.classes[pairs[:, 1]]
    links = [
        Constraints(n_items, pairs[:budget][same[:budget]], pairs[:budget][~same[:budget]])
        for budget in problem.budgets
    ]
    return Interview(links, [0] * len(links), n_items * (n_items - 1) // 2)


def _fingerprint(links: Constraints) -> tuple[bytes, ...]:
    blocks = known_blocks(links)
    return tuple(part.tobytes() for part in (blocks.labels, blocks.must, blocks.cannot))
