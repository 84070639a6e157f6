"""The tables, from the stored scores."""

import pandas as pd

from pairclust.papers.cao2015 import tables
from pairclust.papers.cao2015.ablation import ablation_runs, ablation_table
from pairclust.papers.cao2015.arms import LINK_CONDITIONS, STEPS
from pairclust.papers.cao2015.figures import captions
from pairclust.papers.cao2015.readings import face_readings, open_points
from pairclust.papers.cao2015.scores import (
    MEASURES,
    all_link,
    of_study,
    read_published,
    read_scores,
    summary,
)
from pairclust.papers.common.job import Job, run
from pairclust.papers.common.markup import write_csv, write_table


def face_table(job: Job) -> None:
    name, scores = job.wildcards.name, read_scores(job.input.scores)
    links = of_study(scores, "links")
    if name == "embedding":
        scores = all_link(scores).query("method == 'CMVFC' or method.str.startswith('dlib')")
        tidy, caption = summary(scores, tables.KEYS[:-1]), captions.network_caption(scores)
        cells = tables.condition_cells(tidy, ["All-link"], {})
    elif name == "comparison":
        tidy, caption = tables.comparison_table(links), captions.comparison_caption(links)
        cells = tables.condition_cells(
            tidy, LINK_CONDITIONS, tables.added_methods(links), tables.lead
        )
    else:
        number = int(name.removeprefix("table"))
        scores = links if number > 2 else of_study(scores, "steps")
        roles = {name: job.params.roles[name] for name in scores["dataset"].unique()}
        published = read_published(job.input.published, roles).query("table == @number")
        tidy = tables.results_table(scores, published)
        caption = captions.table_caption(number, scores, published)
        columns, notes = LINK_CONDITIONS if number > 2 else STEPS, tables.added_methods(scores)
        cells = tables.condition_cells(tidy, columns, notes, tables.beside_published)
    write_table(job.output.csv.removesuffix(".csv"), tidy, cells, caption)


def face_ablation(job: Job) -> None:
    settings, stem = job.params.settings, job.output.csv.removesuffix(".csv")
    design = open_points(settings), face_readings(settings)
    runs = ablation_runs(read_scores(job.input.readings), *design)
    tidy = ablation_table(runs)
    write_table(stem, tidy, tables.ablation_cells(tidy), captions.ablation_caption(runs))
    scores = pd.concat([read_scores(job.input.scores).query("study != 'convergence'"), runs])
    columns = ["dataset", "method", "condition", "value", "per_track", "run", *MEASURES, "study"]
    write_csv(scores[columns].round(4), job.output.scores)


run(globals())
