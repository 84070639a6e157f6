"""The pairs as the search uses them: as rules, as votes, and as a test of any prediction."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import xlogy

from pairclust.constraints.blocks import Blocks
from pairclust.constraints.links import Constraints, given_facts, known_blocks, rules_and_votes
from pairclust.constraints.pairs import canonical_pairs, no_pairs, pair_matrix
from pairclust.constraints.votes import Votes
from pairclust.core.types import BoolArray, FloatArray, IntArray

_MOST_TESTS = 4000
_CHOICE_COST = 10.0
"""Nats against the idea that must-links were looked for, and not met by chance."""
_GUESSED_SHARES = np.array([0.002, 0.02, 0.1, 0.3, 0.6, 0.85, 1.0])[:, None]
_TRIED_RATES = (0.0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5)


@dataclass(frozen=True)
class Evidence:
    groups: Blocks
    """What the rules join, with the cannot-links between those groups."""
    votes: Votes
    """The pairs that may be wrong."""
    error_rate: float | str
    tracks: IntArray
    """A number that the items of a track share. A track is one fact, however long it is."""
    listed: Blocks
    """The rules that were given pair by pair."""

    @classmethod
    def of(cls, links: Constraints, error_rate: float | str) -> Self:
        rules, votes = rules_and_votes(links, error_rate)
        groups, given = known_blocks(rules.propagate()), given_facts(rules)
        blocks = given.blocks.as_joined()
        # Blocks that all exclude each other are labelled classes, whose items count singly.
        tracks = np.arange(links.n_items) if _exclusive(blocks, blocks.linked) else blocks.labels
        return cls(groups, votes, error_rate, tracks, given.listed)

    def subset(self, items: IntArray) -> Self:
        """On these items. All numbers follow their order, and nothing the earlier one."""
        places = np.full(len(self.tracks), -1)
        places[items] = np.arange(len(items))
        kept = self.groups.subset(items)
        rank = np.argsort(np.argsort(kept.firsts))
        groups = Blocks(
            rank[kept.labels], no_pairs(), canonical_pairs(rank[kept.cannot], kept.count)
        )
        votes = self.votes.renumbered(places)
        votes = votes[np.lexsort((votes.confidence, votes.same, *votes.pairs.T))]
        both = (places[pairs] for pairs in (self.listed.must, self.listed.cannot))
        must, cannot = (canonical_pairs(p[(p >= 0).all(axis=1)], len(items)) for p in both)
        listed = Blocks(np.arange(len(items)), must, cannot)
        return replace(self, groups=groups, votes=votes, tracks=self.tracks[items], listed=listed)

    def softened(self) -> Self:
        """With the cannot-links as votes."""
        votes = self.votes + Votes.of(len(self.tracks), (), self.groups.firsts[self.groups.cannot])
        groups, listed = self.groups.only("must"), self.listed.only("must")
        return replace(self, groups=groups, votes=votes, listed=listed, error_rate="auto")

    @cached_property
    def linked(self) -> BoolArray:
        linked = self.groups.linked.copy()
        linked[self.votes.pairs] = True
        return linked

    def labelled(self, k: int) -> IntArray:
        """The items of k groups that all exclude each other, if the pairs say nothing else."""
        return np.flatnonzero(self.linked & (_exclusive(self.groups, self.linked) == k))

    def company(self, marks: IntArray) -> IntArray:
        """For each item, a sum of the marks of the items that it is paired with."""
        groups = self.groups
        inside = np.zeros(groups.count, dtype=np.int64)
        np.add.at(inside, groups.labels, marks)
        sums = inside.copy()
        np.add.at(sums, groups.cannot, 3 * inside[groups.cannot[:, ::-1]])
        sums = sums[groups.labels]
        pairs = self.votes.pairs
        np.add.at(sums, pairs, marks[pairs[:, ::-1]] * (5 + 2 * self.votes.same[:, None]))
        for pairs, weight in ((self.listed.cannot, 11), (self.listed.must, 13)):
            np.add.at(sums, pairs, weight * marks[pairs[:, ::-1]])
        return sums

    @cached_property
    def tests(self) -> Votes:
        """The listed rules, or a chain through each group with two items of a track; the votes."""
        groups = self.groups
        firsts = np.sort(np.unique(self.tracks, return_index=True)[1])
        others = np.setdiff1d(np.arange(len(self.tracks)), firsts)
        seconds = others[np.unique(self.tracks[others], return_index=True)[1]]
        items = np.r_[firsts, np.sort(seconds)]
        items = items[np.argsort(groups.labels[items], kind="stable")]
        chain = np.column_stack([items[:-1], items[1:]])
        must = chain[np.equal(*groups.labels[chain.T])]
        # Without those that close a cycle, the share of must-links would speak for more clusters.
        must = max(must, self.listed.must, key=len)
        # Tracks and labels list no pair, so their groups' first items stand in.
        listed = pair_matrix(groups.labels[self.listed.cannot], groups.count).tocoo()
        keys = groups.cannot @ [groups.count, 1]
        unlisted = ~np.isin(keys, listed.row.astype(np.int64) * groups.count + listed.col)
        cannot = np.r_[self.listed.cannot, groups.firsts[groups.cannot[unlisted]]]
        tests = Votes.of(len(self.tracks), must, cannot, 1.0, 1.0)
        return tests[np.random.default_rng(0).permutation(len(tests))[:_MOST_TESTS]] + self.votes

    def bundles(self, k: int) -> IntArray:
        """Numbers that the items of a small group share. Such items must not vouch for each other.

        A group of half a cluster or more is not bundled: without it, little of its cluster is left.
        """
        labels = self.groups.labels
        small = self.groups.sizes[labels] < len(labels) / (2 * k)
        numbers = np.where(small, labels, self.groups.count + np.arange(len(labels)))
        return np.unique(numbers, return_inverse=True)[1]

    def support(
        self,
        chances: FloatArray,
        labels: IntArray,
        together: FloatArray | None = None,
        far: BoolArray | None = None,
    ) -> float:
        """The log-likelihood of the answers, given each item's chance of each cluster.

        Guesses are mixed with blind ones, from the sizes in ``labels``, in the proportion that fits
        best, so that a few wrong items cannot sink them. ``together`` may hold better guesses for
        the votes. ``far`` marks the tests whose items are no neighbours, to compare counts.
        """
        tests = self.tests
        if not len(tests):
            return 0.0
        guesses = np.einsum("ij,ij->i", *chances[tests.pairs.T])
        if together is not None:
            guesses[len(tests) - len(together) :] = together
        blind = blind_chance(labels)
        mixed = (1 - _GUESSED_SHARES) * guesses + _GUESSED_SHARES * blind
        right = np.clip(np.where(tests.same, mixed, 1 - mixed), 1e-9, 1)
        # Between counts, clusters that no pair reaches must gain nothing from being split.
        usual = blind if far is None else max(blind, blind_chance(labels[tests.pairs].ravel()))
        fits = []
        for rate in _TRIED_RATES if self.estimates_rate else [self.error_rate]:
            wrong = np.where(tests.unrated, 0 if rate == "auto" else rate, 1 - tests.confidence)
            expected = float((wrong + usual * (1 - 2 * wrong)).mean())
            if far is None:
                refund = _surplus(tests.same, expected)
            else:  # Else neighbours would speak for ever smaller clusters, and the share for none.
                refund = max(_surplus(tests.same[far], expected) - _CHOICE_COST, 0)
            fits.append(np.log(wrong + right * (1 - 2 * wrong)).sum(axis=1).max() + refund)
        # An item's answers fail together. Counted singly, their noise would choose the count.
        each_once = len(np.unique(tests.pairs)) / tests.pairs.size
        return float(max(fits)) * (1 if far is None else each_once)

    @property
    def estimates_rate(self) -> bool:
        return self.error_rate == "auto" and bool(self.votes.unrated.any())


def _exclusive(blocks: Blocks, items: BoolArray) -> int:
    """How many blocks these items lie in, if those all exclude each other; else 0."""
    count = len(np.unique(blocks.labels[items]))
    return count if len(blocks.cannot) == count * (count - 1) // 2 else 0


def blind_chance(labels: IntArray) -> float:
    """The chance that two random items share a cluster."""
    return float(((np.bincount(labels) / len(labels)) ** 2).sum())


def _surplus(same: BoolArray, expected: float) -> float:
    """What more must-links than chance gives cost a blind guess.

    People look for must-links, so that cost is refunded, or one huge cluster would always win. A
    surplus of cannot-links is not: that would reward merging the classes that no pair touches.
    """
    share = same.sum() / max(len(same), 1)
    if share <= expected:
        return 0.0
    divergence = xlogy(share, share / expected) + xlogy(1 - share, (1 - share) / (1 - expected))
    return float(len(same) * divergence)
