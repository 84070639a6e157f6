# The functions that this folder's rules call.


def face_spec(wildcards):
    """The part of a user's entry that says where the data is."""
    entry = FACES["datasets"].get(wildcards.dataset)
    return entry and {key: entry[key] for key in ("layout", "path", "tracks") if key in entry}


def face_data_code(wildcards):
    loader = face_catalogue.loader_module(wildcards.dataset, face_spec(wildcards), RAW)
    return code("cao2015/data.py", loader)


def length_threshold(wildcards):
    return FACES["length_threshold"] if wildcards.draws == "errors" else None


def needed_by(dataset, users):
    """The samples, features and graphs that these arms or graphs read."""
    plan, folder = PLANS[dataset], FACE_WORK.format(dataset=dataset)
    draws = {plan.draw_set(user.draw) for user in users}
    forms = {user.features for user in users} - {None}
    graphs = {plan.graph_set(graph) for user in users for graph in getattr(user, "graphs", ())}
    return {
        "samples": [f"{folder}/constraints/{name}.pickle" for name in sorted(draws)],
        "features": [f"{folder}/features/{name}.npz" for name in sorted(forms)],
        "graphs": [f"{folder}/graphs/{name}.pickle" for name in sorted(graphs)],
    }


def graphs_of(wildcards):
    return PLANS[wildcards.dataset].graph_sets[wildcards.graphs]


def arms_of(wildcards):
    return PLANS[wildcards.dataset].arms(wildcards.study, wildcards.method)


def traced_arm(wildcards):
    return PLANS[wildcards.dataset].default_arm("CMVFC")


def of_each(name, datasets=None):
    datasets = FACE_SETS if datasets is None else datasets
    return [f"{WORK}/faces/{dataset}/{name}" for dataset in datasets]


def face_scores(study, methods=None, datasets=None):
    return [
        f"{WORK}/faces/{dataset}/scores/{study}/{method}.csv"
        for dataset in (FACE_SETS if datasets is None else datasets)
        for method in methods or STUDY_METHODS[study]
    ]


def table_scores(wildcards):
    if role := TABLE_ROLES.get(wildcards.number):
        return face_scores(
            "links", datasets=[name for name in FACE_SETS if FACE_SETS[name] == role]
        )
    return face_scores("steps", ["CS-VFC" if wildcards.number == "1" else "CMVFC"])
