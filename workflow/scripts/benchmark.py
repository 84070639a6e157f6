from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from pairclust.papers.common.job import logged
from pairclust.papers.common.markup import write_csv

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    module, function = snakemake.params.measure
    measure = getattr(import_module(f"pairclust.benchmarks.{module}"), function)
    table, page = measure(**snakemake.params.arguments)
    write_csv(table, snakemake.output.csv)
    Path(snakemake.output.md).write_text(page, encoding="utf-8")
