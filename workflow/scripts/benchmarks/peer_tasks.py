"""The data and pairs that every tool gets."""

import numpy as np

from pairclust.benchmarks.peer_data import load_features
from pairclust.benchmarks.peer_tasks import random_draw, save_task
from pairclust.core.seeds import derive_seed, generator
from pairclust.papers.cao2015.data.store import read_faces
from pairclust.papers.common.job import Job, load, run


def peer_task(job: Job) -> None:
    name, params = job.wildcards.task, job.params
    X, truth = load_features(name, params.raw_dir)
    seeds = (derive_seed(params.seed, "peers", name, draw) for draw in range(params.draws))
    draws = [random_draw(np.arange(len(X)), params.shares, generator(seed)) for seed in seeds]
    save_task(job.output[0], [X], truth, draws)


def peer_views_task(job: Job) -> None:
    files, params = job.input, job.params
    (samples,) = load(files.samples).values()
    rng = generator(derive_seed(params.seed, "peers", job.wildcards.dataset))
    draws = [random_draw(sample.indices, params.shares, rng) for sample in samples]
    views = list(np.load(files.features).values())
    save_task(job.output[0], views, read_faces(files.faces).labels, draws)


run(globals())
