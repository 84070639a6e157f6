"""The jobs that cluster faces."""

import warnings
from functools import cache

import numpy as np

from pairclust.constraints.links import Constraints
from pairclust.methods.catalogue import find_method
from pairclust.papers.cao2015.arms import Repetitions
from pairclust.papers.cao2015.embeddings import trace_embeddings
from pairclust.papers.cao2015.features import Describer
from pairclust.papers.cao2015.protocol import draw_samples
from pairclust.papers.cao2015.readings import reading_arms, reading_runs
from pairclust.papers.cao2015.runs import run_arms, stored_features
from pairclust.papers.common.job import Job, load, run, store


def face_compile(job: Job) -> None:
    """Fill Numba's cache, by fitting each method once to a few made items."""
    warnings.simplefilter("ignore")
    rows = np.random.default_rng(0).random((24, 30))
    links = Constraints(len(rows), [(0, 1), (2, 3)], [(0, 2)])
    for method in map(find_method, job.params.estimators):
        method.fit(method.build(3, 0), rows, links)


def face_clustering(job: Job) -> None:
    faces, features = load(job.input.faces), stored_features(job.input.raw, job.input.views)
    run_arms(job.params.arms, job.params.plan, faces, features).to_csv(job.output[0], index=False)


def face_readings(job: Job) -> None:
    """The scores under half of the readings, from the faces onwards."""
    name, given = job.wildcards.dataset, job.params
    by_column = job.wildcards.half == "by-column"
    arms = reading_arms(name, given.role, given.settings, by_column=by_column)
    runs = reading_runs(name, given.role, given.settings)
    plan = Repetitions(name, given.seed, runs, given.settings["length_threshold"])
    faces = load(job.input.faces)
    scores = run_arms(arms, plan, faces, cache(Describer(faces)))
    scores.drop(columns="labels").to_csv(job.output[0], index=False)


def face_embeddings(job: Job) -> None:
    """CMVFC's iterations, for Figs. 2 and 8."""
    arm, features = job.params.arms[0], stored_features(job.input.raw, job.input.views)
    (samples,) = draw_samples(load(job.input.faces), [arm.draw], job.params.plan).values()
    store({job.wildcards.dataset: trace_embeddings(arm, samples, features)}, job.output[0])


run(globals())
