# The functions that this folder's rules call.


def job_runs(wildcards):
    return PLAN.jobs[f"{wildcards.page}/{wildcards.group}/{wildcards.tool}"]


def job_views(wildcards):
    names = {run.dataset for run in job_runs(wildcards) if run.group == benchmark_sets.VIEWS}
    return {name: f"{WORK}/benchmark/{name}.npz" for name in sorted(names)}


def job_data(wildcards):
    names = {run.dataset for run in job_runs(wildcards)}
    records = [record for name, record in benchmark_sets.DATA_SETS.items() if name in names]
    return [*job_views(wildcards).values(), *(f for record in records for f in record.files(RAW))]


def job_code(wildcards):
    return code("benchmarks/runs.py", *BENCHMARK_FILES)


def benchmark_code(wildcards):
    presets = VIDEO_MODULES if wildcards.name == "video" else []
    command = ["cli.cluster"] if wildcards.name == "speed" else []
    return code("benchmarks/pages.py", *BENCHMARK_FILES, *presets, *command)
