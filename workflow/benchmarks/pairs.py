"""The kinds of pairs that the tools are given, and a trial: all that a tool gets."""

import json
from collections.abc import Callable
from functools import partial
from itertools import product
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.data import Data
from pairclust.core.types import IntArray


def random_ends(n_items: int, count: float, rng: np.random.Generator) -> IntArray:
    """Different pairs (a, b) with a < b, each as likely as any other."""
    total = n_items * (n_items - 1) // 2
    places = rng.choice(total, min(round(count), total), replace=False)
    seconds = ((1 + np.sqrt(1 + 8 * places)) // 2).astype(np.int64)
    return np.column_stack([places - seconds * (seconds - 1) // 2, seconds])


def split(ends: IntArray, truth: IntArray) -> tuple[IntArray, IntArray]:
    """These pairs as true must-links and cannot-links."""
    same = np.equal(*truth[ends.T])
    return ends[same], ends[~same]


def draw_pairs(
    data: Data, kind: str, amount: float, noise: float, rng: np.random.Generator
) -> pd.DataFrame:
    """Columns a, b and same; some kinds add confidence or who.

    ``amount`` is the number of pairs for each item, and ``noise`` the share that is wrong, unless a
    kind says otherwise. Labels and questions have no pairs beforehand.
    """
    truth, n_items = data.truth, len(data.truth)
    match kind:
        case "crowd":
            return _crowd(next(file for file in data.files if file.name == "answers.json"))
        case "stored":  # The PCCC authors' pairs at ``amount`` percent.
            file = next(file for file in data.files if file.stem.endswith(f"-{amount}"))
            signs = np.triu(np.loadtxt(file), 1)
            a, b = signs.nonzero()
            return pd.DataFrame({"a": a, "b": b, "same": signs[a, b] > 0})
        case "uncertain":  # As many, with confidences that are uniform between ``noise`` and 1.
            few = ceil(n_items * amount / 100)
            ends = random_ends(n_items, few * (few - 1) // 2, rng)
            confidence = rng.uniform(noise, 1, len(ends))
            wrong = rng.random(len(ends)) >= confidence
            return _answered(ends, truth, wrong).assign(confidence=confidence)
        case "around one class" | "only must" | "only cannot":
            allowed = (truth[:, None] == truth) == (kind == "only must")
            if kind == "around one class":
                inside = truth == rng.choice(np.unique(truth))
                allowed = inside[:, None] | inside
            ends = rng.permutation(np.argwhere(np.triu(allowed, 1)))[: round(amount * n_items)]
        case _:
            count = {"random": amount * n_items, "handful": amount}.get(kind, 0)
            ends = random_ends(n_items, count, rng)
    return _answered(ends, truth, rng.permutation(len(ends)) < round(noise * len(ends)))


def _answered(ends: IntArray, truth: IntArray, wrong: Any) -> pd.DataFrame:
    return pd.DataFrame(ends, columns=["a", "b"]).assign(same=np.equal(*truth[ends.T]) ^ wrong)


def _crowd(file: Path) -> pd.DataFrame:
    """Two items were called the same if only one of the answer's clusters is filled."""
    answers = [
        (*sorted(answer["originalOrder"]), sum(map(bool, answer["clusters"])) == 1, str(who))
        for who, person in enumerate(json.loads(file.read_bytes()))
        for answer in person["answer"]
        if "clusters" in answer
    ]
    return pd.DataFrame(answers, columns=["a", "b", "same", "who"])


class Trial:
    """``labels`` holds the classes of the labelled rows, and -1 for the others."""

    def __init__(self, data: Data, kind: str, amount: float, noise: float, seed: int) -> None:
        self.views, self.X, self.truth, _ = data
        self.kind, self.amount, self.noise, self.seed = kind, amount, noise, seed
        self.k, self.rng = int(data.truth.max()) + 1, np.random.default_rng(seed)
        self.labels = np.full(len(data.truth), -1)
        for label in range(self.k if kind == "labelled" else 0):
            members = self.rng.permutation(np.flatnonzero(data.truth == label))
            self.labels[members[: max(1, round(amount * len(members)))]] = label
        self.pairs = draw_pairs(data, kind, amount, noise, self.rng)
        ends, same = self.pairs[["a", "b"]].to_numpy(), self.pairs["same"].to_numpy()
        self.must, self.cannot = ends[same], ends[~same]


Settings = dict[str, Callable[[Trial], Any]]
"""A tool's ways to run, by name. Each returns labels, or labels and more figures."""


def settings(cluster: Callable[..., Any], **values: Any) -> Settings:
    """Every combination of these keywords' values."""
    chosen = (dict(zip(values, one, strict=True)) for one in product(*values.values()))
    return {str(keywords): partial(cluster, **keywords) for keywords in chosen}
