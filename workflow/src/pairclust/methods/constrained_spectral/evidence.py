"""The links as the search uses them: as rules to keep, and as a test of any prediction."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pairclust.constraints.blocks import Blocks
from pairclust.constraints.links import Constraints, known_blocks
from pairclust.core.types import FloatArray, IntArray

_MOST_PAIRS = 4000
_DOUBTS = np.array([0.02, 0.1, 0.3, 0.6, 0.85, 1.0])[:, None]


@dataclass(frozen=True)
class Evidence:
    groups: Blocks
    """The must-link groups, with the cannot-links between them."""
    must: IntArray
    cannot: IntArray
    """Pairs of items that stand for the given links."""

    @classmethod
    def of(cls, links: Constraints, rng: np.random.Generator) -> Self:
        """A track, or a link between tracks, is one fact however many pairs it implies."""
        blocks = known_blocks(links)
        order = np.argsort(blocks.labels, kind="stable")
        ends = np.cumsum(blocks.sizes)
        spans = np.column_stack([blocks.firsts, order[ends - 1]])
        inside = spans[(blocks.sizes > 1) & blocks.joined]
        must, cannot = np.r_[blocks.firsts[blocks.must], inside], blocks.firsts[blocks.cannot]
        must, cannot = (rng.permutation(pairs)[:_MOST_PAIRS] for pairs in (must, cannot))
        return cls(known_blocks(links.propagate()), must, cannot)

    def subset(self, items: IntArray) -> Self:
        places = np.full(len(self.groups.labels), -1)
        places[items] = np.arange(len(items))
        must, cannot = (p[(p >= 0).all(axis=1)] for p in (places[self.must], places[self.cannot]))
        return type(self)(self.groups.subset(items), must, cannot)

    def bundles(self, k: int) -> IntArray:
        """Numbers that the items of a small group share. Such items must not vouch for each other.

        A group of half a cluster or more is not bundled: without it, little of its cluster is left.
        """
        labels = self.groups.labels
        small = self.groups.sizes[labels] < len(labels) / (2 * k)
        numbers = np.where(small, labels, self.groups.count + np.arange(len(labels)))
        return np.unique(numbers, return_inverse=True)[1]

    def support(self, chances: FloatArray) -> float:
        """The log-likelihood ratio of the pairs, under these class chances against blind guessing.

        It does not depend on how many pairs of each kind were chosen. The chances are mixed with
        blind guessing in the proportion that fits best, so that one wrong item cannot sink them.
        """
        shares = np.maximum(chances.mean(axis=0), 1e-9)
        together = (chances[self.must].prod(axis=1) / shares).sum(axis=1)
        apart = 1 - chances[self.cannot].prod(axis=1).sum(axis=1)
        ratios = np.r_[together, apart / max(1 - shares @ shares, 1e-9)]
        return float(np.log((1 - _DOUBTS) * ratios + _DOUBTS).sum(axis=1).max())
