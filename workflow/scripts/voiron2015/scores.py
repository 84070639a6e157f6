"""The runs that are scored."""

import pandas as pd

from pairclust.papers.common.job import Job, run
from pairclust.papers.voiron2015.protocol import score_runs


def propagation_scores(job: Job) -> None:
    names, given = job.wildcards, job.params
    runs = range(int(names.first), int(names.last) + 1)
    scores = pd.concat(
        score_runs(problem, runs, given.seed, given.n_neighbors, given.cosc_starts)
        for problem in pd.read_pickle(job.input.plan).study(names.study)
    )
    scores.assign(study=names.study).to_csv(job.output[0], index=False)


run(globals())
