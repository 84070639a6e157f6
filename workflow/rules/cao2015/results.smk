# Cao et al. 2015: tables, figures and verdicts, from the stored scores.

from importlib.util import find_spec

PUBLISHED = shipped("config/published.csv")
TABLE_ROLES = {str(number): role for role, number in face_catalogue.ROLES.items()}
TABLE_NUMBERS = ["1", "2", *TABLE_ROLES]
HAS_NETWORK = bool(present_models(MODELS) and find_spec("dlib"))
FACE_TABLES = [
    *("table1", "table2"),
    *(f"table{number}" for number, role in TABLE_ROLES.items() if sets_in(role)),
    *("comparison", "ablation"),
    *["embedding"] * HAS_NETWORK,
]
FACE_FIGURES = [
    file
    for number in range(2, 9)
    for file in paths(figure_files(f"{RESULTS}/faces/figure{number}"))
    if number != 7 or sets_in("series")
]
FACE_RESULTS = [
    *(file for name in FACE_TABLES for file in paths(table_files(f"{RESULTS}/faces/{name}"))),
    *FACE_FIGURES,
    *paths(claim_files("faces")),
    f"{RESULTS}/faces/scores.csv",
]
READING_SCORES = of_each("readings/by-column.csv", "readings/others.csv")


rule faces:
    input:
        FACE_RESULTS,


for number in TABLE_NUMBERS:

    rule:
        name:
            f"table{number}"
        input:
            paths(table_files(f"{RESULTS}/faces/table{number}")),


rule face_table:
    input:
        scores=table_scores,
        published=PUBLISHED,
        code=code("cao2015/tables.py"),
    output:
        **table_files(f"{RESULTS}/faces/{{name}}"),
    log:
        f"{LOGS}/faces/{{name}}.log",
    wildcard_constraints:
        name="table[1-5]|comparison|embedding",
    conda:
        ENVIRONMENT
    params:
        roles=FACE_SETS,
    message:
        "Faces: {wildcards.name}"
    script:
        "../../scripts/cao2015/tables.py"


use rule face_table as face_ablation with:
    input:
        readings=READING_SCORES,
        scores=face_scores(*(part for part in FACE_JOBS if part != "errors"))
        + face_scores("errors", datasets=sets_in("series")),
        code=code("cao2015/tables.py"),
    output:
        **table_files(f"{RESULTS}/faces/ablation"),
        scores=f"{RESULTS}/faces/scores.csv",
    log:
        f"{LOGS}/faces/ablation.log",
    params:
        settings=lambda _: reading_settings(),
    message:
        "Table of the ablation, and every run's scores"


rule face_figure:
    input:
        unpack(figure_inputs),
        published=PUBLISHED,
        code=code("cao2015/figures.py"),
    output:
        **figure_files(f"{RESULTS}/faces/figure{{number}}"),
    log:
        f"{LOGS}/faces/figure{{number}}.log",
    wildcard_constraints:
        number="[2-8]",
    conda:
        ENVIRONMENT
    params:
        roles=FACE_SETS,
        plans={name: plan.repetitions(config["seed"], JOBS) for name, plan in PLANS.items()},
    message:
        "Faces: figure{wildcards.number}"
    script:
        "../../scripts/cao2015/figures.py"


rule face_claims:
    input:
        readings=READING_SCORES,
        published=PUBLISHED,
        code=code("cao2015/claims.py"),
    output:
        **claim_files("faces"),
    log:
        f"{LOGS}/faces/claims.log",
    conda:
        ENVIRONMENT
    params:
        roles=FACE_SETS,
        settings=lambda _: reading_settings(),
    message:
        "Verdicts on the face paper"
    script:
        "../../scripts/cao2015/claims.py"
