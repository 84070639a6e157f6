# Voiron et al. 2015: figures 7 to 10, its claims under each reading, and our study of wrong answers.

from urllib.parse import quote

from pairclust.methods.catalogue import find_method
from pairclust.papers.voiron2015.genre_choice import (
    BUNDLED,
    choose_genres,
    genre_files,
    genres_notice,
)


include: "functions.smk"


PROPAGATION = config["propagation"]
GENRES = choose_genres(RAW, PROPAGATION["genres"])
DATA_NOTICES.append(genres_notice(GENRES, RAW))
DATA_FILES |= {"digits": [], GENRES: genre_files(GENRES, RAW)}
PROPAGATION_PLAN = f"{WORK}/propagation/plan.pickle"
FURTHER_METHODS = further_methods()
RUNS_A_JOB = {"counts": 1000, "small": 10, "large": 2, "strategies": 3, "noise": 10}
FIGURE_STUDIES = {
    "7": ["small"],
    "8": ["counts"],
    "9": ["small", "large"],
    "10": ["counts", "small", "strategies"],
}
PROPAGATION_FIGURES = expand(
    f"{RESULTS}/propagation/{{name}}.{{kind}}",
    name=[*(f"figure{number}" for number in FIGURE_STUDIES), "noise"],
    kind=["pdf", "png", "csv"],
)
BREAK_EVEN = f"{RESULTS}/propagation/break-even"
PROPAGATION_RESULTS = [
    *PROPAGATION_FIGURES,
    *paths(table_files(BREAK_EVEN)),
    *paths(page_files(f"{RESULTS}/propagation/claims")),
    *paths(figure_files(f"{RESULTS}/propagation/readings")),
]


rule propagation:
    input:
        PROPAGATION_RESULTS,


rule propagation_plan:
    input:
        data=genre_files(GENRES, RAW),
        code=code("voiron2015/scores.py"),
    output:
        PROPAGATION_PLAN,
    log:
        f"{LOGS}/propagation/plan.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        settings=plan_settings(),
        genres=GENRES,
        raw_dir=RAW,
        seed=config["seed"],
    message:
        "Data: the sets of the propagation paper"
    script:
        "../../scripts/voiron2015/scores.py"


rule propagation_scores:
    input:
        plan=PROPAGATION_PLAN,
        code=code("voiron2015/scores.py"),
    output:
        f"{WORK}/propagation/{{part}}/{{study}}/runs{{first}}-{{last}}.csv",
    log:
        f"{LOGS}/propagation/{{part}}/{{study}}/runs{{first}}-{{last}}.log",
    wildcard_constraints:
        part="paper|readings",
        study="counts|small|large|strategies",
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=30,
    params:
        seed=config["seed"],
        n_neighbors=PROPAGATION["n_neighbors"],
        cosc_starts=PROPAGATION["cosc_starts"],
    message:
        "Questions and clustering: {wildcards.part}, {wildcards.study}, runs {wildcards.first} to {wildcards.last}"
    script:
        "../../scripts/voiron2015/scores.py"


rule propagation_further_scores:
    input:
        plan=PROPAGATION_PLAN,
        code=further_code,
    output:
        f"{WORK}/propagation/{{part}}/{{study}}/runs{{first}}-{{last}}.csv",
    log:
        f"{LOGS}/propagation/{{part}}/{{study}}/runs{{first}}-{{last}}.log",
    wildcard_constraints:
        part="ours|added-[^/]+",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=30,
    params:
        seed=config["seed"],
        method=lambda wildcards: FURTHER_METHODS[wildcards.part],
    message:
        "Questions and clustering: {wildcards.part}, {wildcards.study}, runs {wildcards.first} to {wildcards.last}"
    script:
        "../../scripts/voiron2015/scores.py"


rule propagation_noise_scores:
    input:
        plan=PROPAGATION_PLAN,
        code=code("voiron2015/scores.py"),
    output:
        f"{WORK}/propagation/paper/noise/runs{{first}}-{{last}}.csv",
    log:
        f"{LOGS}/propagation/paper/noise/runs{{first}}-{{last}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=30,
    params:
        seed=config["seed"],
        n_neighbors=PROPAGATION["n_neighbors"],
        cosc_starts=PROPAGATION["cosc_starts"],
        rates=PROPAGATION["noise"]["error_rates"],
    message:
        "Questions with wrong answers, runs {wildcards.first} to {wildcards.last}"
    script:
        "../../scripts/voiron2015/scores.py"


rule propagation_figure:
    input:
        plan=PROPAGATION_PLAN,
        scores=figure_scores,
        code=code("voiron2015/results.py"),
    output:
        **figure_files(f"{RESULTS}/propagation/figure{{number}}"),
    log:
        f"{LOGS}/propagation/figure{{number}}.log",
    wildcard_constraints:
        number="|".join(FIGURE_STUDIES),
    conda:
        ENVIRONMENT
    params:
        n_neighbors=PROPAGATION["n_neighbors"],
        cosc_starts=PROPAGATION["cosc_starts"],
    message:
        "Figure {wildcards.number} of the propagation"
    script:
        "../../scripts/voiron2015/results.py"


rule propagation_noise:
    input:
        plan=PROPAGATION_PLAN,
        scores=score_files(["noise"]),
        code=code("voiron2015/results.py"),
    output:
        f"{BREAK_EVEN}.csv",
        f"{BREAK_EVEN}.tex",
        **figure_files(f"{RESULTS}/propagation/noise"),
        table=f"{BREAK_EVEN}.md",
    log:
        f"{LOGS}/propagation/noise.log",
    conda:
        ENVIRONMENT
    params:
        cosc_starts=PROPAGATION["cosc_starts"],
    message:
        "What wrong answers do to propagation"
    script:
        "../../scripts/voiron2015/results.py"


rule propagation_claims:
    input:
        plan=PROPAGATION_PLAN,
        scores=score_files(["counts", "small", "large"])
        + score_files(["small"] if GENRES == BUNDLED else ["small", "large"], ["readings"]),
        code=code("voiron2015/results.py"),
    output:
        f"{RESULTS}/propagation/claims.csv",
        **figure_files(f"{RESULTS}/propagation/readings"),
        md=f"{RESULTS}/propagation/claims.md",
    log:
        f"{LOGS}/propagation/claims.log",
    conda:
        ENVIRONMENT
    params:
        runs=PROPAGATION["runs"],
        reading_runs=propagation_runs("readings"),
        n_neighbors=PROPAGATION["n_neighbors"],
        cosc_starts=PROPAGATION["cosc_starts"],
    message:
        "Verdicts on the propagation paper"
    script:
        "../../scripts/voiron2015/results.py"
