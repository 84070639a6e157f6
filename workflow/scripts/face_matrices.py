from typing import TYPE_CHECKING

from pairclust.papers.cao2015.figures.matrices import figure2, figure8
from pairclust.papers.common.job import logged, stored

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    draw = {"2": figure2, "8": figure8}[snakemake.wildcards.number]
    draw(snakemake.output.csv.removesuffix(".csv"), stored(snakemake.input.embeddings))
