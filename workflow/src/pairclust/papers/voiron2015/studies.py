"""The data sets, budgets and arms behind Voiron's figures."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pairclust.core.names import find_name
from pairclust.core.seeds import derive_seed
from pairclust.core.types import FloatArray, IntArray
from pairclust.papers.voiron2015.genre_choice import BUNDLED
from pairclust.papers.voiron2015.genres import GenreSet, load_genres
from pairclust.papers.voiron2015.protocol import GUIDED, LINKED, RANDOM, Arm, Experiment, interview
from pairclust.papers.voiron2015.readings import SAME_COUNT, SAME_SHARE, SAME_WAY

SMALL_ITEMS = 100
PAPER_QUESTIONS, PAPER_SHARE, PAPER_WAY = 50_000, 0.0037, 0.53
"""The last is 50,000 over the questions after which two rules know 5,197 items in 26 classes."""

_SMALL_PAIRS = SMALL_ITEMS * (SMALL_ITEMS - 1) // 2
_LATE_WAY = 0.9
_SETTLING_RUNS = 10
_COUNTED_BUDGETS = range(0, 301, 10)
_RULE_ARMS = [Arm(RANDOM, rules) for rules in (0, 2, 3)]
_STRATEGY_ARMS = [Arm(strategy, 3) for strategy in (RANDOM, LINKED, GUIDED)]


class Plan(NamedTuple):
    """Every experiment. Each is scored in the study that :meth:`study` names."""

    rings: list[Experiment]
    """The two-class sets, hardest first. The second one also compares the strategies."""
    disc: Experiment
    three_genres: Experiment
    all_genres: Experiment
    equal_classes: Experiment
    digits: Experiment
    noisy: list[Experiment]
    has_genres: bool
    paper_budgets: dict[str, int]
    """What stands for the paper's 50,000 questions, by reading, if it comes before the end."""

    @property
    def reading_budgets(self) -> list[int]:
        """Those, and a late one, at which every reading is scored on the whole genres set."""
        *budgets, end = self.all_genres.budgets
        late = min(budgets[1:], key=lambda budget: abs(budget - _LATE_WAY * end))
        return sorted({*self.paper_budgets.values(), late})

    def study(self, name: str) -> list[Experiment]:
        if name == "counts":
            both = [Arm(arm.strategy, rules) for arm in _STRATEGY_ARMS for rules in (2, 3)]
            return [
                replace(experiment, budgets=_COUNTED_BUDGETS, arms=arms, methods=(), settles=False)
                for experiment, arms in ((self.rings[1], both), (self.disc, _RULE_ARMS[1:]))
            ]
        return {
            "small": [*self.rings, self.disc, self.three_genres],
            "large": [self.all_genres, self.equal_classes],
            "strategies": [replace(self.digits, settles=False)],
            "noise": self.noisy,
        }[name]

    def for_readings(self, study: str) -> list[Experiment]:
        """The part of a study that the claims need under the other readings."""
        if study == "large":
            return [replace(self.all_genres, budgets=self.reading_budgets, settles=False)]
        small = self.study("small")[: None if self.has_genres else -1]
        return [replace(experiment, arms=_RULE_ARMS) for experiment in small]

    def for_default_method(self, study: str) -> list[Experiment]:
        """The sets of Fig. 9, under all three rules."""
        experiments = [self.disc, self.three_genres] if study == "small" else [self.all_genres]
        return [replace(experiment, arms=_RULE_ARMS[-1:]) for experiment in experiments]


def make_plan(settings: Mapping[str, Any], genres_name: str, raw_dir: str, seed: int) -> Plan:
    """``settings`` is the ``propagation`` section of the config."""

    def rng(name: str) -> np.random.Generator:
        return np.random.default_rng(derive_seed(seed, "data", name))

    def small(name: str, data: tuple[Any, Any], budgets: Sequence[int]) -> Experiment:
        return Experiment(name, *data, sorted({0, *budgets, _SMALL_PAIRS}), _RULE_ARMS)

    def sampled(name: str, data: GenreSet, most: int | None) -> Experiment:
        kept = np.arange(len(data.labels))
        if most is not None and most < len(kept):
            kept, name = np.sort(rng(name).choice(kept, most, replace=False)), f"{most} of {name}"
        return Experiment(name, data.features[kept], data.labels[kept], [0], _RULE_ARMS)

    def settled(experiment: Experiment, n_runs: int) -> list[int]:
        """The questions after which two rules know every pair."""
        unscored = replace(experiment, budgets=[0])
        return [int(interview(unscored, Arm(RANDOM, 2), seed, r).settled) for r in range(n_runs)]

    two_class_budgets = [*settings["two_class_budgets"], SMALL_ITEMS - 1]  # "Under 100" needs 99.
    rings = [
        small(name, ring_classes(radii, SMALL_ITEMS, rng(name)), two_class_budgets)
        for name, radii in settings["rings"].items()
    ]
    rings[1] = replace(rings[1], arms=_RULE_ARMS + _STRATEGY_ARMS[1:])
    budgets, genres = settings["three_class_budgets"], load_genres(genres_name, raw_dir)
    chosen = ["3", "5", "8"] if genres_name == BUNDLED else settings["three_genres"]
    sample = _three_genres(genres, chosen, rng(genres_name))
    three = small(f"{genres_name}: {', '.join(chosen)}", sample, budgets)

    whole = sampled(genres_name, genres, settings["max_items"])
    end, n_items = max(settled(whole, settings["runs"]["large"])), len(whole.classes)
    standing = {
        SAME_SHARE: round(PAPER_SHARE * n_items * (n_items - 1) / 2),
        SAME_COUNT: PAPER_QUESTIONS,
    } | ({} if genres_name == BUNDLED else {SAME_WAY: round(PAPER_WAY * end)})
    standing = {label: budget for label, budget in standing.items() if budget <= end}
    shares = [round(share * end) for share in settings["large_budget_shares"]]

    noise = settings["noise"]
    noisy = [
        replace(experiment, arms=_RULE_ARMS, budgets=[round(noise["budget_share"] * np.mean(ends))])
        for experiment in (rings[1], three, sampled(genres_name, genres, noise["items"]))
        for ends in [settled(experiment, _SETTLING_RUNS)]
    ]
    n_items, k = settings["equal_classes"]["items"], settings["equal_classes"]["classes"]
    equal = np.empty((n_items, 0)), np.arange(n_items) % k
    digits = sampled(BUNDLED, load_genres(BUNDLED), settings["max_items"])
    return Plan(
        rings,
        small("three-class disc", ring_classes([(0, 1)] * 3, SMALL_ITEMS, rng("disc")), budgets),
        three,
        replace(whole, budgets=sorted({0, *shares, *standing.values(), end})),
        Experiment(f"{n_items:,} items in {k} equal classes", *equal, [0], _RULE_ARMS[1:], ()),
        replace(digits, budgets=sorted({0, *settings["strategy_budgets"]}), arms=_STRATEGY_ARMS),
        noisy,
        has_genres=genres_name != BUNDLED,
        paper_budgets=standing,
    )


def _three_genres(
    data: GenreSet, chosen: Sequence[str], rng: np.random.Generator
) -> tuple[Any, Any]:
    picked = []
    for name, count in zip(chosen, np.bincount(np.arange(SMALL_ITEMS) % 3), strict=True):
        members = np.flatnonzero(np.array(data.genres)[data.labels] == find_name(name, data.genres))
        if len(members) < count:
            raise ValueError(
                f"propagation.three_genres needs {count} videos of {name!r}, but there are "
                f"{len(members)}; the genres are {', '.join(data.genres)}"
            )
        picked += rng.choice(members, count, replace=False).tolist()
    return data.features[picked], data.labels[picked]


def ring_classes(
    radii: Sequence[Sequence[float]], n_items: int, rng: np.random.Generator
) -> tuple[FloatArray, IntArray]:
    """Points and their classes: equal shares, each uniform on the ring (inner, outer radius)."""
    classes = np.arange(n_items) % len(radii)
    inner, outer = np.asarray(radii, dtype=np.float64)[classes].T
    if (inner > outer).any():
        raise ValueError(f"a ring is [inner radius, outer radius], but the rings are {radii}")
    radius, angle = np.sqrt(rng.uniform(inner**2, outer**2)), rng.uniform(0, 2 * np.pi, n_items)
    return np.column_stack((radius * np.cos(angle), radius * np.sin(angle))), classes
