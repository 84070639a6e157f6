# Both papers together: the verdicts, one page of everything, and the docs.


include: "functions.smk"


# The captions of the tables and figures that the pages show.
SHOWN = [
    file
    for file in FACE_RESULTS + PROPAGATION_RESULTS
    if file.endswith(".md") and Path(file).stem != "claims"
]
PAPERS = expand(f"{WORK}/{{paper}}/findings.pickle", paper=["faces", "propagation"])
SUMMARY_RESULTS = expand(
    f"{RESULTS}/{{name}}", name=["claims.md", "verdicts.csv", "effects.png", "summary.html"]
)


report: "../../report/workflow.rst"


rule figures:
    input:
        FACE_FIGURES,
        PROPAGATION_FIGURES,


rule claims:
    input:
        papers=PAPERS,
        code=code("summary/pages.py"),
    output:
        **figure_files(f"{RESULTS}/effects"),
        page=f"{RESULTS}/claims.md",
        verdicts=reported(f"{RESULTS}/verdicts.csv", "verdicts"),
    log:
        f"{LOGS}/claims.log",
    conda:
        ENVIRONMENT
    message:
        "Verdicts on both papers"
    script:
        "../../scripts/summary/pages.py"


use rule claims as summary with:
    input:
        FACE_RESULTS + PROPAGATION_RESULTS + SUMMARY_RESULTS[:-1],
        [file for files in DATA_FILES.values() for file in files],
        module_file("papers.common.summary").with_suffix(".html"),
        shown=SHOWN,
        papers=PAPERS,
        code=code("summary/pages.py"),
    output:
        page=reported(f"{RESULTS}/summary.html", "summary"),
        provenance=f"{RESULTS}/provenance.csv",
    log:
        f"{LOGS}/summary.log",
    params:
        data=DATA_FILES,
    message:
        "One page of all results"


# It declares no output, so that a failed run cannot delete the committed pages.
rule docs:
    input:
        SUMMARY_RESULTS,
        shown=shown_in_docs,
        papers=PAPERS,
        benchmarks=[page for page in BENCHMARK_PAGES if Path(page).exists()],
    log:
        f"{LOGS}/docs.log",
    localrule: True
    conda:
        ENVIRONMENT
    message:
        "Refresh docs/results and the README's findings"
    script:
        "../../scripts/summary/pages.py"
