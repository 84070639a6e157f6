from typing import TYPE_CHECKING

from pairclust.experiments.face_scores import read_scores
from pairclust.experiments.job import logged
from pairclust.report.markup import write_csv

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    scores = read_scores(snakemake.input.scores).drop(columns=["labels", "has_cannot_links"])
    write_csv(scores.round(4), snakemake.output[0])
