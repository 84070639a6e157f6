from typing import TYPE_CHECKING

import numpy as np

from pairclust.benchmarks.peer_tasks import random_draw, save_task
from pairclust.core.seeds import derive_seed, generator
from pairclust.papers.cao2015.data.store import read_faces
from pairclust.papers.common.job import load, logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    files, params = snakemake.input, snakemake.params
    (samples,) = load(files.samples).values()
    rng = generator(derive_seed(params.seed, "peers", snakemake.wildcards.dataset))
    draws = [random_draw(sample.indices, params.shares, rng) for sample in samples]
    views = list(np.load(files.features).values())
    save_task(snakemake.output[0], views, read_faces(files.faces).labels, draws)
