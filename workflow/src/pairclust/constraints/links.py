"""Must-link and cannot-link pairs."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from functools import reduce
from numbers import Integral
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from pairclust.constraints.blocks import Blocks
from pairclust.constraints.closure import close
from pairclust.constraints.errors import InconsistentConstraints
from pairclust.constraints.frames import frame_pairs
from pairclust.constraints.pairs import checked_pairs, matrix_pairs, membership, no_pairs
from pairclust.constraints.votes import PairStore, Votes
from pairclust.core.types import BoolArray, FloatArray, IntArray, Kind

Pairs = Iterable[Sequence[int]] | IntArray | None
Confidence = ArrayLike | Sequence[float | None] | None
Linked = TypeVar("Linked", bound="Constraints")

MOST_LABELS = 5000


class Constraints:
    """Pairs of items that belong together (must-link) or apart (cannot-link).

    Items are row numbers from 0. The object holds what was given, is never changed, and infers
    nothing until :meth:`propagate` is called.

    A confidence is the chance that a pair is right, from 0.5 to 1: one number, or one a pair, with
    NaN or None for none. Pairs of confidence 1 are rules. All others may repeat and contradict each
    other; :meth:`propagate` and a fit with ``error_rate=0`` refuse that of pairs without one.

    ``links[rows]`` is :meth:`subset`, so scikit-learn's cross-validation splits the pairs with X.

    >>> links = Constraints(3, must_link=[(0, 1)], cannot_link=[(1, 2)])
    >>> links.relation(0, 2), links.propagate().relation(0, 2)
    (0, -1)
    """

    _known: PairStore
    _given: PairStore

    def __init__(
        self,
        n_items: int,
        must_link: Pairs = (),
        cannot_link: Pairs = (),
        must_confidence: Confidence = None,
        cannot_confidence: Confidence = None,
    ) -> None:
        if not isinstance(n_items, Integral) or n_items < 0:
            raise ValueError(f"n_items must be a whole number, 0 or more, not {n_items!r}")
        votes = Votes.of(n_items, must_link, cannot_link, must_confidence, cannot_confidence)
        nothing = PairStore(Blocks(np.arange(n_items), no_pairs(), no_pairs()), Votes.of(0))
        self._known = self._given = nothing.extended(votes)
        self._rule_counts: dict[int, int] = {}

    @classmethod
    def _of(cls, known: PairStore | Blocks, given: PairStore | None = None) -> Self:
        links = cls.__new__(cls)
        links._known = known if isinstance(known, PairStore) else PairStore(known, Votes.of(0))
        links._given, links._rule_counts = given or links._known, {}
        return links

    @classmethod
    def from_tracks(cls, tracks: ArrayLike, frames: ArrayLike | None = None) -> Self:
        """Must-links inside each track, and cannot-links between tracks that share a frame.

        Both arguments have one entry a face. Call this on all faces and then take a
        :meth:`subset`: a sample of faces seldom shows which tracks overlap.
        """
        labels = _numbered(tracks, "tracks")
        if frames is None or len(labels) == 0:
            return cls._of(Blocks(labels, no_pairs(), no_pairs()))
        moments = _numbered(frames, "frames")
        if len(moments) != len(labels):
            raise ValueError(f"there are {len(labels)} tracks entries but {len(moments)} frames")
        seen = membership(labels, labels.max() + 1).T @ membership(moments, moments.max() + 1)
        return cls._of(Blocks(labels, no_pairs(), matrix_pairs(seen @ seen.T)))

    @classmethod
    def from_labels(cls, labels: Any) -> Self:
        """Rules that join items with one label and part those with two. None and NaN are no label.

        >>> Constraints.from_labels(["cat", None, "cat", "dog"])
        <Constraints on 4 items: 1 must, 2 cannot>
        """
        names: dict[Any, int] = {None: -1}
        codes = [names.setdefault(name, len(names) - 1) for name in label_list(labels)]
        blocks, unlabelled = np.array(codes, dtype=np.int64), np.less(codes, 0)
        del names[None]
        if len(names) > MOST_LABELS:
            raise ValueError(f"there are {len(names):,} different labels; at most {MOST_LABELS:,}")
        blocks[unlabelled] = len(names) + np.arange(unlabelled.sum())
        return cls._of(Blocks(blocks, no_pairs(), np.column_stack(np.triu_indices(len(names), 1))))

    @classmethod
    def from_frame(cls, pairs: Any, ids: Any = None) -> Self:
        """The pairs of a data frame with the columns of a links file.

        ``ids`` names the items in the order of their rows, as a table's index does. Without it,
        the pairs hold row numbers, and the highest is taken for the last item. A pair with a name
        in the optional column ``who`` is that person's vote.
        """
        ends, same, confidence, who = frame_pairs(pairs, ids)
        n_items = int(ends.max(initial=-1)) + 1 if ids is None else len(ids)
        return with_rows(cls(n_items), ends, same, confidence, who)

    @property
    def n_items(self) -> int:
        return self._known.n_items

    @property
    def shape(self) -> tuple[int]:
        return (self.n_items,)

    def __len__(self) -> int:
        return self.n_items

    def __getitem__(self, rows: Any) -> Self:
        return self.subset(np.arange(self.n_items)[rows])

    @property
    def n_known(self) -> int:
        """The number of unordered pairs whose relation is known, the given ones included."""
        return self._known.n_pairs("must") + self._known.n_pairs("cannot")

    @property
    def must_link(self) -> IntArray:
        """Every known must-link as a row (a, b) with a < b. This lists whole tracks and groups."""
        return self._known.merged.pairs("must")

    @property
    def cannot_link(self) -> IntArray:
        """Every known cannot-link as a row (a, b) with a < b."""
        return self._known.merged.pairs("cannot")

    @property
    def rule_counts(self) -> dict[int, int]:
        """For a result of :meth:`propagate`: how many pairs rules 1, 2 and 3 each added."""
        return dict(self._rule_counts)

    def relation(self, a: int, b: int) -> int:
        """1 for must-link, -1 for cannot-link, 0 for unknown or given both ways."""
        pair = checked_pairs([(a, b)], self.n_items, "relation")
        must, cannot = (self._known.holds(pair, kind).item() for kind in ("must", "cannot"))
        return int(must or a == b) - cannot

    def subset(self, indices: ArrayLike) -> Self:
        """The pairs among these items (row numbers or a mask), renumbered in the order given."""
        chosen = np.asarray(indices)
        try:
            items = np.arange(self.n_items)[chosen if chosen.size else []]
        except IndexError as error:
            raise ValueError(f"indices must pick from {self.n_items} items: {error}") from None
        if items.ndim != 1 or len(np.unique(items)) != len(items):
            raise ValueError("indices must be a flat list that names each item at most once")
        return self._of(self._known.subset(items), self._given.subset(items))

    def only(self, kind: Kind) -> Self:
        """Just the ``"must"`` or just the ``"cannot"`` links."""
        if kind not in ("must", "cannot"):
            raise ValueError(f"kind must be 'must' or 'cannot', not {kind!r}")
        return self._of(self._known.only(kind), self._given.only(kind))

    def with_pairs(
        self,
        must_link: Pairs = (),
        cannot_link: Pairs = (),
        must_confidence: Confidence = None,
        cannot_confidence: Confidence = None,
    ) -> Self:
        """The given pairs and these, as new constraints that are not yet propagated."""
        new = Votes.of(self.n_items, must_link, cannot_link, must_confidence, cannot_confidence)
        return self._of(self._given.extended(new))

    def propagate(self, n_clusters: int | None = None) -> Self:
        """Everything that follows by Voiron's rules 1 and 2, and by rule 3 if k is given.

        Nothing is inferred from votes: pairs with a confidence below 1, or with a ``who``.
        Raises :class:`InconsistentConstraints` with the given pairs that contradict each other.
        """
        rules, doubtful = self._known.split(doubt_unrated=False)
        try:
            groups, counts = _closed(rules, n_clusters)
        except InconsistentConstraints:
            if self._known is self._given:
                raise
            try:  # Some known pairs were inferred; name given ones alone if they suffice.
                _closed(self._given.split(doubt_unrated=False)[0], n_clusters)
            except InconsistentConstraints as in_given_pairs:
                raise in_given_pairs from None
            raise
        closed = self._of(PairStore(groups, doubtful), self._given)
        closed._rule_counts = {r: n + self._rule_counts.get(r, 0) for r, n in counts.items()}
        return closed

    def violations(self, labels: ArrayLike) -> list[tuple[int, int]]:
        """The given pairs (a, b), a < b, that ``labels`` break; :meth:`relation` has the kind."""
        clusters = _numbered(labels, "labels")
        if len(clusters) != self.n_items:
            raise ValueError(f"there are {len(clusters)} labels for {self.n_items} items")
        return [(a, b) for a, b in self._given.broken_by(clusters).tolist()]

    def __repr__(self) -> str:
        must, cannot = self._known.n_pairs("must"), self._known.n_pairs("cannot")
        return f"<Constraints on {self.n_items} items: {must} must, {cannot} cannot>"


def known_blocks(links: Constraints) -> Blocks:
    """Every known pair, however sure, for the library's own algorithms."""
    return links._known.merged


def given_pairs(links: Constraints) -> PairStore:
    return links._given


def listed_votes(links: Constraints) -> Votes:
    """The pairs that were given one by one."""
    return links._given.votes


def from_blocks(blocks: Blocks) -> Constraints:
    """Constraints that count every pair of ``blocks`` as given."""
    return Constraints._of(blocks)


def with_rows(
    links: Linked, pairs: IntArray, same: BoolArray, confidence: FloatArray, who: Sequence[Hashable]
) -> Linked:
    """The given pairs and those of a table's columns. None in ``who`` is nobody."""
    names = [who[row] for row in np.argsort(~same, kind="stable").tolist()]
    kinds = pairs[same], pairs[~same], confidence[same], confidence[~same]
    return links._of(links._given.extended(Votes.of(links.n_items, *kinds, names)))


def combined(*parts: Constraints) -> Constraints:
    """All that was given in ``parts``, which are on the same items."""
    stores = [part._given for part in parts]
    blocks = reduce(Blocks.merged, (part.blocks for part in stores))
    votes = reduce(Votes.__add__, (part.votes for part in stores))
    return Constraints._of(PairStore(blocks, votes))


def rules_and_votes(
    links: Constraints, error_rate: float | str | None
) -> tuple[Constraints, Votes]:
    """What must hold, and the pairs that may be wrong.

    Unless ``error_rate`` is 0, pairs without a confidence are votes, and nothing is kept that was
    inferred from them.
    """
    given, doubtful = links._given.split(doubt_unrated=error_rate != 0)
    known = given if doubtful.unrated.any() else links._known.split(doubt_unrated=False)[0]
    return Constraints._of(given if links._known is links._given else known, given), doubtful


def taken_as_true(links: Constraints) -> Constraints:
    """The same pairs without their confidences and people."""
    votes = links._given.votes
    unrated = replace(votes, confidence=np.full(len(votes), np.nan), who=np.full(len(votes), -1))
    return Constraints._of(PairStore(links._given.blocks, unrated))


def label_list(labels: Any) -> list[Any]:
    """One label an item, with None for each kind of missing value."""
    values = _flat(np.asarray(labels, dtype=object), "labels")
    return np.where(_missing(values), np.array(None), values).tolist()


def _closed(rules: PairStore, n_clusters: int | None) -> tuple[Blocks, dict[int, int]]:
    rules.refuse_both_ways()
    spanning = rules.spanning()
    groups, counts = close(spanning, n_clusters)
    counts[1] += spanning.n_pairs("must") - rules.n_pairs("must")
    counts[2] += spanning.n_pairs("cannot") - rules.n_pairs("cannot")
    return groups, counts


def _flat(array: Any, name: str) -> Any:
    if array.ndim != 1:
        raise ValueError(f"{name} must have one entry an item, but has the shape {array.shape}")
    return array


def _missing(values: Any) -> BoolArray:
    if values.dtype != object:
        return values != values
    # pandas' NA is neither equal nor unequal to itself.
    return np.array([v is None or str(v == v) != "True" for v in values], dtype=bool)


def _numbered(values: ArrayLike, name: str) -> IntArray:
    array = _flat(np.asarray(values), name)
    for item in np.flatnonzero(_missing(array))[:1]:
        raise ValueError(f"{name} has no value for item {item}")
    return np.unique(array, return_inverse=True)[1]
