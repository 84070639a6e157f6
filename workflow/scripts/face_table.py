from typing import TYPE_CHECKING

import pandas as pd

from pairclust.experiments.face_arms import LINK_CONDITIONS, STEPS
from pairclust.experiments.face_scores import read_scores
from pairclust.experiments.face_tables import results_table
from pairclust.experiments.job import logged
from pairclust.report.face_captions import table_caption
from pairclust.report.tables import condition_cells, write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    number, scores = int(snakemake.wildcards.number), read_scores(snakemake.input.scores)
    published = pd.read_csv(snakemake.input.published).query("table == @number")
    tidy = results_table(scores, published)
    cells = condition_cells(tidy, published, STEPS if number <= 2 else LINK_CONDITIONS)
    caption = table_caption(number, scores, published)
    write_table(snakemake.output.csv.removesuffix(".csv"), tidy, cells, caption)
