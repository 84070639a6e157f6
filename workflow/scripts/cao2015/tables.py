"""Tables and verdicts, from the stored scores."""

from pathlib import Path

import pandas as pd

from pairclust.papers.cao2015.arms import LINK_CONDITIONS, STEPS
from pairclust.papers.cao2015.claims import NOTES
from pairclust.papers.cao2015.claims import face_claims as judged_claims
from pairclust.papers.cao2015.figures.captions import (
    ablation_caption,
    credits,
    network_caption,
    table_caption,
)
from pairclust.papers.cao2015.scores import read_scores, summary
from pairclust.papers.cao2015.tables import ablation_table, results_table
from pairclust.papers.common.claim_page import claims_page
from pairclust.papers.common.job import Job, run, stored
from pairclust.papers.common.markup import write_csv
from pairclust.papers.common.tables import ablation_cells, condition_cells, write_table


def face_table(job: Job) -> None:
    number, scores = int(job.wildcards.number), read_scores(job.input.scores)
    published = pd.read_csv(job.input.published).query("table == @number")
    tidy = results_table(scores, published)
    cells = condition_cells(tidy, published, STEPS if number <= 2 else LINK_CONDITIONS)
    caption = table_caption(number, scores, published)
    write_table(job.output.csv.removesuffix(".csv"), tidy, cells, caption)


def face_ablation(job: Job) -> None:
    scores = read_scores(job.input.scores)
    tidy, stem = ablation_table(scores), job.output.csv.removesuffix(".csv")
    write_table(stem, tidy, ablation_cells(tidy), ablation_caption(scores))


def face_network_table(job: Job) -> None:
    scores = read_scores(job.input.scores).query("condition == 'All-link'")
    tidy = summary(scores, ["dataset", "method", "condition"])
    cells, stem = (
        condition_cells(tidy, None, ["All-link"]),
        job.output.csv.removesuffix(".csv"),
    )
    write_table(stem, tidy, cells, network_caption(scores))


def face_claims(job: Job) -> None:
    files, roles = job.input, job.params.roles
    scores = read_scores(files.scores)
    objectives = {name: one.objective for name, one in stored(files.embeddings).items()}
    claims = judged_claims(scores, objectives, roles, pd.read_csv(files.published))
    write_csv(claims, job.output.csv)
    protocol = f"There are {scores['run'].nunique()} runs. {credits(roles)}"
    page = claims_page(claims, "Cao et al. 2015: video face clustering", [protocol, *NOTES])
    Path(job.output.md).write_text(page, encoding="utf-8")


def face_all_scores(job: Job) -> None:
    scores = read_scores(job.input.scores).drop(columns=["labels", "has_cannot_links"])
    write_csv(scores.round(4), job.output[0])


run(globals())
