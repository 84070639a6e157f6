from typing import TYPE_CHECKING

import pandas as pd

from pairclust.papers.common.job import logged
from pairclust.papers.voiron2015.figures import figure7, figure8, figure9, figure10

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    plan, starts = pd.read_pickle(snakemake.input.plan), snakemake.params.cosc_starts
    rows = pd.concat(pd.read_csv(path, dtype={"dataset": str}) for path in snakemake.input.scores)
    counts, scores = rows[rows["study"] == "counts"], rows[rows["study"] != "counts"]
    stem = snakemake.output.pdf.removesuffix(".pdf")
    match snakemake.wildcards.number:
        case "7":
            figure7(stem, scores, {p.name: (p.features, p.classes) for p in plan.rings}, starts)
        case "8":
            figure8(stem, counts, [plan.rings[1].name, plan.disc.name])
        case "9":
            sets = plan.disc, plan.three_genres, plan.all_genres
            figure9(stem, scores, {p.name: (len(p.classes), p.n_classes) for p in sets}, starts)
        case "10":
            figure10(stem, counts, scores, [plan.rings[1].name, plan.digits.name], starts)
