"""Rules 1 and 2 on groups of must-linked items."""

from scipy.sparse.csgraph import connected_components

from pairclust.constraints.blocks import Blocks
from pairclust.constraints.errors import InconsistentConstraints
from pairclust.constraints.pairs import canonical_pairs, no_pairs, pair_matrix


def close(given: Blocks, n_clusters: int | None) -> tuple[Blocks, dict[int, int]]:
    """The must-link groups with the cannot-links between them, and the pairs added by rule."""
    if n_clusters is not None:
        raise NotImplementedError("rule 3")
    count, group_of = connected_components(pair_matrix(given.must, given.count))
    cannot = group_of[given.cannot]
    if (cannot[:, 0] == cannot[:, 1]).any():
        raise InconsistentConstraints("must-links join two items that cannot be linked")
    groups = Blocks(group_of[given.labels], no_pairs(), canonical_pairs(cannot, count))
    return groups, {
        1: groups.n_pairs("must") - given.n_pairs("must"),
        2: groups.n_pairs("cannot") - given.n_pairs("cannot"),
        3: 0,
    }
