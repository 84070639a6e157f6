from typing import TYPE_CHECKING

from pairclust.papers.cao2015.scores import read_scores
from pairclust.papers.common.job import logged
from pairclust.papers.common.markup import write_csv

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    scores = read_scores(snakemake.input.scores).drop(columns=["labels", "has_cannot_links"])
    write_csv(scores.round(4), snakemake.output[0])
