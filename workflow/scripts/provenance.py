from typing import TYPE_CHECKING

from pairclust.experiments.job import logged
from pairclust.experiments.provenance import provenance
from pairclust.report.markup import write_csv

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    write_csv(provenance(snakemake.params.data), snakemake.output[0])
