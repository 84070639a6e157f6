# Both papers together: the verdicts, one page of everything, and the docs.


include: "functions.smk"


SHOWN = [
    *(f"{stem}.md" for stem in FACE_TABLE_STEMS),
    *(file for file in FACE_FIGURES + PROPAGATION_FIGURES if file.endswith(".png")),
    f"{BREAK_EVEN}.md",
]
SHOWN = [file for file in SHOWN if Path(file).stem != "readings"]  # Those go with the verdicts.
PAPER_TESTS = expand(
    f"{RESULTS}/{{paper}}/{{name}}",
    paper=["faces", "propagation"],
    name=["claims.md", "readings.csv", "readings.png"],
)
SUMMARY_RESULTS = expand(
    f"{RESULTS}/{{name}}", name=["claims.md", "verdicts.csv", "provenance.csv", "summary.html"]
)


report: "../../report/workflow.rst"


rule figures:
    input:
        FACE_FIGURES,
        PROPAGATION_FIGURES,


rule claims:
    input:
        PAPER_TESTS,
        code=code("summary/pages.py"),
    output:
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


rule provenance:
    input:
        data=[file for files in DATA_FILES.values() for file in files],
        results=FACE_RESULTS + PROPAGATION_RESULTS,
        code=code("summary/pages.py"),
    output:
        f"{RESULTS}/provenance.csv",
    log:
        f"{LOGS}/provenance.log",
    conda:
        ENVIRONMENT
    params:
        data=DATA_FILES,
    message:
        "Versions and checksums"
    script:
        "../../scripts/summary/pages.py"


rule summary:
    input:
        shown=SHOWN,
        tests=PAPER_TESTS,
        template=module_file("papers.common.summary").with_suffix(".html"),
        provenance=f"{RESULTS}/provenance.csv",
        code=code("summary/pages.py"),
    output:
        reported(f"{RESULTS}/summary.html", "summary"),
    log:
        f"{LOGS}/summary.log",
    conda:
        ENVIRONMENT
    message:
        "One page of all results"
    script:
        "../../scripts/summary/pages.py"


# It declares no output, so that a failed run cannot delete the committed pages.
rule docs:
    input:
        SUMMARY_RESULTS,
        shown=shown_in_docs,
        benchmarks=[page for page in BENCHMARK_PAGES if Path(page).exists()],
    log:
        f"{LOGS}/docs.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        results=lambda _, input: Path(input[0]).parent,
    message:
        "Refresh docs/results and the README's findings"
    script:
        "../../scripts/summary/pages.py"
