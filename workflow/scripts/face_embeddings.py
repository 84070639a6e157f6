from typing import TYPE_CHECKING

from pairclust.papers.cao2015.embeddings import trace_embeddings
from pairclust.papers.common.job import logged, store, stored

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    arm = snakemake.params.arm
    samples, graphs = stored(snakemake.input.samples)[arm.draw], stored(snakemake.input.graphs)
    embeddings = trace_embeddings(arm, samples, graphs)
    store({snakemake.wildcards.dataset: embeddings}, snakemake.output[0])
