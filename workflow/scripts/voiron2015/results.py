"""The figures, tables and verdicts, from the stored scores."""

import pandas as pd

from pairclust.papers.common.claims import judge
from pairclust.papers.common.findings import Paper, estimate
from pairclust.papers.common.job import Job, run
from pairclust.papers.common.markup import write_table
from pairclust.papers.common.readings import DEFAULT
from pairclust.papers.voiron2015 import figures
from pairclust.papers.voiron2015.claims import CLAIMS, Scores, on_shared_samples, rule_3_at_scale
from pairclust.papers.voiron2015.noise import break_even, break_even_cells, statement
from pairclust.papers.voiron2015.protocol import METHODS, column, read_scores
from pairclust.papers.voiron2015.readings import LOCAL, SAME_WAY, Graph, readings


def propagation_figure(job: Job) -> None:
    plan, graph = pd.read_pickle(job.input.plan), Graph(LOCAL, job.params.n_neighbors)
    stem, starts = job.output.csv.removesuffix(".csv"), job.params.cosc_starts
    note = f"COSC has {starts} starts; Active Clustering is our reconstruction."
    if job.wildcards.name == "noise":
        figures.noise_figure(stem, _noisy(job), plan.noisy, note)
        return
    rows = read_scores(job.input.scores).rename(columns={column(m, graph): m for m in METHODS})
    counts, scores = rows[rows["study"] == "counts"], rows[rows["study"] != "counts"]
    match job.wildcards.name:
        case "figure7":
            figures.figure7(stem, scores, plan.rings, note)
        case "figure8":
            figures.figure8(stem, counts, [plan.rings[1].name, plan.disc.name])
        case "figure9":
            sets = [plan.disc, plan.three_genres, plan.all_genres]
            figures.figure9(stem, scores, sets, plan.paper_budgets.get(SAME_WAY), note)
        case "figure10":
            figures.figure10(stem, counts, scores, [plan.rings[1].name, plan.digits.name], note)


def propagation_table(job: Job) -> None:
    if job.wildcards.name == "break-even":
        rows = _noisy(job)
        table, highest = break_even(rows), 100 * rows["error_rate"].max()
        cells = break_even_cells(table, highest)
        caption = (
            "Beyond the paper: when wrong answers undo propagation. It pays clearly while the 95% "
            "interval of its gain in ARI over no propagation, at the same budget, is above 0, and "
            f"stops where the mean gain, interpolated, reaches 0. {statement(table, highest)}"
        )
    else:
        (default,) = (r for r in readings(job.params.n_neighbors) if DEFAULT in r.marks)
        plan, rows = pd.read_pickle(job.input.plan), read_scores(job.input.scores)
        table = rule_3_at_scale(Scores(rows, plan, default))
        values = list(map(estimate, table["mean"], table["low"], table["high"]))
        cells = table[["dataset", "measure"]].assign(value=values)
        caption = (
            "Beyond the paper: rule 3 at 26 classes. The paper had to leave it out there. Values "
            "are with all three rules, as means with their 95% intervals."
        )
    write_table(job.output.csv.removesuffix(".csv"), table, cells, caption)


def propagation_claims(job: Job) -> None:
    plan, runs = pd.read_pickle(job.input.plan), job.params.runs
    rows = on_shared_samples(read_scores(job.input.scores), plan, runs)
    scored = [(one, Scores(rows, plan, one)) for one in readings(job.params.n_neighbors)]
    about = (
        "infer new pairs from answered questions by three rules, for two clustering methods, COSC "
        "and Active Clustering. Tested on their synthetic sets, rebuilt"
    ) + (f", and on video genres, {plan.all_genres.name}." if plan.has_genres else ".")
    samples = (
        "The figures show the default reading alone, on more runs. The claims' effects are "
        f"averaged over the readings, with the first {runs['small']} runs on the 100-item sets"
    )
    if plan.has_genres:
        budgets = "; ".join(f"{budget:,}" for budget in plan.reading_budgets)
        samples += f" and {runs['large']} on the large one, at {budgets} questions"
    samples += ". ARI is the adjusted Rand index: 1 is a perfect partition, and 0 is chance."
    Paper("Voiron et al. 2015", about, samples, judge(CLAIMS, scored)).write(job.output)


def _noisy(job: Job) -> pd.DataFrame:
    return pd.concat(pd.read_csv(file, converters={"dataset": str}) for file in job.input.scores)


run(globals())
