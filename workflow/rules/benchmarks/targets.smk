# Accuracy, time and memory against stated targets. What is not fetched or installed is left out.

from collections import namedtuple

# The benchmark is no part of the library, so its jobs are told where it is.
sys.path.insert(0, shipped("workflow"))
os.environ.update(PYTHONPATH=os.pathsep.join(filter(None, [sys.path[0], os.getenv("PYTHONPATH")])))

from benchmarks.plan import EMBEDDED, TOOLS, Plan


include: "functions.smk"
include: "video.smk"


BENCHMARK = config["benchmark"]
try:
    PLAN = Plan(BENCHMARK, RAW, bool(present_models(MODELS)))
except ValueError as error:
    raise WorkflowError(str(error)) from None
BLIP = fetched_files("blip10000-42")
SIZED = {"size": BENCHMARK["size"], "seed": config["seed"]}
# A page's function and arguments, the files that it reads, and the modules that it loads by name.
Subject = namedtuple("Subject", "function arguments files modules", defaults=([], []))
SUBJECTS = {name: comparison(name, runs) for name, runs in PLAN.runs.items() if runs} | {
    "speed": Subject("speed:speed_benchmark", SIZED, modules=["cli.cluster"]),
    "coding": Subject("coding:coding_benchmark", SIZED),
    "closure": Subject("closure:closure_benchmark", SIZED),
    "cosc": Subject("cosc:cosc_benchmark", {"genres": BLIP, "seed": config["seed"]}, BLIP),
    "video": Subject("video:video_benchmark", ON_FILM, VIDEO_INPUTS, VIDEO_MODULES),
}
BENCHMARK_PAGES = [f"{RESULTS}/benchmark/{name}.md" for name in SUBJECTS]


rule benchmark:
    input:
        BENCHMARK_PAGES,


for name in SUBJECTS:

    rule:
        name:
            f"benchmark_{name.replace('-', '_')}"
        input:
            f"{RESULTS}/benchmark/{name}.md",


use rule fetch as fetch_benchmark with:
    log:
        f"{LOGS}/fetch_benchmark.log",
    params:
        mirror=config["mirror"],
        raw_dir=RAW,
        table="benchmark-sources.csv",
    message:
        f"Fetch the benchmark's data into {RAW}"


rule benchmark_data:
    input:
        data=lambda wildcards: PLAN.files[wildcards.name],
        code=benchmark_code("embedded"),
    output:
        f"{WORK}/benchmark/{{name}}.npz",
    log:
        f"{LOGS}/benchmark/{{name}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=4000,
        runtime=30,
    params:
        form=lambda wildcards: PLAN.sets[wildcards.name]["format"],
        models=str(MODELS),
    message:
        "Benchmark: embed {wildcards.name}"
    script:
        "../../scripts/benchmark.py"


# A job for each tool: a change to ours reruns no peer, and a peer's import affects no other tool.
rule benchmark_runs:
    input:
        data=lambda wildcards: [f for row in job_sets(wildcards).values() for f in row["paths"]],
        code=lambda wildcards: benchmark_code("runs") + benchmark_code(TOOLS[wildcards.tool].module),
    output:
        f"{WORK}/benchmark/{{page}}/{{tool}}.csv",
    log:
        f"{LOGS}/benchmark/{{page}}/{{tool}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        arguments=run_arguments,
    message:
        "Benchmark: {wildcards.tool}, for {wildcards.page}"
    script:
        "../../scripts/benchmark.py"


rule benchmark_page:
    input:
        data=lambda wildcards: SUBJECTS[wildcards.name].files,
        code=page_code,
    output:
        **page_files(f"{RESULTS}/benchmark/{{name}}"),
    log:
        f"{LOGS}/benchmark/{{name}}.log",
    wildcard_constraints:
        name="|".join(SUBJECTS),
    conda:
        ENVIRONMENT
    # A timed job has the machine to itself.
    threads: lambda wildcards: 1 if wildcards.name in PLAN.runs else workflow.resource_settings.cores or 2
    resources:
        mem_mb=8000,
        runtime=60,
    params:
        function=lambda wildcards: SUBJECTS[wildcards.name].function,
        arguments=lambda wildcards: SUBJECTS[wildcards.name].arguments,
        full_size=BENCHMARK["size"] == 1,
    message:
        "Benchmark: the page {wildcards.name}"
    script:
        "../../scripts/benchmark.py"
