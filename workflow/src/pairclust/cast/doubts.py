"""Which two people are likeliest to be one."""

from collections.abc import Iterable

import numpy as np
from scipy.spatial.distance import cdist

from pairclust.cast.people import Cast, Person


def most_doubtful(cast: Cast, skipped: Iterable[tuple[int, int]]) -> tuple[Person, Person] | None:
    """The most alike pair that no frame, link, name or skipped pair of tracks tells apart."""
    if not cast.people:
        return None
    vectors = [cast.vectors[person.tracks] for person in cast.people]
    means = [own.mean(axis=0) for own in vectors]
    spreads = np.array([own.var(axis=0).sum() for own in vectors])
    # The mean squared distance from a track of one person to a track of the other.
    gaps = cdist(means, means, "sqeuclidean") + spreads + spreads[:, None]
    for a, b in [*cast.frame_links, *cast.corrections.pairs("cannot"), *skipped]:
        first, second = cast.person_of[a].number - 1, cast.person_of[b].number - 1
        gaps[first, second] = gaps[second, first] = np.inf
    has_name = np.array([bool(person.name) for person in cast.people])
    gaps[np.outer(has_name, has_name)] = np.inf
    np.fill_diagonal(gaps, np.inf)
    first, second = sorted(divmod(int(gaps.argmin()), len(gaps)))
    return (cast.people[first], cast.people[second]) if gaps[first, second] < np.inf else None
