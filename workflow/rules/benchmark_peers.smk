"""The default method against other tools, and at scale."""

from importlib.util import find_spec

from pairclust.datasets.sources import sources

PEERS = config["peers"]
PEER_PACKAGES = {
    "scikit-learn": "sklearn",
    "E2CP": "spectralcluster",
    "PCKMeans": "active_semi_clustering",
    "MPCKMeans": "active_semi_clustering",
    "mvlearn": "mvlearn",
}


def public_files(dataset):
    return [f"{RAW}/{dataset}/{s.file}" for s in sources() if s.dataset == dataset]


def peer_draws(wildcards):
    fewer = PEERS["fewer_draws"].get(wildcards.task, {})
    return min(PEERS["draws"], fewer.get(wildcards.peer, PEERS["draws"]))


rule peer_task:
    input:
        code=code("peer_task.py"),
        data=lambda wildcards: public_files(wildcards.task),
    output:
        f"{WORK}/peers/{{task}}/task.npz",
    log:
        f"{LOGS}/peers/{{task}}/task.log",
    wildcard_constraints:
        task="|".join(PEERS["datasets"]),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        seed=config["seed"],
        draws=PEERS["draws"],
        shares=PEERS["shares"],
    script:
        "../scripts/peer_task.py"


# A job for each peer also keeps what its import changes away from the other tools.
rule peer_scores:
    input:
        code=code("peer_scores.py"),
        task=f"{WORK}/peers/{{task}}/task.npz",
    output:
        f"{WORK}/peers/{{task}}/{{peer}}.csv",
    log:
        f"{LOGS}/peers/{{task}}/{{peer}}.log",
    wildcard_constraints:
        peer="|".join(PEER_PACKAGES),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        draws=peer_draws,
        limit=PEERS["limit"],
        installed=lambda wildcards: find_spec(PEER_PACKAGES[wildcards.peer]) is not None,
    script:
        "../scripts/peer_scores.py"
