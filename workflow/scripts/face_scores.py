from typing import TYPE_CHECKING

from pairclust.experiments.face_features import Features
from pairclust.experiments.face_runs import run_arms
from pairclust.experiments.job import logged, stored

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    job, files, given = snakemake.wildcards, snakemake.input, snakemake.params
    data = stored(files.samples), stored(files.graphs), Features(files.features)
    scores = run_arms(job.dataset, job.method, given.arms, *data, given.seed)
    scores.to_csv(snakemake.output[0], index=False)
