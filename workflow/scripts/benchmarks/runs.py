"""One tool's runs on one group of data sets."""

from benchmarks.comparison.plan import Run
from benchmarks.comparison.runs import scored
from pairclust.papers.common.job import Job, run


def benchmark_runs(job: Job) -> None:
    params = job.params
    runs = [Run(*one) for one in params.runs]
    rows = scored(runs, params.raw_dir, params.views, params.seed, params.limit)
    rows.to_csv(job.output[0], index=False)


run(globals())
