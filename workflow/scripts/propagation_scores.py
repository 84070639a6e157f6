from typing import TYPE_CHECKING

import pandas as pd

from pairclust.papers.common.job import logged
from pairclust.papers.voiron2015.protocol import score_runs

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    job, given = snakemake.wildcards, snakemake.params
    runs = range(int(job.first), int(job.last) + 1)
    scores = pd.concat(
        score_runs(problem, runs, given.seed, given.n_neighbors, given.cosc_starts)
        for problem in pd.read_pickle(snakemake.input.plan).study(job.study)
    )
    scores.assign(study=job.study).to_csv(snakemake.output[0], index=False)
