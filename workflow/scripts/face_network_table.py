from typing import TYPE_CHECKING

from pairclust.papers.cao2015.figures.captions import network_caption
from pairclust.papers.cao2015.scores import read_scores, summary
from pairclust.papers.common.job import logged
from pairclust.papers.common.tables import condition_cells, write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    scores = read_scores(snakemake.input.scores).query("condition == 'All-link'")
    tidy = summary(scores, ["dataset", "method", "condition"])
    cells, stem = (
        condition_cells(tidy, None, ["All-link"]),
        snakemake.output.csv.removesuffix(".csv"),
    )
    write_table(stem, tidy, cells, network_caption(scores))
