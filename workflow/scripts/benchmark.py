"""The benchmark's jobs. Each imports only the module that it runs."""

import warnings
from pathlib import Path
from pkgutil import resolve_name

import numpy as np

from benchmarks.page import markdown
from pairclust.papers.common.job import Job, run
from pairclust.papers.common.markup import write_csv


def benchmark_data(job: Job) -> None:
    arrays, files = resolve_name("benchmarks.embedded:arrays"), list(map(Path, job.input.data))
    np.savez(job.output[0], *arrays(job.wildcards.name, job.params.form, files, job.params.models))


def benchmark_runs(job: Job) -> None:
    rows = resolve_name("benchmarks.runs:scored")(**job.params.arguments)
    rows.to_csv(job.output[0], index=False)


def benchmark_page(job: Job) -> None:
    if left_out := job.params.arguments.get("left_out"):
        remedy = "see docs/benchmark.md for what to fetch and install"
        warnings.warn(f"the benchmark left out {', '.join(left_out)}; {remedy}", stacklevel=1)
    page = resolve_name(f"benchmarks.{job.params.function}")(**job.params.arguments)
    write_csv(page.table, job.output.csv)
    Path(job.output.md).write_text(markdown(page, job.params.full_size), encoding="utf-8")
    if page.readme:
        Path(job.output.md).with_suffix(".readme.md").write_text(page.readme, encoding="utf-8")


run(globals())
