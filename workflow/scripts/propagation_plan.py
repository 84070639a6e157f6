from typing import TYPE_CHECKING

import pandas as pd

from pairclust.papers.common.job import logged
from pairclust.papers.voiron2015.studies import make_plan

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    given = snakemake.params
    plan = make_plan(given.settings, given.genres, given.raw_dir, given.seed)
    pd.to_pickle(plan, snakemake.output[0])
