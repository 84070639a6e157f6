# Cao et al. 2015: graphs, and the clustering runs that are scored.

from pairclust.papers.cao2015.arms import ESTIMATORS
from pairclust.papers.cao2015.studies import STUDY_METHODS


rule face_graphs:
    input:
        unpack(lambda wildcards: needed_by(wildcards.dataset, graphs_of(wildcards))),
        code=code("cao2015/graphs.py"),
    output:
        f"{FACE_WORK}/graphs/{{graphs}}.pickle",
    log:
        f"{FACE_LOGS}/graphs/{{graphs}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=120,
    params:
        graphs=graphs_of,
    message:
        "Graphs: {wildcards.graphs}, of {wildcards.dataset}"
    script:
        "../../scripts/cao2015/graphs.py"


rule face_clustering:
    input:
        unpack(lambda wildcards: needed_by(wildcards.dataset, arms_of(wildcards))),
        code=lambda wildcards: code("cao2015/clustering.py", ESTIMATORS[wildcards.method][0]),
    output:
        f"{FACE_WORK}/scores/{{study}}/{{method}}.csv",
    log:
        f"{FACE_LOGS}/scores/{{study}}/{{method}}.log",
    wildcard_constraints:
        study="|".join(STUDY_METHODS),
        method="|".join(ESTIMATORS),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=120,
    params:
        arms=arms_of,
        seed=config["seed"],
    message:
        "Clustering: {wildcards.method} on {wildcards.dataset}, for the study of {wildcards.study}"
    script:
        "../../scripts/cao2015/clustering.py"


rule face_embeddings:
    input:
        unpack(lambda wildcards: needed_by(wildcards.dataset, [traced_arm(wildcards)])),
        code=code("cao2015/embeddings.py"),
    output:
        f"{FACE_WORK}/embeddings.pickle",
    log:
        f"{FACE_LOGS}/embeddings.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=30,
    params:
        arm=traced_arm,
    message:
        "Clustering: CMVFC's iterations on {wildcards.dataset}"
    script:
        "../../scripts/cao2015/embeddings.py"


rule face_network:
    input:
        faces=f"{FACE_WORK}/faces.npz",
        samples=f"{FACE_WORK}/constraints/main.pickle",
        models=present_models(MODELS),
        code=code("cao2015/network.py"),
    output:
        f"{FACE_WORK}/scores/network/dlib.csv",
    log:
        f"{FACE_LOGS}/scores/network.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=30,
    message:
        "Clustering: dlib's embedding of {wildcards.dataset}"
    script:
        "../../scripts/cao2015/network.py"
