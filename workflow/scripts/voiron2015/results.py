"""The figures and the tests of the claims, from the stored scores."""

import pandas as pd

from pairclust.papers.common.claims import claims_table, write_claims
from pairclust.papers.common.curve import specification_curve
from pairclust.papers.common.job import Job, run
from pairclust.papers.common.markup import write_table
from pairclust.papers.common.readings import DEFAULT
from pairclust.papers.common.verdicts import readings_table
from pairclust.papers.voiron2015 import figures
from pairclust.papers.voiron2015.claims import CLAIMS, MEASURES, NOTES, Scores, on_shared_samples
from pairclust.papers.voiron2015.noise import break_even, break_even_cells, statement
from pairclust.papers.voiron2015.protocol import METHODS, column, read_scores
from pairclust.papers.voiron2015.readings import LOCAL, Graph, readings


def propagation_figure(job: Job) -> None:
    plan, graph = pd.read_pickle(job.input.plan), Graph(LOCAL, job.params.n_neighbors)
    rows = read_scores(job.input.scores).rename(columns={column(m, graph): m for m in METHODS})
    counts, scores = rows[rows["study"] == "counts"], rows[rows["study"] != "counts"]
    stem, note = job.output.pdf.removesuffix(".pdf"), _methods(job)
    match job.wildcards.number:
        case "7":
            figures.figure7(stem, scores, plan.rings, note)
        case "8":
            figures.figure8(stem, counts, [plan.rings[1].name, plan.disc.name])
        case "9":
            figures.figure9(stem, scores, [plan.disc, plan.three_genres, plan.all_genres], note)
        case "10":
            figures.figure10(stem, counts, scores, [plan.rings[1].name, plan.digits.name], note)


def propagation_noise(job: Job) -> None:
    rows = pd.concat(pd.read_csv(file, converters={"dataset": str}) for file in job.input.scores)
    table, highest = break_even(rows), 100 * rows["error_rate"].max()
    finding = statement(table, highest)
    sets, stem = pd.read_pickle(job.input.plan).noisy, job.output.pdf.removesuffix(".pdf")
    figures.noise_figure(stem, rows, sets, f"{_methods(job)} {finding}")
    caption = (
        "Ours, not the paper's: the share of wrong answers from which propagation stops paying. It "
        "pays clearly while the 95% interval of its gain in ARI over no propagation, at the same "
        f"budget, is above 0, and stops where the mean gain, interpolated, reaches 0. {finding}"
    )
    stem = job.output.table.removesuffix(".md")
    write_table(stem, table, break_even_cells(table, highest), caption)


def propagation_claims(job: Job) -> None:
    plan, rows, given = pd.read_pickle(job.input.plan), read_scores(job.input.scores), job.params
    declared, runs = readings(given.n_neighbors), given.runs
    default = next(reading for reading in declared if DEFAULT in reading.marks)
    genres = f"The genres are played by {plan.all_genres.name}."
    protocol = (
        f"These are the tests under the default reading. {genres} There are {runs['small']} runs "
        f"on the 100-item sets, {runs['counts']} for the counts of pairs and {runs['large']} on "
        f"the large sets. {_methods(job)}"
    )
    write_claims(
        job.output.md.removesuffix(".md"),
        claims_table(CLAIMS + MEASURES, Scores(rows, plan, default)),
        "Voiron et al. 2015: propagation of pairwise constraints",
        [protocol, *NOTES],
    )
    shared = on_shared_samples(rows, plan, given.reading_runs)
    table = readings_table(CLAIMS, [(r, Scores(shared, plan, r)) for r in declared])
    caption = (
        f"Voiron's claims under each reading. {genres} The readings share the first "
        f"{given.reading_runs['small']} runs on the 100-item sets"
    )
    if plan.has_genres:
        budgets = "; ".join(f"{budget:,}" for budget in plan.reading_budgets)
        caption += f" and {given.reading_runs['large']} on the large one, at {budgets} questions"
    caption += ". Two-class sets keep the paper's 5 neighbours, and no choice bears on the counts."
    specification_curve(job.output.pdf.removesuffix(".pdf"), table, caption)


def _methods(job: Job) -> str:
    starts = job.params.cosc_starts
    return f"COSC has {starts} starts; Active Clustering, given its pairs, is Spectral Learning."


run(globals())
