"""Random pairs, answered from the true classes, for the benchmarks of speed."""

import numpy as np

from benchmarks.comparison.pairs import answered, random_pairs
from pairclust.constraints.links import Constraints
from pairclust.core.types import IntArray


def random_links(truth: IntArray, count: int, rng: np.random.Generator) -> Constraints:
    pairs = answered(random_pairs(len(truth), count, rng), truth)
    return Constraints(len(truth), pairs.must, pairs.cannot)
