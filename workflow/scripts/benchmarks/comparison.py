"""One page of the comparison, from its rows."""

import warnings
from collections import defaultdict
from importlib import import_module
from pathlib import Path

from benchmarks.comparison.pages.common import markdown, read_rows
from benchmarks.comparison.plan import Run
from pairclust.papers.common.job import Job, run
from pairclust.papers.common.markup import write_csv


def comparison_page(job: Job) -> None:
    left_out = job.params.left_out
    if left_out:
        remedy = "see fetch, fetch_benchmark and envs/peers.txt"
        warnings.warn(f"the benchmark left out {', '.join(left_out)}; {remedy}", stacklevel=1)
    rows = read_rows(job.input.rows, [Run(*one) for one in job.params.runs])
    module = import_module(f"benchmarks.comparison.pages.{job.params.maker}")
    page = module.page(rows, job.output.md.removesuffix(".md"))
    write_csv(page.table, job.output.csv)
    Path(job.output.md).write_text(markdown(page, rows, left_out), encoding="utf-8")


run(defaultdict(lambda: comparison_page, globals()))  # Every page has a rule of its own name.
