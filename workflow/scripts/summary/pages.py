"""Both papers together: the verdicts, one page of everything, and the docs."""

from pathlib import Path

import pandas as pd

from pairclust.papers.common.docs import write_docs
from pairclust.papers.common.job import Job, run
from pairclust.papers.common.markup import write_csv
from pairclust.papers.common.summary import joined_claims, summary_page
from pairclust.papers.provenance import provenance as provenance_table


def claims(job: Job) -> None:
    pages = [Path(page) for page in job.input.pages]
    Path(job.output[0]).write_text(joined_claims(pages), encoding="utf-8")


def provenance(job: Job) -> None:
    write_csv(provenance_table(job.params.data), job.output[0])


def summary(job: Job) -> None:
    files = job.input
    shown = [Path(file) for file in files.shown]
    page = summary_page(shown, Path(files.claims), pd.read_csv(files.provenance))
    Path(job.output[0]).write_text(page, encoding="utf-8")


def docs(job: Job) -> None:
    files = job.input
    shown, benchmarks = ([Path(file) for file in part] for part in (files.shown, files.benchmarks))
    write_docs(Path(), Path(job.params.results), shown, benchmarks)


run(globals())
