# The functions that this folder's rules call.


def face_spec(dataset):
    """The part of a user's entry that says where the data is."""
    entry = FACES["datasets"].get(dataset)
    return entry and {key: entry[key] for key in ("layout", "path", "tracks") if key in entry}


def length_threshold(wildcards):
    return FACES["length_threshold"] if wildcards.draws == "errors" else None


def graphs_of(wildcards):
    return PLANS[wildcards.dataset].stored_graphs[wildcards.graphs]


def arms_of(wildcards):
    return PLANS[wildcards.dataset].arms(FACE_JOBS[wildcards.part])


def traced_arm(wildcards):
    return PLANS[wildcards.dataset].arm("CMVFC")


def needed_by(dataset, arms):
    """The samples and stored graphs that these arms read."""
    plan, folder = PLANS[dataset], FACE_WORK.format(dataset=dataset)
    draws = sorted({plan.draw_set(arm.draw) for arm in arms})
    used = {graph for arm in arms for graph in arm.graphs}
    stored = [name for name, graphs in plan.stored_graphs.items() if used.intersection(graphs)]
    return {
        "samples": [f"{folder}/constraints/{name}.pickle" for name in draws],
        "graphs": [f"{folder}/graphs/{name}.pickle" for name in stored],
    }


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
    if role := TABLE_ROLES.get(wildcards.number):
        return face_scores("subspace", "baselines", *ADDED_JOBS, datasets=required_sets(role))
    return face_scores("table1" if wildcards.number == "1" else "subspace")
