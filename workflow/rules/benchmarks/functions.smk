# The functions that this folder's rules call.


def benchmark_code(module, *named):
    """A module of the benchmark, library modules that it loads by name, and all their imports."""
    files = [ROOT / f"workflow/benchmarks/{module}.py", *map(module_file, named)]
    return code("benchmark.py") + list(map(str, with_imports(files, ROOT / "workflow")))


def job_runs(wildcards):
    return [run for run, job in PLAN.job_of.items() if job == f"{wildcards.page}/{wildcards.tool}"]


def job_sets(wildcards):
    """The table's rows for a job's data sets, with the files that it reads."""
    records = {}
    for name in sorted({run[0] for run in job_runs(wildcards)}):
        record = PLAN.sets[name]
        made = [f"{WORK}/benchmark/{name}.npz"] if record["format"] in EMBEDDED else []
        files = [str(file) for file in PLAN.files[name] if file.suffix != ".jpg"]
        records[name] = record | {"paths": made + files}
    return records


def run_arguments(wildcards):
    return {
        "runs": sorted(job_runs(wildcards)),
        "module": f"benchmarks.{TOOLS[wildcards.tool].module}",
        "sets": job_sets(wildcards),
        "seed": config["seed"],
        "limit": BENCHMARK["limit"],
    }


def comparison(name, runs):
    files = sorted({f"{WORK}/benchmark/{PLAN.job_of[run]}.csv" for run in runs})
    arguments = {"name": name, "files": files, "runs": runs, "left_out": PLAN.left_out}
    return Subject("comparisons:page", arguments, files)


def page_code(wildcards):
    subject = SUBJECTS[wildcards.name]
    return benchmark_code(subject.function.partition(":")[0], *subject.modules)
