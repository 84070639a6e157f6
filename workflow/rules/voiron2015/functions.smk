# The functions that this folder's rules call.


def study_scores(*studies):
    """The score files of these studies, each with a batch of runs."""
    files = []
    for study in studies:
        runs, batch = PROPAGATION["runs"][study], RUNS_A_JOB[study]
        for first in range(0, runs, batch):
            last = min(first + batch, runs) - 1
            files.append(f"{WORK}/propagation/{study}/runs{first}-{last}.csv")
    return files


def plan_settings():
    unused = ("genres", "n_neighbors", "cosc_starts", "runs")
    settings = {key: value for key, value in PROPAGATION.items() if key not in unused}
    return settings | {"runs": {"large": PROPAGATION["runs"]["large"]}}
