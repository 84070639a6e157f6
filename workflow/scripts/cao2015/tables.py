"""The tables, from the stored scores."""

import pandas as pd

from pairclust.papers.cao2015 import tables
from pairclust.papers.cao2015.arms import LINK_CONDITIONS, STEPS
from pairclust.papers.cao2015.figures import captions
from pairclust.papers.cao2015.scores import all_link, of_study, read_scores, summary
from pairclust.papers.common.job import Job, run
from pairclust.papers.common.markup import write_table


def face_table(job: Job) -> None:
    number = int(job.wildcards.number)
    study, conditions = ("steps", STEPS) if number <= 2 else ("links", LINK_CONDITIONS)
    scores = of_study(read_scores(job.input.scores), study)
    published = pd.read_csv(job.input.published).query("table == @number")
    tidy = tables.results_table(scores, published)
    cells = tables.condition_cells(tidy, conditions, tables.added_methods(scores), published)
    write_table(_stem(job), tidy, cells, captions.table_caption(number, scores, published))


def face_comparison(job: Job) -> None:
    scores = of_study(read_scores(job.input.scores), "links")
    tidy, notes = tables.comparison_table(scores), tables.added_methods(scores)
    cells = tables.condition_cells(tidy, LINK_CONDITIONS, notes, cell=tables.lead)
    write_table(_stem(job), tidy, cells, captions.comparison_caption(scores))


def face_network_table(job: Job) -> None:
    scores = all_link(read_scores(job.input.scores))
    scores = scores[(scores["method"] == "CMVFC") | scores["method"].str.startswith("dlib")]
    tidy = summary(scores, ["dataset", "method", "condition"])
    cells = tables.condition_cells(tidy, ["All-link"], {})
    write_table(_stem(job), tidy, cells, captions.network_caption(scores))


def _stem(job: Job) -> str:
    return job.output.csv.removesuffix(".csv")


run(globals())
