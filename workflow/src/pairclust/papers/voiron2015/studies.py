"""The data sets, budgets and arms behind Voiron's figures."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pairclust.core.seeds import derive_seed
from pairclust.papers.voiron2015.discs import ring_classes
from pairclust.papers.voiron2015.genre_choice import BUNDLED
from pairclust.papers.voiron2015.genres import GenreSet, load_genres
from pairclust.papers.voiron2015.protocol import GUIDED, LINKED, RANDOM, Arm, Problem, interview

SMALL_ITEMS = 100
PAPER_QUESTIONS, PAPER_SHARE = 50_000, 0.0037

_SMALL_PAIRS = SMALL_ITEMS * (SMALL_ITEMS - 1) // 2
_COUNTED_BUDGETS = range(0, 301, 10)
_RULE_ARMS = [Arm(RANDOM, rules) for rules in (0, 2, 3)]
_STRATEGY_ARMS = [Arm(strategy, 3) for strategy in (RANDOM, LINKED, GUIDED)]


class Plan(NamedTuple):
    """Every problem. Each is scored in the study that :meth:`study` names."""

    rings: list[Problem]
    """The two-class sets, hardest first. The second one also compares the strategies."""
    disc: Problem
    three_genres: Problem
    all_genres: Problem
    equal_classes: Problem
    digits: Problem
    has_genres: bool

    def study(self, name: str) -> list[Problem]:
        if name == "counts":
            both = [Arm(arm.strategy, rules) for arm in _STRATEGY_ARMS for rules in (2, 3)]
            return [
                replace(problem, budgets=_COUNTED_BUDGETS, arms=arms, methods=())
                for problem, arms in ((self.rings[1], both), (self.disc, _RULE_ARMS[1:]))
            ]
        return {
            "small": [*self.rings, self.disc, self.three_genres],
            "large": [self.all_genres, self.equal_classes],
            "strategies": [self.digits],
        }[name]


def make_plan(settings: Mapping[str, Any], genres_name: str, raw_dir: str, seed: int) -> Plan:
    """``settings`` is the ``propagation`` section of the config."""

    def rng(name: str) -> np.random.Generator:
        return np.random.default_rng(derive_seed(seed, "data", name))

    def small(name: str, data: tuple[Any, Any], budgets: Sequence[int]) -> Problem:
        return Problem(name, *data, sorted({0, *budgets, _SMALL_PAIRS}), _RULE_ARMS)

    def large(name: str, data: GenreSet, budgets: Sequence[int], arms: list[Arm]) -> Problem:
        kept, most = np.arange(len(data.labels)), settings["max_items"]
        if most is not None and most < len(kept):
            kept, name = np.sort(rng(name).choice(kept, most, replace=False)), f"{most} of {name}"
        return Problem(name, data.features[kept], data.labels[kept], sorted({0, *budgets}), arms)

    rings = [
        small(name, ring_classes(radii, SMALL_ITEMS, rng(name)), settings["two_class_budgets"])
        for name, radii in settings["rings"].items()
    ]
    rings[1] = replace(rings[1], arms=_RULE_ARMS + _STRATEGY_ARMS[1:])
    budgets, genres = settings["three_class_budgets"], load_genres(genres_name, raw_dir)
    chosen = ["3", "5", "8"] if genres_name == BUNDLED else settings["three_genres"]
    sample = _three_genres(genres, chosen, rng(genres_name))
    whole = large(genres_name, genres, [], _RULE_ARMS)
    n_items, k = settings["equal_classes"]["items"], settings["equal_classes"]["classes"]
    equal = np.empty((n_items, 0)), np.arange(n_items) % k
    return Plan(
        rings,
        small("three-class disc", ring_classes([(0, 1)] * 3, SMALL_ITEMS, rng("disc")), budgets),
        small(f"{genres_name}: {', '.join(chosen)}", sample, budgets),
        replace(whole, budgets=_large_budgets(whole, settings, seed)),
        Problem(f"{n_items:,} items in {k} equal classes", *equal, [0], _RULE_ARMS[1:], ()),
        large(BUNDLED, load_genres(BUNDLED), settings["strategy_budgets"], _STRATEGY_ARMS),
        has_genres=genres_name != BUNDLED,
    )


def paper_share_budget(problem: Problem) -> int:
    """The questions that are the same share of all pairs as the paper's 50,000."""
    n_items = len(problem.classes)
    return round(PAPER_SHARE * n_items * (n_items - 1) / 2)


def _large_budgets(problem: Problem, settings: Mapping[str, Any], seed: int) -> list[int]:
    """They end where the two-rule arm knows everything in every run."""
    runs = range(settings["runs"]["large"])
    end = max(interview(problem, Arm(RANDOM, 2), seed, run).settled for run in runs)
    shares = [round(share * end) for share in settings["large_budget_shares"]]
    budgets = {0, *shares, paper_share_budget(problem), PAPER_QUESTIONS, end}
    return sorted(budget for budget in budgets if budget <= end)


def _three_genres(
    data: GenreSet, chosen: Sequence[str], rng: np.random.Generator
) -> tuple[Any, Any]:
    picked = []
    for name, count in zip(chosen, np.bincount(np.arange(SMALL_ITEMS) % 3), strict=True):
        members = np.flatnonzero(np.array(data.genres)[data.labels] == name.lower())
        if len(members) < count:
            raise ValueError(
                f"propagation.three_genres needs {count} videos of {name!r}, but there are "
                f"{len(members)}; the genres are {', '.join(data.genres)}"
            )
        picked += rng.choice(members, count, replace=False).tolist()
    return data.features[picked], data.labels[picked]
