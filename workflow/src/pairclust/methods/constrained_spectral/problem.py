"""Items with their pairs, and the search on them whatever their number."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from pairclust.core.threads import progress
from pairclust.core.types import FloatArray, IntArray
from pairclust.methods.constrained_spectral.beliefs import Beliefs
from pairclust.methods.constrained_spectral.classifier import Classifier
from pairclust.methods.constrained_spectral.evidence import Evidence, blind_chance
from pairclust.methods.constrained_spectral.items import rows_of, sample
from pairclust.methods.constrained_spectral.panel import MOST_SPECTRAL_CLUSTERS, Panel
from pairclust.methods.constrained_spectral.refinement import Refinement
from pairclust.methods.constrained_spectral.search import LAST_STEPS, search
from pairclust.methods.constrained_spectral.spaces import Space
from pairclust.methods.constrained_spectral.steps import Steps

SEARCHED_ITEMS = 4000
REFINED_ITEMS = 32_000
_ITEMS_A_CLUSTER = 15
_NEIGHBOURS = 12
_FINAL_ROUNDS, _FINAL_SWEEPS = 4, 5


class Solution(NamedTuple):
    refinement: Refinement
    classifier: Classifier
    scores: FloatArray
    """Each item's log chances by its features alone."""
    beliefs: Beliefs
    believed: FloatArray
    """Each group's, by features and pairs."""


@dataclass(frozen=True)
class Problem:
    views: list[Any]
    evidence: Evidence
    spaces: list[Space]
    n_neighbors: int | None
    steps: Steps
    seed: int
    _panels: dict[Any, Panel] = field(default_factory=dict, init=False)
    _searches: dict[int, Refinement] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return self.views[0].shape[0]

    @cached_property
    def searched(self) -> Self:
        """The part on which numbers of clusters are tried."""
        return self.part(sample(self.evidence, SEARCHED_ITEMS))

    def panel(self, k: int) -> Panel:
        count = self.n_neighbors or int(np.clip(0.8 * len(self) / k, 2, _NEIGHBOURS))
        bundles = self.evidence.bundles(k)
        curved = self.steps.own_shapes and k <= MOST_SPECTRAL_CLUSTERS
        if (key := (count, bundles.max(), curved)) not in self._panels:
            self._panels[key] = Panel(self.spaces, self.views, bundles, count, self.steps, curved)
        return self._panels[key]

    def search(self, k: int) -> Refinement:
        if k not in self._searches:
            rng = np.random.default_rng(self.seed)
            self._searches[k] = search(self.panel(k), self.evidence, k, rng)
        return self._searches[k]

    def solve(self, k: int, refine: bool = True) -> Solution:
        """Search on a sample, refine on a larger one, and score the rest by the voters."""
        size = _ITEMS_A_CLUSTER * k
        first = self.searched if size <= SEARCHED_ITEMS else self.part(sample(self.evidence, size))
        found = first.search(k)
        items = sample(self.evidence, max(REFINED_ITEMS if refine else SEARCHED_ITEMS, size))
        if len(items) > len(first):
            found = self.part(items)._continued(found)
        classifier = Classifier(found.panel, found.labels, k, found.weights)
        scores, beliefs = classifier.held_out(found), found.beliefs
        if len(items) < len(self):
            held_out, scores, beliefs = scores, classifier(self.views), Beliefs(self.evidence, k)
            scores[items] = held_out
        blind = blind_chance(found.labels)
        for _ in range(_FINAL_ROUNDS if self.evidence.estimates_rate else 0):
            beliefs(scores, _FINAL_SWEEPS)
            beliefs.learn_error_rate(blind)
        return Solution(found, classifier, scores, beliefs, beliefs(scores, 4 * _FINAL_SWEEPS))

    def part(self, items: IntArray) -> Self:
        if len(items) == len(self):
            return self
        return replace(self, views=rows_of(self.views, items), evidence=self.evidence.subset(items))

    def _continued(self, found: Refinement) -> Refinement:
        """A sample's partition on these items, in the best space of each view that matters."""
        small, k = found.panel, found.k
        labels = Classifier(small, found.labels, k, found.weights)(self.views).argmax(axis=1)
        trust = np.bincount(small.voter_spaces, found.weights)
        shares = np.bincount(small.views, trust)
        useful = np.flatnonzero(shares >= shares.max() / 3)
        spaces = [small.spaces[np.argmax(trust * (small.views == view))] for view in useful]
        panel = replace(self, spaces=spaces).panel(k)
        whole = Refinement(labels, k, panel, self.evidence, steered=False)
        for _ in progress(range(LAST_STEPS), "refining more items"):
            whole.improve(1)
        return whole
