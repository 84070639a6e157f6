"""Both papers together: the verdicts, one page of everything, and the docs."""

from pathlib import Path

from pairclust.papers.common.docs import write_docs
from pairclust.papers.common.job import Job, run
from pairclust.papers.common.markup import write_csv
from pairclust.papers.common.summary import (
    VERDICT_COLUMNS,
    all_verdicts,
    joined_claims,
    summary_page,
)
from pairclust.papers.provenance import provenance as provenance_table


def claims(job: Job) -> None:
    results = Path(job.output.page).parent
    write_csv(all_verdicts(results)[VERDICT_COLUMNS], job.output.verdicts)
    Path(job.output.page).write_text(joined_claims(results), encoding="utf-8")


def provenance(job: Job) -> None:
    write_csv(provenance_table(job.params.data), job.output[0])


def summary(job: Job) -> None:
    page, shown = Path(job.output[0]), [Path(file) for file in job.input.shown]
    page.write_text(summary_page(page.parent, shown), encoding="utf-8")


def docs(job: Job) -> None:
    files = job.input
    shown, benchmarks = ([Path(file) for file in part] for part in (files.shown, files.benchmarks))
    write_docs(Path(), Path(job.params.results), shown, benchmarks)


run(globals())
