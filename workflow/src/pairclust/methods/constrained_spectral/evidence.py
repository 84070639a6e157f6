"""The pairs as the model reads them: groups that rules join, labels, and votes."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse.csgraph import connected_components

from pairclust.constraints.blocks import Blocks
from pairclust.constraints.links import Constraints, given_pairs, known_blocks, rules_and_votes
from pairclust.constraints.pairs import canonical_pairs, no_pairs, pair_matrix
from pairclust.constraints.votes import Votes
from pairclust.core.types import BoolArray, FloatArray, IntArray

USUAL_K = 5
"""Stands in for the number of clusters before that is known."""


@dataclass(frozen=True)
class Evidence:
    groups: Blocks
    """What the rules join, with the cannot-links between those groups."""
    tracks: IntArray
    """A number that the items of a track share."""
    listed: Votes
    """The pairs that were given one by one. Those of confidence 1 are among the rules."""
    error_rate: float | str | None
    anchors: IntArray
    """Groups that all exclude each other, as labels do. The i-th is fixed in cluster i."""

    @classmethod
    def of(cls, links: Constraints, error_rate: float | str | None) -> Self:
        rules, votes = rules_and_votes(links, error_rate)
        given = given_pairs(rules)
        blocks = given.blocks.as_joined()
        count = len(np.unique(blocks.labels[blocks.linked]))
        # Blocks that all exclude each other are labelled classes, whose items count singly.
        labelled = len(blocks.cannot) == count * (count - 1) // 2
        tracks = np.arange(links.n_items) if labelled else blocks.labels
        listed = votes + replace(given.votes, confidence=np.ones(len(given.votes)))
        return cls(
            known_blocks(rules.propagate()), tracks, listed, error_rate, tracks[:0]
        ).anchored()

    def subset(self, items: IntArray) -> Self:
        """On these items, with groups and pairs in an order that follows only theirs."""
        places = np.full(len(self.tracks), -1)
        places[items] = np.arange(len(items))
        kept = self.groups.subset(items)
        rank = np.argsort(np.argsort(kept.firsts))
        cannot = canonical_pairs(rank[kept.cannot], kept.count)
        listed = self.listed.renumbered(places)
        listed = listed[np.lexsort((listed.confidence, listed.same, *listed.pairs.T))]
        groups = Blocks(rank[kept.labels], no_pairs(), cannot)
        numbers = np.full(self.groups.count, -1)
        numbers[self.groups.labels[items]] = groups.labels
        anchors = numbers[self.anchors]
        return type(self)(
            groups, self.tracks[items], listed, self.error_rate, anchors[anchors >= 0]
        )

    @cached_property
    def votes(self) -> Votes:
        return self.listed[self.listed.confidence != 1]

    @cached_property
    def linked(self) -> BoolArray:
        linked = self.groups.linked.copy()
        linked[self.listed.pairs] = True
        return linked

    @cached_property
    def weights(self) -> FloatArray:
        """How much each item counts. A track is one observation, however long it is."""
        return 1 / np.bincount(self.tracks)[self.tracks]

    def anchored(self) -> Self:
        """With a greedy clique of the cannot-links as its anchors."""
        graph = pair_matrix(self.groups.cannot, self.groups.count)
        free = np.lexsort((-self.groups.sizes, -np.diff(graph.indptr)))[: graph.nnz]
        chosen = []
        while len(free):
            chosen.append(free[0])
            others = graph.indices[slice(*graph.indptr[free[0] : free[0] + 2])]
            free = free[np.isin(free, others, kind="table")]
        return replace(self, anchors=np.array(chosen, dtype=np.int64))

    def labels(self, k: int | None = None) -> IntArray:
        """The cluster in which each item is fixed, of the first ``k``; or -1."""
        clusters = np.full(self.groups.count, -1)
        clusters[self.anchors[:k]] = np.arange(len(self.anchors[:k]))
        return clusters[self.groups.labels]

    def bundles(self, k: int | None, listed: bool = True) -> IntArray:
        """A number that must-linked items share, as they must not vouch for each other.

        Half a cluster or more is no bundle, since little of the cluster would be left. Without
        ``listed``, only tracks count.
        """
        n_items, k = len(self.tracks), k or max(len(self.anchors), USUAL_K)
        _, firsts, tracks = np.unique(self.tracks, return_index=True, return_inverse=True)
        must = self.listed.pairs[self.listed.same & listed]
        pairs = np.r_[np.c_[np.arange(n_items), firsts[tracks]], must]
        parts = connected_components(pair_matrix(pairs, n_items))[1]
        _, firsts, sizes = np.unique(parts, return_index=True, return_counts=True)
        return np.where(sizes[parts] < n_items / (2 * k), firsts[parts], np.arange(n_items))
