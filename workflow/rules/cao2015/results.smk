# Cao et al. 2015: tables, figures and verdicts, from the stored scores.

from importlib.util import find_spec

PUBLISHED = shipped("config/published.csv")
TABLE_NUMBERS = "12345"
TABLE_ROLES = {"3": "film", "4": "series", "5": "web"}
SERIES_SETS = [name for name, role in FACE_SETS.items() if role == "series"]
HAS_NETWORK = bool(present_models(MODELS) and find_spec("dlib"))

FACE_TABLE_STEMS = [
    *(f"{RESULTS}/faces/table{number}" for number in TABLE_NUMBERS),
    f"{RESULTS}/faces/ablation",
    *([f"{RESULTS}/faces/embedding"] if HAS_NETWORK else []),
]
FACE_FIGURES = [
    file
    for number in range(2, 9)
    for file in paths(figure_files(f"{RESULTS}/faces/figure{number}"))
]
FACE_RESULTS = [
    *(file for stem in FACE_TABLE_STEMS for file in paths(table_files(stem))),
    *FACE_FIGURES,
    *paths(page_files(f"{RESULTS}/faces/claims")),
    f"{RESULTS}/faces/scores.csv",
]


CURVE_SCORES = {
    "4": face_scores("links", [*STUDY_METHODS["features"], "CMVFC"]) + face_scores("features"),
    "5": face_scores("links", STUDY_METHODS["sampling"]) + face_scores("sampling"),
    "6": face_scores("weights"),
}
CLAIM_SCORES = [
    *(file for study in ("steps", "links", "features", "sampling") for file in face_scores(study)),
    *face_scores("errors", datasets=SERIES_SETS),
]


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
        number=f"[{TABLE_NUMBERS}]",
    conda:
        ENVIRONMENT
    message:
        "Table {wildcards.number}"
    script:
        "../../scripts/cao2015/tables.py"


rule face_ablation:
    input:
        scores=face_scores("ablation"),
        code=code("cao2015/tables.py"),
    output:
        **table_files(f"{RESULTS}/faces/ablation"),
    log:
        f"{LOGS}/faces/ablation.log",
    conda:
        ENVIRONMENT
    message:
        "Table of the ablation"
    script:
        "../../scripts/cao2015/tables.py"


rule face_network_table:
    input:
        scores=[
            file
            for name in FACE_SETS
            for study, method in (("links", "CMVFC"), ("network", "dlib"))
            for file in face_scores(study, [method], [name])
        ],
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
        scores=face_scores("links", ["HMRF-com", "CMVFC"]),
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
        scores=face_scores("errors", datasets=SERIES_SETS),
        faces=of_each("faces.npz", SERIES_SETS),
        samples=of_each("constraints/errors.pickle", SERIES_SETS),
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
        scores=CLAIM_SCORES,
        embeddings=of_each("embeddings.pickle"),
        published=PUBLISHED,
        code=code("cao2015/tables.py"),
    output:
        **page_files(f"{RESULTS}/faces/claims"),
    log:
        f"{LOGS}/faces/claims.log",
    conda:
        ENVIRONMENT
    params:
        roles=FACE_SETS,
    message:
        "Verdicts on the face paper"
    script:
        "../../scripts/cao2015/tables.py"


rule face_all_scores:
    input:
        scores=CLAIM_SCORES + face_scores("weights") + face_scores("ablation"),
        code=code("cao2015/tables.py"),
    output:
        f"{RESULTS}/faces/scores.csv",
    log:
        f"{LOGS}/faces/scores.log",
    conda:
        ENVIRONMENT
    message:
        "Every run's scores"
    script:
        "../../scripts/cao2015/tables.py"
