from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from pairclust.papers.cao2015.claims import NOTES, face_claims
from pairclust.papers.cao2015.figures.captions import credits
from pairclust.papers.cao2015.scores import read_scores
from pairclust.papers.common.claim_page import claims_page
from pairclust.papers.common.job import logged, stored
from pairclust.papers.common.markup import write_csv

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    files, roles = snakemake.input, snakemake.params.roles
    scores = read_scores(files.scores)
    objectives = {name: one.objective for name, one in stored(files.embeddings).items()}
    claims = face_claims(scores, objectives, roles, pd.read_csv(files.published))
    write_csv(claims, snakemake.output.csv)
    protocol = f"There are {scores['run'].nunique()} runs. {credits(roles)}"
    page = claims_page(claims, "Cao et al. 2015: video face clustering", [protocol, *NOTES])
    Path(snakemake.output.md).write_text(page, encoding="utf-8")
