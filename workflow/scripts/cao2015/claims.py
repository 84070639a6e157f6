"""The claims' tests under the configured reading, and across all readings."""

import pandas as pd

from pairclust.papers.cao2015.claims import CLAIMS, NOTES, blind_to_baselines, runs_of
from pairclust.papers.cao2015.figures.captions import credits, readings_caption
from pairclust.papers.cao2015.readings import face_readings, open_points
from pairclust.papers.cao2015.scores import read_scores
from pairclust.papers.common.claims import claims_table, write_claims
from pairclust.papers.common.curve import specification_curve
from pairclust.papers.common.job import Job, run
from pairclust.papers.common.verdicts import readings_table


def face_claims(job: Job) -> None:
    given = job.params.roles, pd.read_csv(job.input.published)
    scores = read_scores(job.input.scores)
    protocol = f"There are {scores['run'].nunique()} runs. {credits(job.params.roles)}"
    write_claims(
        job.output.tests.removesuffix(".csv"),
        claims_table(CLAIMS, runs_of(scores, *given)),
        "Cao et al. 2015: video face clustering",
        [protocol, *NOTES],
    )
    blind, scores = blind_to_baselines(scores, *given), read_scores(job.input.readings)
    scored = [
        (reading, runs_of(scores[scores["reading"] == reading.name], *given))
        for reading in face_readings(job.params.settings)
    ]
    table = readings_table(CLAIMS, scored)
    # Else a verdict could be said to depend on a setting that its claim never meets.
    theirs = [point.name for point in open_points(job.params.settings) if point.method != "CMVFC"]
    table.loc[table["claim"].isin(blind), theirs] = ""
    specification_curve(job.output.csv.removesuffix(".csv"), table, readings_caption(scores))


run(globals())
