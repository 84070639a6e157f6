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
    scores = []
    for experiment in plan.for_readings(names.study) if others else plan.study(names.study):
        graphs = sorted({graph_of(r, experiment.n_classes) for r in others} - {default}) or [
            default
        ]
        clusterers = paper_clusterers(experiment, graphs, given.cosc_starts)
        scores.append(score_runs(experiment, runs, given.seed, clusterers))
    pd.concat(scores).assign(study=names.study).to_csv(job.output[0], index=False)


def propagation_further_scores(job: Job) -> None:
    names, given, plan = job.wildcards, job.params, pd.read_pickle(job.input.plan)
    runs = range(int(names.first), int(names.last) + 1)
    experiments = plan.for_default_method if names.part == "ours" else plan.study
    scores = pd.concat(
        score_runs(experiment, runs, given.seed, further_clusterer(experiment, **given.method))
        for experiment in experiments(names.study)
        if experiment.methods
    )
    scores.assign(study=names.study).to_csv(job.output[0], index=False)


def propagation_noise_scores(job: Job) -> None:
    names, given, scores = job.wildcards, job.params, []
    runs = range(int(names.first), int(names.last) + 1)
    for experiment in pd.read_pickle(job.input.plan).noisy:
        clusterers = paper_clusterers(
            experiment, [Graph(LOCAL, given.n_neighbors)], given.cosc_starts
        )
        named = dict(zip(experiment.methods, clusterers.values(), strict=True))
        scores.append(noise_runs(experiment, runs, given.seed, named, sorted({0, *given.rates})))
    pd.concat(scores).to_csv(job.output[0], index=False)


run(globals())
