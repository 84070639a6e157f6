"""The scores of one job's arms."""

import warnings

import numpy as np

from pairclust.constraints.links import Constraints
from pairclust.methods.catalogue import find_method
from pairclust.papers.cao2015.data.face_set import read_faces
from pairclust.papers.cao2015.runs import run_arms, stored_features
from pairclust.papers.common.job import Job, run


def face_compile(job: Job) -> None:
    """Fill Numba's cache, by fitting each method once to a few made items."""
    warnings.simplefilter("ignore")
    rows = np.random.default_rng(0).random((24, 30))
    links = Constraints(len(rows), [(0, 1), (2, 3)], [(0, 2)])
    for method in map(find_method, job.params.estimators):
        method.fit(method.build(3, 0), rows, links)


def face_clustering(job: Job) -> None:
    faces, features = read_faces(job.input.faces), stored_features(job.input.raw, job.input.views)
    run_arms(job.params.arms, job.params.plan, faces, features).to_csv(job.output[0], index=False)


run(globals())
