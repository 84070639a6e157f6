"""Which pair or item to ask about next, by what the default method's model believes."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, product
from typing import Any, Literal, NamedTuple

import numpy as np
from sklearn.metrics.pairwise import euclidean_distances

from pairclust.constraints.blocks import Blocks
from pairclust.constraints.links import Constraints, known_blocks, listed_votes
from pairclust.constraints.pairs import membership, pair_keys
from pairclust.constraints.votes import Votes
from pairclust.core.scores import matched_accuracy
from pairclust.core.threads import serial_libraries
from pairclust.core.types import BoolArray, FloatArray, IntArray
from pairclust.questions.running_fit import RunningFit, settled

Pair = tuple[int, int]

_RECENT = 10
"""The number of replies over which the movement of items is measured."""
_SAMPLE = 1200
_CANDIDATES = 1000
_TRIES, _SURE_LEAD = 2, 3
"""The most groups that a new item meets, and the lead in votes that parts two groups for good."""
_LEAST_DOUBT = 0.3
"""Added to the model's doubt of each item, as it cannot doubt a class that it has not found."""
_NEARNESS = 5


class Reply(NamedTuple):
    kind: Literal["pair", "items"]
    rows: tuple[int, ...]
    value: Any
    """Whether a pair is the same, or the name of the items' group. None for a skip."""


class State(NamedTuple):
    replies: list[Reply]
    labels: list[Any]
    links: Constraints
    rules: Constraints
    """Those of ``links``, with all that follows from them."""
    votes: Votes


class Chooser:
    """Fits the model to a sample of the items, which holds all that were asked about.

    Public methods take and give row numbers. Private ones count within the sample.
    """

    def __init__(
        self, views: list[Any], k: int | None, error_rate: float | str | None, first: int | None
    ) -> None:
        self._views, self._settings, self._first = views, (k, error_rate), first
        self._shuffled = np.random.default_rng(0).permutation(views[0].shape[0])
        self._rows = self._shuffled[:0]
        self._state: Any = None
        self._partitions: dict[int, IntArray] = {}

    def update(self, state: State, wanted: Sequence[int] = ()) -> None:
        """Step the model to these replies, on a sample that also holds the rows ``wanted``."""
        needed = [*wanted, *(row for reply in state.replies for row in reply.rows)]
        if self._state is None:
            linked = known_blocks(state.rules).linked.copy()
            linked[state.votes.pairs] = True
            named = {name: row for row, name in enumerate(state.labels)}.values()
            given = self._shuffled[linked[self._shuffled]][:_SAMPLE]
            needed = [*self._shuffled[:_SAMPLE], *given, *named, self._first or 0, *needed]
        elif state is self._state and np.isin(needed, self._rows).all():
            return
        with serial_libraries():
            if len(rows := list(dict.fromkeys([*self._rows.tolist(), *needed]))) > len(self._rows):
                self._rows, self._places = np.array(rows), np.full(len(self._shuffled), -1)
                self._places[rows] = np.arange(len(rows))
                views = [view[rows] for view in self._views]
                self._model = RunningFit(views, state.links[rows], *self._settings)
            self._model.step(state.links[self._rows])
        self._state, self.clusters = state, self._model.clusters
        self._votes = state.votes.renumbered(self._places)
        skipped = [row for reply in state.replies if reply.value is None for row in reply.rows]
        self._skips = np.bincount(self._places[skipped], minlength=len(rows))
        now = sum(reply.value is not None for reply in state.replies)
        kept = {then: old for then, old in self._partitions.items() if 0 < now - then < 5 * _RECENT}
        self._partitions = kept | {now: self.clusters[:_SAMPLE]}

    def share_moved(self) -> float | None:
        now = max(self._partitions)
        earlier = [old for then, old in self._partitions.items() if then <= now - _RECENT]
        return 1 - matched_accuracy(earlier[-1], self._partitions[now]) if earlier else None

    def known(self) -> Blocks:
        """The groups and cannot-links that follow from the rules and the votes that are kept."""
        votes = replace(self._votes, pairs=self._rows[self._votes.pairs])
        return settled(known_blocks(self._state.rules), votes, self.clusters[self._places])[0]

    def members(self) -> list[list[int]]:
        """Each cluster's rows, largest cluster first, and those nearest to its centre first."""
        points, clusters = self._model.points, self.clusters
        centres = membership(clusters, clusters.max() + 1).T @ points
        gaps = points - centres[clusters] / np.bincount(clusters)[clusters, None]
        order, others = np.argsort((gaps**2).sum(axis=1)), np.flatnonzero(self._places < 0)
        rows, clusters = np.r_[self._rows[order], others], clusters[order]
        if len(others):
            clusters = np.r_[clusters, self._model.predict([view[others] for view in self._views])]
        return sorted((rows[clusters == c].tolist() for c in set(clusters)), key=len, reverse=True)

    def labelled_by_likeness(self, row: int) -> list[int]:
        self.update(self._state, [row])
        others = np.flatnonzero(self._labelled() & (self._rows != row))
        return self._rows[others[np.argsort(-self._likeness(self._places[row], others))]].tolist()

    def next_item(self) -> int | None:
        labelled = self._labelled()
        skipped = [reply.rows[0] for reply in self._state.replies if reply[::2] == ("items", None)]
        free = ~labelled & ~np.isin(self._rows, skipped)
        for item in self._most_telling(labelled, free):
            return int(self._rows[item])
        return self.next_item() if self._enlarge() else None

    def next_pair(self, who: Hashable) -> Pair | None:
        replies = [self._places[list(r.rows)] for r in self._state.replies if r.kind == "pair"]
        asked = set(map(frozenset, replies))
        given = set(map(frozenset, self._votes.pairs.tolist()))
        last = [a for a, _ in replies[-1:]]
        # An item that was skipped twice waits until nothing else is left.
        clear = (pair for pair in self._open_pairs(last) if self._skips[list(pair)].max() < 2)
        new = chain(clear, self._open_pairs(last))
        for a, b in chain(self._disputed(who), (p for p in new if frozenset(p) not in given)):
            if frozenset((a, b)) not in asked:
                return int(self._rows[a]), int(self._rows[b])
        return self.next_pair(who) if self._enlarge() else None

    def _disputed(self, who: Hashable) -> list[list[int]]:
        """Pairs whose votes are tied, and other people's pairs that the model overrules."""
        votes = self._votes
        _, pair = np.unique(pair_keys(votes.pairs, len(self._rows)), return_inverse=True)
        support = np.bincount(pair, np.where(votes.broken_by(self.clusters), -1, 1))[pair]
        code = {name: code for code, name in enumerate([None, *votes.people], -1)}.get(who, -2)
        own = np.isin(pair, pair[votes.who == code])
        return votes.pairs[(support == 0) & ~(own & (code >= 0)) | (support < 0) & ~own].tolist()

    def _open_pairs(self, last: list[int]) -> Iterator[Pair]:
        """Pairs of unknown relation, best first: an item, with a member of its likeliest group."""
        rules, votes = known_blocks(self._state.rules).subset(self._rows), self._votes
        known, leads = settled(rules, votes, self.clusters)
        groups = known.labels
        listed = listed_votes(self._state.links).renumbered(self._places)
        degrees = np.bincount(listed.pairs.ravel(), minlength=len(groups))
        placed = np.isin(groups, [*known.cannot.flat, *groups[(degrees > 0) | self._labelled()]])
        if not placed.any():
            placed = groups == groups[self._most_telling(placed, ~placed)[0]]

        def best_known(item: int) -> list[int]:
            members = np.flatnonzero(groups == groups[item])
            return members[np.lexsort((-degrees[members], self._skips[members]))].tolist()

        def pairs_of(item: int, among: BoolArray, check: bool = False) -> Iterator[Pair]:
            """The likeliest group first. With ``check``, even if few votes part it from this."""
            others = np.flatnonzero(groups != groups[item])
            likeness = self._likeness(item, others)
            others = others[np.lexsort((-likeness, ~placed[others], self._skips[others] // 2))]
            own = (known.cannot == groups[item]).any(axis=1)
            against = np.bincount(known.cannot[own].ravel(), leads[own].repeat(2), known.count)
            for rank, other in enumerate(_firsts(others[(placed | among)[others]], groups)):
                lead, size = against[groups[other]], known.sizes[groups[[item, other]]].min()
                is_weak = check and rank == 0 and lead < min(np.log2(size + 1), _SURE_LEAD)
                if is_weak if lead else among[other]:
                    yield from product([item, *best_known(item)], best_known(other))

        doubted = votes.pairs[votes.broken_by(self.clusters)]
        doubted = doubted[~known.holds(doubted, "must") & ~known.holds(doubted, "cannot")]
        for pair in doubted[~self._skips[doubted].any(axis=1)]:
            a, b = pair[np.argsort(degrees[pair], kind="stable")]
            beside = self.clusters == self.clusters[a]
            yield from pairs_of(a, placed & beside | (groups == groups[b]))
        for item in (item for item in last if not self._skips[item]):
            size, beside = known.sizes[groups[item]], self.clusters == self.clusters[item]
            alone = size == 1 and degrees[item] < _TRIES
            # A wrong "different" starts a twin of a group, so each is checked as it doubles.
            yield from pairs_of(item, placed & (alone | beside), check=size in (2, 4, 8))
        everyone = np.ones_like(placed)
        for item in _firsts(self._most_telling(placed, everyone), groups):
            yield from pairs_of(item, everyone, check=True)

    def _most_telling(self, covered: BoolArray, allowed: BoolArray) -> IntArray:
        """The allowed items, by how much nearer each would bring the others to a covered item.

        This is a greedy step of k-medoids, with each item weighted by the model's doubt of it.
        """
        points, doubt = self._model.points, 1 - self._model.chances.max(axis=1)
        fresh, gains = np.flatnonzero(allowed & ~covered)[:_CANDIDATES], np.zeros(len(points))
        if len(fresh):
            gaps = euclidean_distances(points, np.r_[points[fresh], points[covered]], squared=True)
            reach = gaps[:, len(fresh) :].min(axis=1, initial=gaps.max(), keepdims=True)
            gains[fresh] = (doubt + _LEAST_DOUBT) @ np.maximum(reach - gaps[:, : len(fresh)], 0)
        if self._first is not None and not self._state.replies:
            gains[self._places[self._first]] = np.inf
        order = np.lexsort((-doubt, -gains, covered, self._skips))
        return order[allowed[order]]

    def _likeness(self, item: int, others: IntArray) -> FloatArray:
        """The log of the chance to share a cluster, less a term for the distance."""
        points = self._model.points
        gaps = ((points[others] - points[item]) ** 2).sum(axis=1)
        together = self._model.chances[others] @ self._model.chances[item]
        return np.log(together + 0.01) - _NEARNESS * np.log(gaps + 1e-30)

    def _labelled(self) -> BoolArray:
        return np.array([self._state.labels[row] is not None for row in self._rows.tolist()])

    def _enlarge(self) -> bool:
        """Add to a sample that has nothing left to ask; False if it holds every item."""
        more = self._shuffled[self._places[self._shuffled] < 0][:_SAMPLE].tolist()
        self.update(self._state, more)
        return bool(more)


def _firsts(items: IntArray, groups: IntArray) -> list[int]:
    """The first of these items from each group, in their order."""
    return items[np.sort(np.unique(groups[items], return_index=True)[1])].tolist()
