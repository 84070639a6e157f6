"""Voiron's protocol: ask, propagate, and cluster at each budget of questions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from pairclust.constraints.closure import Closure
from pairclust.constraints.links import Constraints, from_blocks, known_blocks
from pairclust.core.scores import ari
from pairclust.core.seeds import derive_seed
from pairclust.core.types import FloatArray, IntArray
from pairclust.papers.voiron2015.questions import (
    distinct_questions,
    guided_questions,
    linked_questions,
    random_questions,
)
from pairclust.papers.voiron2015.readings import Graph

ACTIVE_CLUSTERING = "Active Clustering"
METHODS = (ACTIVE_CLUSTERING, "COSC")
PRINTED_GAINS = {ACTIVE_CLUSTERING: 650, "COSC": 21}
"""The paper's gains in ARI from two rules on the 26 genres, in percent."""
RANDOM, LINKED, GUIDED = "random", "random linked", "guided"
OURS = "ConstrainedSpectral"
KEYS = ["study", "dataset", "strategy", "rules", "run", "questions"]
COUNTS = ["known", "by_rule_3", "settled"]
"""The columns of the scores; each other one is a method's ARI."""

Clusterer = Callable[[Constraints, int], IntArray]
"""Labels from the known pairs and a seed."""


class Arm(NamedTuple):
    strategy: str
    rules: int
    """0, 2 or 3. Without rules the strategy is random."""


@dataclass(frozen=True)
class Experiment:
    """A data set and what is measured on it."""

    name: str
    features: FloatArray
    classes: IntArray
    budgets: Sequence[int]
    """Rising numbers of questions."""
    arms: Sequence[Arm]
    methods: Sequence[str] = METHODS
    """Empty if the known pairs are only counted."""
    settles: bool = True
    """Whether to ask on, beyond the budgets, until every pair is known."""

    @property
    def n_classes(self) -> int:
        return len(np.unique(self.classes))


class Interview(NamedTuple):
    links: list[Constraints]
    by_rule_3: list[int]
    """Both have one entry a budget."""
    settled: float
    """The questions after which every pair is known; NaN if the asking stopped before that."""


def interview(experiment: Experiment, arm: Arm, seed: int, run: int) -> Interview:
    """Answer the arm's questions from the classes. The arms of a run share their random draws."""
    rng = question_draws(experiment, seed, run)
    if arm.rules == 0:
        return _without_rules(experiment, rng)
    nothing = known_blocks(Constraints(len(experiment.classes)))
    closure = Closure(nothing, experiment.n_classes if arm.rules == 3 else None)
    if arm.strategy == GUIDED:
        questions = guided_questions(closure, experiment.features)
    else:
        questions = {RANDOM: random_questions, LINKED: linked_questions}[arm.strategy](closure, rng)
    classes = experiment.classes.tolist()

    def ask(count: int | None) -> int:
        answered = 0
        for a, b in islice(questions, count):
            closure.answer(a, b, classes[a] == classes[b])
            answered += 1
        return answered

    links: list[Constraints] = []
    by_rule_3: list[int] = []
    asked = 0
    for budget in experiment.budgets:
        unchanged = bool(links) and closure.complete
        asked += ask(budget - asked)
        links.append(links[-1] if unchanged else from_blocks(closure.graph.blocks()))
        by_rule_3.append(by_rule_3[-1] if unchanged else closure.rule_counts()[3])
    asked += ask(None if experiment.settles else 0)
    return Interview(links, by_rule_3, asked if closure.complete else np.nan)


def column(method: str, graph: Graph) -> str:
    """Where the ARI of one of the paper's methods stands in the scores."""
    return f"{method} on {graph.width}, {graph.n_neighbors}"


def score_runs(
    experiment: Experiment, runs: Sequence[int], seed: int, clusterers: Mapping[str, Clusterer]
) -> pd.DataFrame:
    """One row for each run, arm and budget, with the ARI under each clusterer's name."""
    guided = {a: interview(experiment, a, seed, 0) for a in experiment.arms if a.strategy == GUIDED}
    rows = []
    for run in runs:
        score = scorer(experiment, clusterers, seed, run)
        for arm in experiment.arms:
            states, inferred, settled = guided.get(arm) or interview(experiment, arm, seed, run)
            for budget, links, by_rule_3 in zip(experiment.budgets, states, inferred, strict=True):
                counts = dict(zip(COUNTS, (links.n_known, by_rule_3, settled), strict=True))
                where = {
                    "dataset": experiment.name,
                    **arm._asdict(),
                    "run": run,
                    "questions": budget,
                }
                rows.append(where | counts | {name: score(name, links) for name in clusterers})
    return pd.DataFrame(rows)


def scorer(
    experiment: Experiment, clusterers: Mapping[str, Clusterer], seed: int, run: int
) -> Callable[[str, Constraints], float]:
    """A clusterer's ARI in this run. Arms that know the same pairs are clustered once."""
    seed, scores = derive_seed(seed, "clustering", experiment.name, run), {}

    def score(name: str, links: Constraints) -> float:
        if (key := (name, fingerprint(links))) not in scores:
            scores[key] = ari(experiment.classes, clusterers[name](links, seed))
        return scores[key]

    return score


def fingerprint(links: Constraints) -> tuple[bytes, ...]:
    blocks = known_blocks(links)
    return tuple(part.tobytes() for part in (blocks.labels, blocks.must, blocks.cannot))


def read_scores(files: Iterable[str]) -> pd.DataFrame:
    """The jobs' columns side by side; a method has no value where it was not run."""
    rows = pd.concat(pd.read_csv(f, converters={"dataset": str}) for f in files)
    return rows.groupby(KEYS, sort=False).first().reset_index()


def question_draws(experiment: Experiment, seed: int, run: int) -> np.random.Generator:
    return np.random.default_rng(derive_seed(seed, "questions", experiment.name, run))


def _without_rules(experiment: Experiment, rng: np.random.Generator) -> Interview:
    n_items = len(experiment.classes)
    asked = islice(distinct_questions(n_items, rng), max(experiment.budgets))
    pairs = np.array(list(asked), dtype=np.int64).reshape(-1, 2)
    same = experiment.classes[pairs[:, 0]] == experiment.classes[pairs[:, 1]]
    links = [
        Constraints(n_items, pairs[:budget][same[:budget]], pairs[:budget][~same[:budget]])
        for budget in experiment.budgets
    ]
    return Interview(links, [0] * len(links), n_items * (n_items - 1) // 2)
