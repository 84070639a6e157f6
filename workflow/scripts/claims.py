from pathlib import Path
from typing import TYPE_CHECKING

from pairclust.experiments.job import logged
from pairclust.report.summary import joined_claims

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    pages = [Path(page) for page in snakemake.input.pages]
    Path(snakemake.output[0]).write_text(joined_claims(pages), encoding="utf-8")
