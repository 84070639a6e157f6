from typing import TYPE_CHECKING

from pairclust.papers.cao2015.features import Features
from pairclust.papers.cao2015.graphs import build_graphs
from pairclust.papers.common.job import logged, store, stored

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    samples, features = stored(snakemake.input.samples), Features(snakemake.input.features)
    store(build_graphs(snakemake.params.graphs, samples, features), snakemake.output[0])
