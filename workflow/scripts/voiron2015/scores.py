"""The runs of the paper's methods."""

import pandas as pd

from pairclust.papers.common.job import Job, run
from pairclust.papers.voiron2015.entrants import paper_entrants
from pairclust.papers.voiron2015.protocol import score_runs
from pairclust.papers.voiron2015.readings import LOCAL, Graph, graph_of, readings


def propagation_scores(job: Job) -> None:
    names, given, plan = job.wildcards, job.params, pd.read_pickle(job.input.plan)
    runs, default = range(int(names.first), int(names.last) + 1), Graph(LOCAL, given.n_neighbors)
    others = readings(given.n_neighbors) if names.part == "readings" else []
    scores = []
    for problem in plan.for_readings(names.study) if others else plan.study(names.study):
        graphs = sorted({graph_of(r, problem.n_classes) for r in others} - {default}) or [default]
        entrants = paper_entrants(problem, graphs, given.cosc_starts)
        scores.append(score_runs(problem, runs, given.seed, entrants))
    pd.concat(scores).assign(study=names.study).to_csv(job.output[0], index=False)


run(globals())
