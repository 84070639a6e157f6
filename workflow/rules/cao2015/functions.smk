# The functions that this folder's rules call.


def face_spec(dataset):
    """The part of a user's entry that says where the data is."""
    entry = FACES["datasets"].get(dataset)
    return entry and {key: entry[key] for key in ("layout", "path", "tracks") if key in entry}


def repetitions(wildcards):
    return PLANS[wildcards.dataset].repetitions(
        config["seed"], FACE_JOBS.get(wildcards.get("part"), ())
    )


def arms_of(wildcards):
    """A job without a part gets CMVFC with all links."""
    plan, part = PLANS[wildcards.dataset], wildcards.get("part")
    return plan.arms(FACE_JOBS[part]) if part else [plan.arm("CMVFC")]


def methods_of(part):
    return {name: FACE_METHODS[name] for names in FACE_JOBS[part].values() for name in names}


def compiled_for(wildcards):
    kinds = {method.kind for method in methods_of(wildcards.part).values()}
    return expand(COMPILED, kind=sorted(kinds & {SUBSPACE, BASELINE}))


def with_methods(script, methods):
    """A script's source files and those of the methods that it loads by name."""
    found = [find_method(method.estimator) for method in methods.values()]
    return code(script, *(Path(file) for method in found for file in method.source_files()))


def reading_settings(dataset=None):
    """Without what cannot touch this data set's readings, so that it cannot rerun them."""
    own = {name: entry for name, entry in FACES["datasets"].items() if name == dataset}
    return FACES | {"datasets": own, "methods": {}, "roles": {}, "weights": []}


def of_each(*names, datasets=None):
    datasets = FACE_SETS if datasets is None else datasets
    return [f"{WORK}/faces/{dataset}/{name}" for dataset in datasets for name in names]


def face_scores(*parts, datasets=None):
    return of_each(*(f"scores/{part}.csv" for part in parts), datasets=datasets)


def sets_in(role):
    return [name for name in FACE_SETS if FACE_SETS[name] == role]


def required_sets(role):
    if not sets_in(role):
        raise WorkflowError(f"this needs the role {role}, which faces.roles leaves out")
    return sets_in(role)


def table_scores(wildcards):
    if role := TABLE_ROLES.get(wildcards.name.removeprefix("table")):
        return face_scores("subspace", "baselines", *ADDED_JOBS, datasets=required_sets(role))
    more = {"comparison": face_scores(*ADDED_JOBS), "embedding": of_each("network.csv")}
    first = "table1" if wildcards.name == "table1" else "subspace"
    return face_scores(first) + more.get(wildcards.name, [])


def figure_inputs(wildcards):
    if wildcards.number in "28":
        return {"embeddings": of_each("embeddings.pickle")}
    sets, parts = FACE_SETS, ["subspace", "baselines"]
    if wildcards.number == "5":
        parts += ["sampling-subspace", "sampling-baselines"]
    elif wildcards.number == "6":
        parts = ["weights"]
    elif wildcards.number == "7":
        sets, parts = required_sets("series"), ["errors"]
    return {
        "scores": face_scores(*parts, datasets=sets),
        "faces": of_each("faces.pickle", datasets=sets),
    }
