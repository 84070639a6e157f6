# Voiron et al. 2015: figures 7 to 10 and the verdicts on its claims.

from pairclust.papers.voiron2015.genre_choice import choose_genres, genre_files, genres_notice


include: "functions.smk"


PROPAGATION = config["propagation"]
GENRES = choose_genres(RAW, PROPAGATION["genres"])
DATA_NOTICES.append(genres_notice(GENRES, RAW))
DATA_FILES |= {"digits": [], GENRES: genre_files(GENRES, RAW)}
PROPAGATION_PLAN = f"{WORK}/propagation/plan.pickle"
RUNS_A_JOB = {"counts": 1000, "small": 5, "large": 1, "strategies": 2}
FIGURE_STUDIES = {
    "7": ["small"],
    "8": ["counts"],
    "9": ["small", "large"],
    "10": ["counts", "small", "strategies"],
}
PROPAGATION_FIGURES = expand(
    f"{RESULTS}/propagation/figure{{number}}.{{kind}}",
    number=FIGURE_STUDIES,
    kind=["pdf", "png", "csv"],
)
PROPAGATION_RESULTS = [
    *PROPAGATION_FIGURES,
    f"{RESULTS}/propagation/claims.md",
    f"{RESULTS}/propagation/claims.csv",
]


rule propagation:
    input:
        PROPAGATION_RESULTS,


rule propagation_plan:
    input:
        data=genre_files(GENRES, RAW),
        code=code("voiron2015/plan.py"),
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
        "../../scripts/voiron2015/plan.py"


rule propagation_scores:
    input:
        plan=PROPAGATION_PLAN,
        code=code("voiron2015/scores.py", "papers.voiron2015.studies"),
    output:
        f"{WORK}/propagation/{{study}}/runs{{first}}-{{last}}.csv",
    log:
        f"{LOGS}/propagation/{{study}}/runs{{first}}-{{last}}.log",
    wildcard_constraints:
        study="|".join(RUNS_A_JOB),
        first=r"\d+",
        last=r"\d+",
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
        "Questions and clustering: {wildcards.study}, runs {wildcards.first} to {wildcards.last}"
    script:
        "../../scripts/voiron2015/scores.py"


rule propagation_figure:
    input:
        plan=PROPAGATION_PLAN,
        scores=lambda wildcards: study_scores(*FIGURE_STUDIES[wildcards.number]),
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
        cosc_starts=PROPAGATION["cosc_starts"],
    message:
        "Figure {wildcards.number} of the propagation"
    script:
        "../../scripts/voiron2015/results.py"


rule propagation_claims:
    input:
        plan=PROPAGATION_PLAN,
        scores=study_scores("counts", "small", "large"),
        code=code("voiron2015/results.py"),
    output:
        **page_files(f"{RESULTS}/propagation/claims"),
    log:
        f"{LOGS}/propagation/claims.log",
    conda:
        ENVIRONMENT
    params:
        runs=PROPAGATION["runs"],
        cosc_starts=PROPAGATION["cosc_starts"],
    message:
        "Verdicts on the propagation paper"
    script:
        "../../scripts/voiron2015/results.py"
