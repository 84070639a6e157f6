from typing import TYPE_CHECKING

from pairclust.papers.cao2015.figures.curves import figure4, figure5, figure6
from pairclust.papers.cao2015.scores import by_feature, by_sampling_number, read_scores, summary
from pairclust.papers.common.job import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    scores, stem = read_scores(snakemake.input.scores), snakemake.output.csv.removesuffix(".csv")
    match snakemake.wildcards.number:
        case "4":
            figure4(stem, summary(by_feature(scores), ["dataset", "method", "condition"], ["NMI"]))
        case "5":
            runs = by_sampling_number(scores)
            figure5(stem, summary(runs, ["dataset", "method", "per_track"], ["NMI"]))
        case "6":
            tidy = summary(scores, ["dataset", "condition", "value"])
            figure6(stem, tidy, snakemake.params.defaults)
