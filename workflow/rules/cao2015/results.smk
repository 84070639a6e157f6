# Cao et al. 2015: tables, figures and verdicts, from the stored scores.

from importlib.util import find_spec

PUBLISHED = shipped("config/published.csv")
TABLE_ROLES = {str(number): role for role, number in face_catalogue.ROLES.items()}
TABLE_NUMBERS = ["1", "2", *TABLE_ROLES]
HAS_NETWORK = bool(present_models(MODELS) and find_spec("dlib"))

FACE_TABLE_STEMS = [
    f"{RESULTS}/faces/{name}"
    for name in (
        *("table1", "table2"),
        *(f"table{number}" for number, role in TABLE_ROLES.items() if sets_in(role)),
        *("comparison", "ablation"),
        *["embedding"] * HAS_NETWORK,
    )
]
FACE_FIGURES = [
    file
    for number in range(2, 9)
    for file in paths(figure_files(f"{RESULTS}/faces/figure{number}"))
    if number != 7 or SERIES_SETS
]
FACE_RESULTS = [
    *(file for stem in FACE_TABLE_STEMS for file in paths(table_files(stem))),
    *FACE_FIGURES,
    *paths(page_files(f"{RESULTS}/faces/claims")),
    *paths(figure_files(f"{RESULTS}/faces/readings")),
    f"{RESULTS}/faces/scores.csv",
]

CURVE_SCORES = {
    "4": face_scores("subspace", "baselines"),
    "5": face_scores("subspace", "baselines", "sampling-subspace", "sampling-baselines"),
    "6": face_scores("weights"),
}
PAPERS_SCORES = [
    *face_scores(*(part for part in JOBS if part != "errors")),
    *face_scores("errors", datasets=SERIES_SETS),
]
READING_SCORES = of_each("readings/by-column.csv", "readings/others.csv")


rule face_table:
    input:
        scores=table_scores,
        published=PUBLISHED,
        code=code("cao2015/tables.py"),
    output:
        **table_files(f"{RESULTS}/faces/table{{number}}"),
    log:
        f"{LOGS}/faces/table{{number}}.log",
    wildcard_constraints:
        number="|".join(TABLE_NUMBERS),
    conda:
        ENVIRONMENT
    message:
        "Table {wildcards.number}"
    script:
        "../../scripts/cao2015/tables.py"


rule face_comparison:
    input:
        scores=face_scores("subspace", *ADDED_JOBS),
        code=code("cao2015/tables.py"),
    output:
        **table_files(f"{RESULTS}/faces/comparison"),
    log:
        f"{LOGS}/faces/comparison.log",
    conda:
        ENVIRONMENT
    message:
        "Table of the added methods against CMVFC"
    script:
        "../../scripts/cao2015/tables.py"


rule face_network_table:
    input:
        scores=face_scores("subspace") + of_each("network.csv"),
        code=code("cao2015/tables.py"),
    output:
        **table_files(f"{RESULTS}/faces/embedding"),
    log:
        f"{LOGS}/faces/embedding.log",
    conda:
        ENVIRONMENT
    message:
        "Table of the embedding method"
    script:
        "../../scripts/cao2015/tables.py"


rule face_ablation:
    input:
        readings=READING_SCORES,
        scores=PAPERS_SCORES + face_scores(*ADDED_JOBS),
        code=code("cao2015/ablation.py"),
    output:
        **table_files(f"{RESULTS}/faces/ablation"),
        scores=f"{RESULTS}/faces/scores.csv",
    log:
        f"{LOGS}/faces/ablation.log",
    conda:
        ENVIRONMENT
    params:
        settings=lambda _: reading_settings(),
    message:
        "Table of the ablation, and every run's scores"
    script:
        "../../scripts/cao2015/ablation.py"


rule face_matrices:
    input:
        embeddings=of_each("embeddings.pickle"),
        code=code("cao2015/figures.py"),
    output:
        **figure_files(f"{RESULTS}/faces/figure{{number}}"),
    log:
        f"{LOGS}/faces/figure{{number}}.log",
    wildcard_constraints:
        number="2|8",
    conda:
        ENVIRONMENT
    message:
        "Figure {wildcards.number} of the faces"
    script:
        "../../scripts/cao2015/figures.py"


rule face_gallery:
    input:
        scores=face_scores("subspace", "baselines"),
        faces=of_each("faces.npz"),
        samples=of_each("constraints/main.pickle"),
        code=code("cao2015/figures.py"),
    output:
        **figure_files(f"{RESULTS}/faces/figure3"),
    log:
        f"{LOGS}/faces/figure3.log",
    conda:
        ENVIRONMENT
    message:
        "Figure 3 of the faces"
    script:
        "../../scripts/cao2015/figures.py"


rule face_curves:
    input:
        scores=lambda wildcards: CURVE_SCORES[wildcards.number],
        code=code("cao2015/figures.py"),
    output:
        **figure_files(f"{RESULTS}/faces/figure{{number}}"),
    log:
        f"{LOGS}/faces/figure{{number}}.log",
    wildcard_constraints:
        number="|".join(CURVE_SCORES),
    conda:
        ENVIRONMENT
    params:
        defaults={name: FACES["clustering"][name] for name in ("alpha", "beta", "gamma")},
    message:
        "Figure {wildcards.number} of the faces"
    script:
        "../../scripts/cao2015/figures.py"


rule face_errors:
    input:
        scores=lambda _: face_scores("errors", datasets=required_sets("series")),
        faces=of_each("faces.npz", datasets=SERIES_SETS),
        samples=of_each("constraints/errors.pickle", datasets=SERIES_SETS),
        code=code("cao2015/figures.py"),
    output:
        **figure_files(f"{RESULTS}/faces/figure7"),
    log:
        f"{LOGS}/faces/figure7.log",
    conda:
        ENVIRONMENT
    params:
        threshold=FACES["length_threshold"],
    message:
        "Figure 7 of the faces"
    script:
        "../../scripts/cao2015/figures.py"


rule face_claims:
    input:
        scores=PAPERS_SCORES,
        readings=READING_SCORES,
        published=PUBLISHED,
        code=code("cao2015/claims.py"),
    output:
        **figure_files(f"{RESULTS}/faces/readings"),
        tests=f"{RESULTS}/faces/claims.csv",
        page=f"{RESULTS}/faces/claims.md",
    log:
        f"{LOGS}/faces/claims.log",
    conda:
        ENVIRONMENT
    params:
        roles=FACE_SETS,
        settings=lambda _: reading_settings(),
    message:
        "The face paper's claims, as configured and under every reading"
    script:
        "../../scripts/cao2015/claims.py"
