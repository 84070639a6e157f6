"""The data sets and what is run on each."""

import pandas as pd

from pairclust.methods.catalogue import find_method
from pairclust.papers.common.job import Job, run
from pairclust.papers.voiron2015.studies import make_plan


def propagation_plan(job: Job) -> None:
    given = job.params
    plan = make_plan(given.settings, given.genres, given.raw_dir, given.seed)
    pd.to_pickle(plan, job.output[0])
    # Numba compiles COSC here once, and not in each of the jobs that start together next.
    find_method("COSC").build(3, 0).fit(plan.disc.features)


run(globals())
