from typing import TYPE_CHECKING

from pairclust.experiments.face_scores import read_scores
from pairclust.experiments.face_tables import ablation_table
from pairclust.experiments.job import logged
from pairclust.report.face_captions import ablation_caption
from pairclust.report.tables import ablation_cells, write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    scores = read_scores(snakemake.input.scores)
    tidy, stem = ablation_table(scores), snakemake.output.csv.removesuffix(".csv")
    write_table(stem, tidy, ablation_cells(tidy), ablation_caption(scores))
