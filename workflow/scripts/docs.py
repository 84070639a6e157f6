from pathlib import Path
from typing import TYPE_CHECKING

from pairclust.papers.common.docs import write_docs
from pairclust.papers.common.job import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    files = snakemake.input
    shown, benchmarks = ([Path(file) for file in part] for part in (files.shown, files.benchmarks))
    write_docs(Path(), Path(snakemake.params.results), shown, benchmarks)
