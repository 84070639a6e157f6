from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from pairclust.papers.common.claim_page import claims_page
from pairclust.papers.common.job import logged
from pairclust.papers.common.markup import write_csv
from pairclust.papers.voiron2015.claims import NOTES, propagation_claims

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    plan = pd.read_pickle(snakemake.input.plan)
    scores = pd.concat(pd.read_csv(path, dtype={"dataset": str}) for path in snakemake.input.scores)
    claims = propagation_claims(scores, plan)
    write_csv(claims, snakemake.output.csv)
    runs, starts = snakemake.params.runs, snakemake.params.cosc_starts
    protocol = (
        f"The genres are played by {plan.all_genres.name}. There are {runs['small']} runs on the "
        f"100-item sets, {runs['counts']} for the counts of pairs and {runs['large']} on the large "
        f"sets. COSC has {starts} starts."
    )
    title = "Voiron et al. 2015: propagation of pairwise constraints"
    page = claims_page(claims, title, [protocol, *NOTES])
    Path(snakemake.output.md).write_text(page, encoding="utf-8")
