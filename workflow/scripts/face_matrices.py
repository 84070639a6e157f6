from typing import TYPE_CHECKING

from pairclust.experiments.job import logged, stored
from pairclust.report.face_matrices import figure2, figure8

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    draw = {"2": figure2, "8": figure8}[snakemake.wildcards.number]
    draw(snakemake.output.csv.removesuffix(".csv"), stored(snakemake.input.embeddings))
