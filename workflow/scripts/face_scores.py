from typing import TYPE_CHECKING

from pairclust.papers.cao2015.features import Features
from pairclust.papers.cao2015.runs import run_arms
from pairclust.papers.common.job import logged, stored

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    job, files, given = snakemake.wildcards, snakemake.input, snakemake.params
    data = stored(files.samples), stored(files.graphs), Features(files.features)
    scores = run_arms(job.dataset, job.method, given.arms, *data, given.seed)
    scores.to_csv(snakemake.output[0], index=False)
