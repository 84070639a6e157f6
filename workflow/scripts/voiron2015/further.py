"""The runs of methods that are not in the paper."""

import pandas as pd

from pairclust.papers.common.job import Job, run
from pairclust.papers.voiron2015.entrants import further_entrant
from pairclust.papers.voiron2015.protocol import score_runs


def propagation_further_scores(job: Job) -> None:
    names, given, plan = job.wildcards, job.params, pd.read_pickle(job.input.plan)
    runs = range(int(names.first), int(names.last) + 1)
    problems = plan.for_default_method if names.part == "ours" else plan.study
    scores = pd.concat(
        score_runs(problem, runs, given.seed, further_entrant(problem, **given.method))
        for problem in problems(names.study)
        if problem.methods
    )
    scores.assign(study=names.study).to_csv(job.output[0], index=False)


run(globals())
