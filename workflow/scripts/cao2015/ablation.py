"""The ablation table, and every run's scores."""

import pandas as pd

from pairclust.papers.cao2015.ablation import ablation_runs, ablation_table
from pairclust.papers.cao2015.figures.captions import ablation_caption
from pairclust.papers.cao2015.readings import face_readings, open_points
from pairclust.papers.cao2015.scores import MEASURES, read_scores
from pairclust.papers.cao2015.tables import ablation_cells
from pairclust.papers.common.job import Job, run
from pairclust.papers.common.markup import write_csv, write_table


def face_ablation(job: Job) -> None:
    settings, stem = job.params.settings, job.output.csv.removesuffix(".csv")
    design = open_points(settings), face_readings(settings)
    runs = ablation_runs(read_scores(job.input.readings), *design)
    tidy = ablation_table(runs)
    write_table(stem, tidy, ablation_cells(tidy), ablation_caption(runs))
    scores = pd.concat([read_scores(job.input.scores).query("study != 'convergence'"), runs])
    columns = ["dataset", "method", "condition", "value", "per_track", "run", *MEASURES, "study"]
    write_csv(scores[columns].round(4), job.output.scores)


run(globals())
