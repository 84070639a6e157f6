"""One measurement and its page."""

from importlib import import_module
from pathlib import Path

from benchmarks.page import Page, markdown
from pairclust.papers.common.job import Job, run
from pairclust.papers.common.markup import write_csv


def benchmark_page(job: Job) -> None:
    module, function = job.params.measure
    measure = getattr(import_module(f"benchmarks.{module}"), function)
    made = measure(**job.params.arguments)
    table, page = (made.table, markdown(made)) if isinstance(made, Page) else made
    write_csv(table, job.output.csv)
    Path(job.output.md).write_text(page, encoding="utf-8")


run(globals())
