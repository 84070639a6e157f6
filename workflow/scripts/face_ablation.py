from typing import TYPE_CHECKING

from pairclust.papers.cao2015.figures.captions import ablation_caption
from pairclust.papers.cao2015.scores import read_scores
from pairclust.papers.cao2015.tables import ablation_table
from pairclust.papers.common.job import logged
from pairclust.papers.common.tables import ablation_cells, write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    scores = read_scores(snakemake.input.scores)
    tidy, stem = ablation_table(scores), snakemake.output.csv.removesuffix(".csv")
    write_table(stem, tidy, ablation_cells(tidy), ablation_caption(scores))
