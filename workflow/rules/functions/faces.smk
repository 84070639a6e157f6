# The functions of ../faces.smk.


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
