"""The data sets, and the runs of the paper's methods and of others on them."""

import pandas as pd

from pairclust.methods.catalogue import find_method
from pairclust.papers.common.job import Job, run
from pairclust.papers.voiron2015.clusterers import further_clusterer, paper_clusterers
from pairclust.papers.voiron2015.noise import noise_runs
from pairclust.papers.voiron2015.protocol import score_runs
from pairclust.papers.voiron2015.readings import LOCAL, Graph, graph_of, readings
from pairclust.papers.voiron2015.studies import make_plan


def propagation_plan(job: Job) -> None:
    given = job.params
    plan = make_plan(given.settings, given.genres, given.raw_dir, given.seed)
    pd.to_pickle(plan, job.output[0])
    # Numba compiles COSC here once, and not in each of the jobs that start together next.
    find_method("COSC").build(3, 0).fit(plan.disc.features)


def propagation_scores(job: Job) -> None:
    names, given, plan = job.wildcards, job.params, pd.read_pickle(job.input.plan)
    runs, default = range(int(names.first), int(names.last) + 1), Graph(LOCAL, given.n_neighbors)
    others = readings(given.n_neighbors) if names.part == "readings" else []
    select = {"readings": plan.for_readings, "ours": plan.for_default_method}
    scores = []
    for one in select.get(names.part, plan.study)(names.study):
        if given.method:
            clusterers = further_clusterer(one, **given.method) if one.methods else {}
        else:
            graphs = sorted({graph_of(r, one.n_classes) for r in others} - {default}) or [default]
            clusterers = paper_clusterers(one, graphs, given.cosc_starts)
        if names.study == "noise":
            named = dict(zip(one.methods, clusterers.values(), strict=True))
            scores.append(noise_runs(one, runs, given.seed, named, sorted({0, *given.rates})))
        elif clusterers or not given.method:
            scores.append(score_runs(one, runs, given.seed, clusterers))
    pd.concat(scores).assign(study=names.study).to_csv(job.output[0], index=False)


run(globals())
