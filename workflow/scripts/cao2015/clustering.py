"""The sparse-code graphs that several jobs read, and the scores of each job's arms."""

import warnings

import numpy as np

from pairclust.constraints.links import Constraints
from pairclust.methods.catalogue import find_method
from pairclust.papers.cao2015.protocol import Repetitions
from pairclust.papers.cao2015.runs import build_graphs, run_arms, stored_features
from pairclust.papers.common.job import Job, load, run, store, stored


def face_compile(job: Job) -> None:
    """Fill Numba's cache, by fitting each method once to a few made items."""
    warnings.simplefilter("ignore")
    rows = np.random.default_rng(0).random((24, 30))
    links = Constraints(len(rows), [(0, 1), (2, 3)], [(0, 2)])
    for method in map(find_method, job.params.estimators):
        method.fit(method.build(3, 0), rows, links)


def face_graphs(job: Job) -> None:
    features = stored_features(job.input.raw, job.input.views)
    store(build_graphs(job.params.graphs, load(job.input.samples), features), job.output[0])


def face_clustering(job: Job) -> None:
    files, given = job.input, job.params
    plan = Repetitions(job.wildcards.dataset, given.seed, given.runs)
    data = stored(files.samples), stored_features(files.raw, files.views), stored(files.graphs)
    run_arms(given.arms, plan, *data).to_csv(job.output[0], index=False)


run(globals())
