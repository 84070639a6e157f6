"""COSC for more than two clusters: split one cluster at a time."""

from typing import NamedTuple

import numpy as np

from pairclust.core.types import IntArray
from pairclust.methods.cosc.descent import CutGraph
from pairclust.methods.cosc.graphs import subgraph
from pairclust.methods.cosc.schedules import Part, Split, lenient_split


class Offer(NamedTuple):
    """A cluster, and the way that it would split."""

    vertices: IntArray
    split: Split
    added_cut: float
    separated: int
    """The cannot-links that the split would meet."""
    eligible: bool


def recursive_split(
    graph: CutGraph, k: int, rng: np.random.Generator, parts: dict[bytes, Part]
) -> tuple[float, IntArray]:
    """The sum of cut(c) / vol(c) and the labels. The graph has more than ``k`` vertices.

    ``parts`` keeps the clusters met, for other runs on the same graph.
    """
    size, n_cannot = len(graph.volumes), len(graph.cannot)

    def offer(vertices: IntArray) -> Offer:
        if (key := vertices.tobytes()) not in parts:
            parts[key] = Part(subgraph(graph, np.bincount(vertices, minlength=size) > 0))
        part, classes = parts[key].graph, max(2, k * len(vertices) // size)
        split = lenient_split(parts[key], len(part.cannot) * (classes - 2) // classes, rng)
        separated = len(part.cannot) - split.broken
        eligible = separated >= 2 * (classes - 1) * n_cannot // (k * (k - 1))
        added_cut = split.cut - part.outside.sum() / part.volumes.sum()
        return Offer(vertices, split, added_cut, separated, eligible)

    labels, offers = np.zeros(size, dtype=np.int64), [offer(np.arange(size))]
    cut, separated = 0.0, 0
    for count in range(2, k + 1):
        # What count - 1 whole classes, each set apart from all the rest, would separate.
        expected = (2 * k - count) * (count - 1) * n_cannot / (k * (k - 1))
        taken = offers.pop(_choice(offers, expected - separated, last=count == k))
        labels[taken.vertices[taken.split.side]] = count - 1
        cut, separated = cut + taken.added_cut, separated + taken.separated
        for side in (taken.split.side, ~taken.split.side):
            if count < k and side.sum() > 1:
                offers.append(offer(taken.vertices[side]))
    return cut, labels


def _choice(offers: list[Offer], wanted: float, *, last: bool) -> int:
    eligible = [index for index, offer in enumerate(offers) if offer.eligible]
    if last or not eligible:
        return min(range(len(offers)), key=lambda i: (-offers[i].separated, offers[i].added_cut))
    best = eligible[0]
    for index in eligible[1:]:
        offer, so_far = offers[index], offers[best]
        if offer.added_cut < so_far.added_cut and offer.separated >= min(so_far.separated, wanted):
            best = index
    return best
