from pathlib import Path
from typing import TYPE_CHECKING

from pairclust.experiments.job import logged
from pairclust.report.docs import write_docs

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    files = snakemake.input
    shown, benchmarks = ([Path(file) for file in part] for part in (files.shown, files.benchmarks))
    write_docs(Path(), Path(snakemake.params.results), shown, benchmarks)
