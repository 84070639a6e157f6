# Cao et al. 2015: the clustering runs that are scored.

from pairclust.methods.catalogue import find_method
from pairclust.papers.cao2015.methods import BASELINE, EXTRA, SUBSPACE, configured_methods, of_kind
from pairclust.papers.cao2015.studies import JOBS, added_jobs

FACE_METHODS = configured_methods(FACES)
PAPERS_METHODS = {name: method for name, method in FACE_METHODS.items() if method.kind != EXTRA}
ADDED_JOBS = added_jobs(FACE_METHODS)
FACE_JOBS = JOBS | ADDED_JOBS
COMPILED = f"{WORK}/faces/{{kind}}.compiled"


# Numba's cache is filled once, and not by every job that starts beside the first.
rule face_compile:
    output:
        touch(COMPILED),
    log:
        f"{LOGS}/faces/compile-{{kind}}.log",
    wildcard_constraints:
        kind=f"{SUBSPACE}|{BASELINE}",
    priority: 3
    conda:
        ENVIRONMENT
    params:
        estimators=lambda wildcards: [
            FACE_METHODS[name].estimator for name in of_kind(wildcards.kind)
        ],
    message:
        "Compile the {wildcards.kind} methods"
    script:
        "../../scripts/cao2015/clustering.py"


rule face_clustering:
    input:
        **FACE_DATA,
        compiled=compiled_for,
        code=lambda wildcards: with_methods("cao2015/clustering.py", methods_of(wildcards.part)),
    output:
        f"{FACE_WORK}/scores/{{part}}.csv",
    log:
        f"{FACE_LOGS}/scores/{{part}}.log",
    wildcard_constraints:
        part="|".join(map(re.escape, FACE_JOBS)),
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=240,
    params:
        arms=arms_of,
        plan=repetitions,
    message:
        "Clustering: {wildcards.part}, on {wildcards.dataset}"
    script:
        "../../scripts/cao2015/clustering.py"


rule face_readings:
    input:
        faces=FACE_DATA["faces"],
        compiled=expand(COMPILED, kind=[SUBSPACE, BASELINE]),
        code=with_methods("cao2015/clustering.py", PAPERS_METHODS),
    output:
        f"{FACE_WORK}/readings/{{half}}.csv",
    log:
        f"{FACE_LOGS}/readings/{{half}}.log",
    wildcard_constraints:
        half="by-column|others",
    priority: 2
    conda:
        ENVIRONMENT
    resources:
        mem_mb=6000,
        runtime=240,
    params:
        role=lambda wildcards: FACE_SETS[wildcards.dataset],
        settings=lambda wildcards: reading_settings(wildcards.dataset),
        seed=config["seed"],
    message:
        "Clustering: the readings of {wildcards.dataset}, {wildcards.half}"
    script:
        "../../scripts/cao2015/clustering.py"


use rule face_clustering as face_embeddings with:
    input:
        **FACE_DATA,
        compiled=COMPILED.format(kind=SUBSPACE),
        code=code("cao2015/clustering.py"),
    output:
        f"{FACE_WORK}/embeddings.pickle",
    log:
        f"{FACE_LOGS}/embeddings.log",
    message:
        "Clustering: CMVFC's iterations on {wildcards.dataset}"


rule face_network:
    input:
        faces=FACE_DATA["faces"],
        models=present_models(MODELS),
        code=code("cao2015/network.py"),
    output:
        f"{FACE_WORK}/network.csv",
    log:
        f"{FACE_LOGS}/network.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=30,
    params:
        arms=arms_of,
        plan=repetitions,
    message:
        "Clustering: dlib's embedding of {wildcards.dataset}"
    script:
        "../../scripts/cao2015/network.py"
