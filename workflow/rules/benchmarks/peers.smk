# The default method and other tools, on the same draws of pairs.

from importlib.util import find_spec

from pairclust.benchmarks import peer_names

BENCHMARK = config["benchmark"]
PUBLIC_SETS = {source.dataset for source in sources()}
PEER_SETS = [n for n in BENCHMARK["datasets"] if n not in PUBLIC_SETS or fetched_files(n)]
PEER_TOOLS = [tool for tool, package in peer_names.PACKAGES.items() if find_spec(package)]
PEER_TASKS = dict.fromkeys(PEER_SETS, peer_names.SINGLE_VIEW_TOOLS) | {
    f"{name}-views": peer_names.MULTI_VIEW_TOOLS for name in FACE_SETS
}
PEER_SCORES = [
    f"{WORK}/peers/{task}/{tool}.csv"
    for task, tools in PEER_TASKS.items()
    for tool in tools
    if tool in PEER_TOOLS
]
PEERS_LEFT_OUT = [
    name
    for name in [*BENCHMARK["datasets"], *peer_names.PACKAGES]
    if name not in PEER_SETS + PEER_TOOLS
]


rule peer_task:
    input:
        data=lambda wildcards: fetched_files(wildcards.task),
        code=code("benchmarks/peer_tasks.py", "papers.cao2015.data.public_mats"),
    output:
        f"{WORK}/peers/{{task}}/task.npz",
    log:
        f"{LOGS}/peers/{{task}}/task.log",
    wildcard_constraints:
        task="|".join(BENCHMARK["datasets"]),
    conda:
        ENVIRONMENT
    params:
        raw_dir=RAW,
        seed=config["seed"],
        draws=BENCHMARK["draws"],
        shares=BENCHMARK["shares"],
    message:
        "Benchmark: pairs on {wildcards.task}"
    script:
        "../../scripts/benchmarks/peer_tasks.py"


rule peer_views_task:
    input:
        faces=f"{FACE_WORK}/faces.npz",
        samples=f"{FACE_WORK}/constraints/main.pickle",
        features=f"{FACE_WORK}/features/centred.npz",
        code=code("benchmarks/peer_tasks.py"),
    output:
        f"{WORK}/peers/{{dataset}}-views/task.npz",
    log:
        f"{LOGS}/peers/{{dataset}}-views/task.log",
    conda:
        ENVIRONMENT
    params:
        seed=config["seed"],
        shares=sorted({0, *BENCHMARK["shares"]}),
    message:
        "Benchmark: pairs on the views of {wildcards.dataset}"
    script:
        "../../scripts/benchmarks/peer_tasks.py"


# A job for each peer also keeps what its import changes away from the other tools.
rule peer_scores:
    input:
        task=f"{WORK}/peers/{{task}}/task.npz",
        code=peer_code,
    output:
        f"{WORK}/peers/{{task}}/{{peer}}.csv",
    log:
        f"{LOGS}/peers/{{task}}/{{peer}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        draws=peer_draws,
        limit=BENCHMARK["limit"],
    message:
        "Benchmark: {wildcards.peer} on {wildcards.task}"
    script:
        "../../scripts/benchmarks/peer_scores.py"
