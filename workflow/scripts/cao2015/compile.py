"""Fill Numba's cache, by fitting each method once to a few made items."""

import warnings

import numpy as np

from pairclust.constraints.links import Constraints
from pairclust.methods.catalogue import find_method
from pairclust.papers.common.job import Job, run


def face_compile(job: Job) -> None:
    warnings.simplefilter("ignore")
    rows = np.random.default_rng(0).random((24, 30))
    links = Constraints(len(rows), [(0, 1), (2, 3)], [(0, 2)])
    for method in map(find_method, job.params.estimators):
        method.fit(method.build(3, 0), rows, links)


run(globals())
