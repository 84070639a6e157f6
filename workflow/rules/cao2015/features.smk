# Descriptors of all faces; then each repetition's sample of faces, with its constraints.

from pairclust.papers.cao2015.studies import FacePlan

PLANS = {name: FacePlan(name, role, FACES) for name, role in FACE_SETS.items()}
FACE_WORK = f"{WORK}/faces/{{dataset}}"
FACE_LOGS = f"{LOGS}/faces/{{dataset}}"


rule face_descriptors:
    input:
        faces=f"{FACE_WORK}/faces.npz",
        code=code("cao2015/features.py"),
    output:
        f"{FACE_WORK}/features/raw.npz",
    log:
        f"{FACE_LOGS}/features/raw.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=3000,
        runtime=30,
    params:
        gabor_response=FACES["features"]["gabor_response"],
    message:
        "Features: descriptors of {wildcards.dataset}"
    script:
        "../../scripts/cao2015/features.py"


rule face_views:
    input:
        raw=f"{FACE_WORK}/features/raw.npz",
        code=code("cao2015/features.py"),
    output:
        f"{FACE_WORK}/features/{{form}}.npz",
    log:
        f"{FACE_LOGS}/features/{{form}}.log",
    wildcard_constraints:
        form="centred|uncentred",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=4000,
        runtime=30,
    params:
        pca_dimensions=FACES["features"]["pca_dimensions"],
    message:
        "Features: {wildcards.form} views of {wildcards.dataset}"
    script:
        "../../scripts/cao2015/features.py"


rule face_constraints:
    input:
        faces=f"{FACE_WORK}/faces.npz",
        code=code("cao2015/samples.py"),
    output:
        f"{FACE_WORK}/constraints/{{draws}}.pickle",
    log:
        f"{FACE_LOGS}/constraints/{{draws}}.log",
    wildcard_constraints:
        draws="main|sampling|errors",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        seed=config["seed"],
        repetitions=FACES["repetitions"],
        draws=lambda wildcards: PLANS[wildcards.dataset].draws(wildcards.draws),
        threshold=length_threshold,
    message:
        "Constraints: {wildcards.draws} samples of {wildcards.dataset}"
    script:
        "../../scripts/cao2015/samples.py"
