# The default method and other tools, on the same draws of pairs: runs to rows, and rows to pages.

from benchmarks.comparison import datasets as benchmark_sets
from benchmarks.comparison.plan import TOOLS, Plan

try:
    PLAN = Plan(BENCHMARK, RAW, FACE_SETS)
except ValueError as error:
    raise WorkflowError(str(error)) from None
FIGURE_SUFFIXES = (".png", ".pdf", ".csv")
# What a page makes beside its .md and .csv.
PAGE_EXTRAS = {
    "peers": [".readme.md"],
    "pccc": expand("-noisy{suffix}", suffix=FIGURE_SUFFIXES),
    "wrong-pairs": expand("-{name}{suffix}", name=["ari", "reliability"], suffix=FIGURE_SUFFIXES),
}
COMPARISONS = [page for page, runs in PLAN.runs.items() if runs]


# Like `fetch`, it declares no output, so that no other target can call on it.
rule fetch_benchmark:
    log:
        f"{LOGS}/fetch_benchmark.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        mirror=config["mirror"],
        raw_dir=RAW,
        table="benchmark-sources.csv",
    message:
        f"Fetch the benchmark's data into {RAW}"
    script:
        "../../scripts/cao2015/fetch.py"


rule benchmark_views:
    input:
        faces=f"{FACE_WORK}/faces.npz",
        samples=f"{FACE_WORK}/constraints/main.pickle",
        features=FACE_VIEWS,
        code=code("benchmarks/views.py"),
    output:
        f"{WORK}/benchmark/{{dataset}}-views.npz",
    log:
        f"{LOGS}/benchmark/{{dataset}}-views.log",
    conda:
        ENVIRONMENT
    message:
        "Benchmark: the views of {wildcards.dataset}"
    script:
        "../../scripts/benchmarks/views.py"


# A job for each tool: a change to ours reruns no peer, and a peer's import affects no other tool.
rule benchmark_runs:
    input:
        data=job_data,
        code=job_code,
    output:
        f"{WORK}/benchmark/{{page}}/{{group}}/{{tool}}.csv",
    log:
        f"{LOGS}/benchmark/{{page}}/{{group}}/{{tool}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        runs=lambda wildcards: list(map(tuple, job_runs(wildcards))),
        views=job_views,
        raw_dir=RAW,
        seed=config["seed"],
        limit=BENCHMARK["limit"],
    message:
        "Benchmark: {wildcards.tool} on the {wildcards.group} data, for {wildcards.page}"
    script:
        "../../scripts/benchmarks/runs.py"


for page in COMPARISONS:
    stem, maker = f"{RESULTS}/benchmark/{page}", page.replace("-", "_")

    rule:
        name:
            f"benchmark_{maker}"
        input:
            rows=[f"{WORK}/benchmark/{job}.csv" for job in PLAN.jobs_of(page)],
            published=[shipped(f"data/pccc-published{part}.csv") for part in ("", "-noisy")],
            code=code("benchmarks/comparison.py", *BENCHMARK_FILES),
        output:
            [stem + extra for extra in PAGE_EXTRAS.get(page, [])],
            **page_files(stem),
        log:
            f"{LOGS}/benchmark/{page}.log",
        conda:
            ENVIRONMENT
        params:
            maker=maker,
            runs=list(map(tuple, PLAN.runs[page])),
            left_out=PLAN.left_out,
        message:
            f"Benchmark: the page {page}"
        script:
            "../../scripts/benchmarks/comparison.py"
