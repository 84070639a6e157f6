# Speed, memory and accuracy against the targets. Nothing is downloaded: what is absent is left out.

BENCHMARK = config["benchmark"]
# The benchmark is no part of the library, so its jobs are told where it is.
sys.path.insert(0, shipped("workflow"))
os.environ.update(PYTHONPATH=os.pathsep.join(filter(None, [sys.path[0], os.getenv("PYTHONPATH")])))
BENCHMARK_FILES = sorted((ROOT / "workflow/benchmarks").rglob("*.py"))


include: "functions.smk"
include: "comparison.smk"
include: "video.smk"


BLIP = fetched_files("blip10000-42")
SIZED = {"size": BENCHMARK["size"], "seed": config["seed"]}
ON_GENRES = {
    "names": ["digits", *(["blip10000-42"] if BLIP else [])],
    "raw_dir": RAW,
    "seed": config["seed"],
}
# Each page's module in benchmarks, its function, its arguments and the files it reads.
MEASURES = {
    "coding": ("coding", "coding_benchmark", SIZED, []),
    "closure": ("propagation", "closure_benchmark", SIZED, []),
    "questions": ("propagation", "questions_benchmark", ON_GENRES, BLIP),
    "cosc": ("cosc", "cosc_benchmark", ON_GENRES, BLIP),
    "scale": ("scale", "scale_benchmark", SIZED, []),
    "speed": ("speed", "speed_benchmark", SIZED, []),
    "video": ("video", "video_benchmark", ON_FILM, VIDEO_INPUTS),
}
BENCHMARK_PAGES = [f"{RESULTS}/benchmark/{name}.md" for name in [*COMPARISONS, *MEASURES]]


rule benchmark:
    input:
        BENCHMARK_PAGES,


for measure in MEASURES:

    rule:
        name:
            f"benchmark_{measure}"
        input:
            f"{RESULTS}/benchmark/{measure}.md",


rule benchmark_page:
    input:
        data=lambda wildcards: MEASURES[wildcards.name][3],
        code=benchmark_code,
    output:
        **page_files(f"{RESULTS}/benchmark/{{name}}"),
    log:
        f"{LOGS}/benchmark/{{name}}.log",
    wildcard_constraints:
        name="|".join(MEASURES),
    conda:
        ENVIRONMENT
    # A timed job has the machine to itself.
    threads: workflow.resource_settings.cores or 2
    resources:
        mem_mb=8000,
        runtime=60,
    params:
        measure=lambda wildcards: MEASURES[wildcards.name][:2],
        arguments=lambda wildcards: MEASURES[wildcards.name][2],
    message:
        "Benchmark: {wildcards.name}"
    script:
        "../../scripts/benchmarks/pages.py"
