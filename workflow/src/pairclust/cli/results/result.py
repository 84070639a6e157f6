"""A finished clustering, and the tables written from it."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from pairclust.cli.supervision import Supervision
from pairclust.constraints.errors import Link
from pairclust.core.types import BoolArray, FloatArray, IntArray, Kind
from pairclust.files.items import Items
from pairclust.files.labels import as_cell
from pairclust.files.tables import protected, write_table
from pairclust.methods.catalogue import Method

SURE = 0.8
"""An item whose cluster is less likely than this is doubtful."""


@dataclass
class Result:
    items: Items
    known: Supervision
    method: Method
    model: Any
    clusters: IntArray
    names: dict[int, int | str]

    @property
    def item_names(self) -> list[int | str]:
        return [self.names[cluster] for cluster in self.clusters.tolist()]

    @cached_property
    def sizes(self) -> dict[int, int]:
        """The largest cluster comes first."""
        clusters, sizes = np.unique(self.clusters, return_counts=True)
        return {int(clusters[i]): int(sizes[i]) for i in np.argsort(-sizes, kind="stable")}

    @cached_property
    def in_order(self) -> list[int]:
        """The clusters with labels, then the others by their numbers."""
        names = {cluster: str(name) for cluster, name in self.names.items()}
        return sorted(names, key=lambda c: (names[c].isdecimal() * len(names[c]), names[c]))

    @cached_property
    def broken(self) -> list[Link]:
        return [(a, b, self._against(a, b)) for a, b in self.known.pairs.violations(self.clusters)]

    @cached_property
    def suspects(self) -> list[tuple[int, int, Kind, float]]:
        """The pairs that are likelier wrong than right, each with its chance of being wrong."""
        found = []
        for a, b, chance in getattr(self.model, "suspects_", ()):
            sign = self.known.pairs.relation(a, b)  # 0 if given both ways: the broken one is meant.
            kind = ("must" if sign > 0 else "cannot") if sign else self._against(a, b)
            found.append((int(a), int(b), kind, float(chance)))
        return found

    @cached_property
    def probabilities(self) -> FloatArray | None:
        found = np.asarray(getattr(self.model, "probabilities_", ()))
        return found if found.shape == (len(self.clusters), len(self.names)) else None

    @cached_property
    def certainty(self) -> FloatArray:
        """The probability of each item's own cluster; NaN if the method gives none."""
        if self.probabilities is None:
            return np.full(len(self.clusters), np.nan)
        return self.probabilities[np.arange(len(self.clusters)), self.clusters]

    @property
    def doubtful(self) -> BoolArray:
        return self.certainty < SURE

    def write_details(self, path: Path) -> None:
        runners_up: list[Any] = [None] * len(self.clusters)
        if self.probabilities is None:
            warnings.warn(
                f"{self.method.name} gives no probabilities, so those columns of {path} are empty",
                stacklevel=2,
            )
        elif len(self.names) > 1:
            others = self.probabilities.copy()
            others[np.arange(len(others)), self.clusters] = -1
            runners_up = [self.names[cluster] for cluster in others.argmax(axis=1).tolist()]
        chances = [None if np.isnan(p) else round(p, 4) for p in self.certainty.tolist()]
        rows = zip(self.items.ids, self.item_names, chances, runners_up, strict=True)
        columns = ("id", "cluster", "probability", "runner_up")
        write_table(path, columns, ([as_cell(cell) for cell in row] for row in rows))

    def write_suspects(self, path: Path) -> None:
        ids = self.items.ids
        rows = (
            (protected(ids[a]), protected(ids[b]), kind, round(chance, 4))
            for a, b, kind, chance in self.suspects
        )
        write_table(path, ("a", "b", "relation", "chance_wrong"), rows)

    def _against(self, a: int, b: int) -> Kind:
        return "cannot" if self.clusters[a] == self.clusters[b] else "must"
