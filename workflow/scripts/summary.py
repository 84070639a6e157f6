from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from pairclust.papers.common.job import logged
from pairclust.papers.common.summary import summary_page

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    files = snakemake.input
    shown = [Path(file) for file in files.shown]
    page = summary_page(shown, Path(files.claims), pd.read_csv(files.provenance))
    Path(snakemake.output[0]).write_text(page, encoding="utf-8")
