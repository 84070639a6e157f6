from typing import TYPE_CHECKING

from pairclust.papers.common.job import logged
from pairclust.papers.common.markup import write_csv
from pairclust.papers.provenance import provenance

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    write_csv(provenance(snakemake.params.data), snakemake.output[0])
