# The functions that this folder's rules call.


def propagation_runs(part):
    """The runs of each study that a part of the scores has."""
    fewer = {"readings": "reading_runs", "ours": "default_method_runs"}.get(part)
    runs = dict(PROPAGATION["runs"])
    if GENRES == BUNDLED:
        runs["large"] = min(runs["large"], PROPAGATION["bundled_runs"])
    if fewer:
        return {study: min(count, runs[study]) for study, count in PROPAGATION[fewer].items()}
    return runs if part == "paper" else runs | {"counts": 0}


def score_files(studies, parts=("paper",)):
    """Each file holds a batch of runs. Only the paper's methods are costly enough to split up."""
    files = []
    for part in parts:
        for study in studies:
            runs = propagation_runs(part).get(study, 0)
            batch = RUNS_A_JOB[study] if part in ("paper", "readings") else max(runs, 1)
            for first in range(0, runs, batch):
                last = min(first + batch, runs) - 1
                files.append(f"{WORK}/propagation/{part}/{study}/runs{first}-{last}.csv")
    return files


def figure_scores(wildcards):
    name = wildcards.name
    further = [part for part in FURTHER_METHODS if part != "ours" or name == "figure9"]
    parts = ["paper", *further * name.startswith("figure")]
    return score_files((FIGURE_STUDIES | TABLE_STUDIES)[name], parts)


def further_methods():
    """The methods beside the paper's, by their part of the scores. A wrong one is refused here."""
    methods = {"ours": {"estimator": "ConstrainedSpectral"}}
    for name, entry in PROPAGATION["methods"].items():
        try:
            find_method(entry["estimator"]).build(2, 0, entry.get("arguments"))
        except ValueError as error:
            raise WorkflowError(f"propagation.methods.{name}: {error}") from None
        methods[f"added-{quote(str(name), safe='')}"] = {"name": str(name), **entry}
    return methods


def propagation_code(wildcards):
    entry = FURTHER_METHODS.get(wildcards.part)
    files = find_method(entry["estimator"]).source_files() if entry else []
    return code("voiron2015/scores.py", *map(Path, files))


def plan_settings():
    """Without what cannot touch the plan, so that it cannot rerun every job."""
    unused = ["genres", "n_neighbors", "cosc_starts", "methods"]
    unused += ["bundled_runs", "reading_runs", "default_method_runs"]
    settings = {key: value for key, value in PROPAGATION.items() if key not in unused}
    noise = {key: value for key, value in settings["noise"].items() if key != "error_rates"}
    return settings | {"runs": {"large": PROPAGATION["runs"]["large"]}, "noise": noise}
