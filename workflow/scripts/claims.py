from pathlib import Path
from typing import TYPE_CHECKING

from pairclust.papers.common.job import logged
from pairclust.papers.common.summary import joined_claims

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    pages = [Path(page) for page in snakemake.input.pages]
    Path(snakemake.output[0]).write_text(joined_claims(pages), encoding="utf-8")
