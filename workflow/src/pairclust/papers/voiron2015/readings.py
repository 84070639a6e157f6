"""What Voiron leaves open. The Snakefile imports this."""

from typing import NamedTuple

from pairclust.papers.common.readings import Choice, Reading, design

LOCAL, MEAN, WIDE = "each item's own", "mean to last neighbour", "spread of the data"
SAME_WAY, SAME_SHARE, SAME_COUNT = "53% of the way", "0.37% of all pairs", "50,000 on any data"
PAPER_NEIGHBOURS = 5
"""Given for the two-class sets only."""

WIDTH = Choice("kernel width", (LOCAL, MEAN, WIDE), literal=MEAN)
NEIGHBOURS = Choice("neighbours", ("5", "10"))
BUDGET = Choice("budget", (SAME_WAY, SAME_SHARE), literal=SAME_SHARE, departures=(SAME_COUNT,))
_EVERYWHERE = " on every set"


class Graph(NamedTuple):
    width: str
    n_neighbors: int


def readings(n_neighbors: int) -> list[Reading]:
    """Every combination of the choices. ``n_neighbors`` is the configured number."""
    configured = f"{n_neighbors}{'' if n_neighbors == PAPER_NEIGHBOURS else _EVERYWHERE}"
    return design([WIDTH, NEIGHBOURS, BUDGET], 12, {NEIGHBOURS.name: configured})


def graph_of(reading: Reading, n_classes: int) -> Graph:
    label = reading.values[NEIGHBOURS.name]
    given = n_classes == 2 and label in NEIGHBOURS.values
    n_neighbors = PAPER_NEIGHBOURS if given else int(label.removesuffix(_EVERYWHERE))
    return Graph(reading.values[WIDTH.name], n_neighbors)
