from typing import TYPE_CHECKING

from pairclust.experiments.face_features import Features
from pairclust.experiments.face_graphs import build_graphs
from pairclust.experiments.job import logged, store, stored

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    samples, features = stored(snakemake.input.samples), Features(snakemake.input.features)
    store(build_graphs(snakemake.params.graphs, samples, features), snakemake.output[0])
