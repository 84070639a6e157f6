"""The runs with wrong answers."""

import pandas as pd

from pairclust.papers.common.job import Job, run
from pairclust.papers.voiron2015.entrants import paper_entrants
from pairclust.papers.voiron2015.noise import noise_runs
from pairclust.papers.voiron2015.readings import LOCAL, Graph


def propagation_noise_scores(job: Job) -> None:
    names, given, scores = job.wildcards, job.params, []
    runs = range(int(names.first), int(names.last) + 1)
    for problem in pd.read_pickle(job.input.plan).noisy:
        entrants = paper_entrants(problem, [Graph(LOCAL, given.n_neighbors)], given.cosc_starts)
        named = dict(zip(problem.methods, entrants.values(), strict=True))
        scores.append(noise_runs(problem, runs, given.seed, named, sorted({0, *given.rates})))
    pd.concat(scores).to_csv(job.output[0], index=False)


run(globals())
