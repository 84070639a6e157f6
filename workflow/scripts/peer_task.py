from typing import TYPE_CHECKING

import numpy as np

from pairclust.benchmarks.peer_data import load_features
from pairclust.benchmarks.peer_tasks import random_draw, save_task
from pairclust.core.seeds import derive_seed, generator
from pairclust.papers.common.job import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    name, params = snakemake.wildcards.task, snakemake.params
    X, truth = load_features(name, params.raw_dir)
    seeds = (derive_seed(params.seed, "peers", name, draw) for draw in range(params.draws))
    draws = [random_draw(np.arange(len(X)), params.shares, generator(seed)) for seed in seeds]
    save_task(snakemake.output[0], [X], truth, draws)
