"""Figs. 7 to 10 and the verdicts, from the stored scores."""

from pathlib import Path

import pandas as pd

from pairclust.papers.common.claim_page import claims_page
from pairclust.papers.common.job import Job, run
from pairclust.papers.common.markup import write_csv
from pairclust.papers.voiron2015.claims import NOTES
from pairclust.papers.voiron2015.claims import propagation_claims as judged_claims
from pairclust.papers.voiron2015.figures import figure7, figure8, figure9, figure10


def propagation_figure(job: Job) -> None:
    plan, starts = pd.read_pickle(job.input.plan), job.params.cosc_starts
    rows = pd.concat(pd.read_csv(path, dtype={"dataset": str}) for path in job.input.scores)
    counts, scores = rows[rows["study"] == "counts"], rows[rows["study"] != "counts"]
    stem = job.output.pdf.removesuffix(".pdf")
    match job.wildcards.number:
        case "7":
            figure7(stem, scores, {p.name: (p.features, p.classes) for p in plan.rings}, starts)
        case "8":
            figure8(stem, counts, [plan.rings[1].name, plan.disc.name])
        case "9":
            sets = plan.disc, plan.three_genres, plan.all_genres
            figure9(stem, scores, {p.name: (len(p.classes), p.n_classes) for p in sets}, starts)
        case "10":
            figure10(stem, counts, scores, [plan.rings[1].name, plan.digits.name], starts)


def propagation_claims(job: Job) -> None:
    plan = pd.read_pickle(job.input.plan)
    scores = pd.concat(pd.read_csv(path, dtype={"dataset": str}) for path in job.input.scores)
    claims = judged_claims(scores, plan)
    write_csv(claims, job.output.csv)
    runs, starts = job.params.runs, job.params.cosc_starts
    protocol = (
        f"The genres are played by {plan.all_genres.name}. There are {runs['small']} runs on the "
        f"100-item sets, {runs['counts']} for the counts of pairs and {runs['large']} on the large "
        f"sets. COSC has {starts} starts."
    )
    title = "Voiron et al. 2015: propagation of pairwise constraints"
    page = claims_page(claims, title, [protocol, *NOTES])
    Path(job.output.md).write_text(page, encoding="utf-8")


run(globals())
