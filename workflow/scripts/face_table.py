from typing import TYPE_CHECKING

import pandas as pd

from pairclust.papers.cao2015.arms import LINK_CONDITIONS, STEPS
from pairclust.papers.cao2015.figures.captions import table_caption
from pairclust.papers.cao2015.scores import read_scores
from pairclust.papers.cao2015.tables import results_table
from pairclust.papers.common.job import logged
from pairclust.papers.common.tables import condition_cells, write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    number, scores = int(snakemake.wildcards.number), read_scores(snakemake.input.scores)
    published = pd.read_csv(snakemake.input.published).query("table == @number")
    tidy = results_table(scores, published)
    cells = condition_cells(tidy, published, STEPS if number <= 2 else LINK_CONDITIONS)
    caption = table_caption(number, scores, published)
    write_table(snakemake.output.csv.removesuffix(".csv"), tidy, cells, caption)
