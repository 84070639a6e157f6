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
    "figure7": ["small"],
    "figure8": ["counts"],
    "figure9": ["small", "large"],
    "figure10": ["counts", "small", "strategies"],
    "noise": ["noise"],
}
TABLE_STUDIES = {"break-even": ["noise"], "rule3": ["counts", "small", "large"]}
PROPAGATION_FIGURES = [
    file for name in FIGURE_STUDIES for file in paths(figure_files(f"{RESULTS}/propagation/{name}"))
]
PROPAGATION_RESULTS = [
    *PROPAGATION_FIGURES,
    *(f for name in TABLE_STUDIES for f in paths(table_files(f"{RESULTS}/propagation/{name}"))),
    *paths(claim_files("propagation")),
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
        code=propagation_code,
    output:
        f"{WORK}/propagation/{{part}}/{{study}}/runs{{first}}-{{last}}.csv",
    log:
        f"{LOGS}/propagation/{{part}}/{{study}}/runs{{first}}-{{last}}.log",
    wildcard_constraints:
        part="paper|readings|ours|added-[^/]+",
        study="|".join(RUNS_A_JOB),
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
        method=lambda wildcards: FURTHER_METHODS.get(wildcards.part),
        rates=lambda wildcards: PROPAGATION["noise"]["error_rates"] * (wildcards.study == "noise"),
    message:
        "Questions and clustering: {wildcards.part}, {wildcards.study}, runs {wildcards.first} to {wildcards.last}"
    script:
        "../../scripts/voiron2015/scores.py"


rule propagation_figure:
    input:
        plan=PROPAGATION_PLAN,
        scores=figure_scores,
        code=code("voiron2015/results.py"),
    output:
        **figure_files(f"{RESULTS}/propagation/{{name}}"),
    log:
        f"{LOGS}/propagation/{{name}}.log",
    wildcard_constraints:
        name="|".join(FIGURE_STUDIES),
    conda:
        ENVIRONMENT
    params:
        n_neighbors=PROPAGATION["n_neighbors"],
        cosc_starts=PROPAGATION["cosc_starts"],
    message:
        "Propagation: {wildcards.name}"
    script:
        "../../scripts/voiron2015/results.py"


use rule propagation_figure as propagation_table with:
    output:
        **table_files(f"{RESULTS}/propagation/{{name}}"),
    wildcard_constraints:
        name="|".join(TABLE_STUDIES),


rule propagation_claims:
    input:
        plan=PROPAGATION_PLAN,
        scores=score_files(["counts", "small", "large"])
        + score_files(["small"] if GENRES == BUNDLED else ["small", "large"], ["readings"]),
        code=code("voiron2015/results.py"),
    output:
        **claim_files("propagation"),
    log:
        f"{LOGS}/propagation/claims.log",
    conda:
        ENVIRONMENT
    params:
        runs=propagation_runs("readings"),
        n_neighbors=PROPAGATION["n_neighbors"],
    message:
        "Verdicts on the propagation paper"
    script:
        "../../scripts/voiron2015/results.py"
