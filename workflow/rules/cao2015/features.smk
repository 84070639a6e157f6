# Descriptors of all faces; then each repetition's sample of faces, with its constraints.

from pairclust.faces import VIEWS
from pairclust.papers.cao2015.studies import FacePlan

PLANS = {name: FacePlan(name, role, FACES) for name, role in FACE_SETS.items()}
FACE_WORK = f"{WORK}/faces/{{dataset}}"
FACE_LOGS = f"{LOGS}/faces/{{dataset}}"
FACE_VIEWS = f"{FACE_WORK}/features/{'centred' if FACES['features']['centre'] else 'uncentred'}.npz"
FEATURES = {"raw": f"{FACE_WORK}/features/raw.npz", "views": FACE_VIEWS}


rule face_features:
    input:
        faces=f"{FACE_WORK}/faces.npz",
        code=code("cao2015/prepare.py"),
    output:
        **FEATURES,
    log:
        f"{FACE_LOGS}/features.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=4000,
        runtime=30,
    params:
        views=lambda wildcards: list(map(PLANS[wildcards.dataset].view, VIEWS)),
    message:
        "Features of {wildcards.dataset}"
    script:
        "../../scripts/cao2015/prepare.py"


rule face_constraints:
    input:
        faces=f"{FACE_WORK}/faces.npz",
        code=code("cao2015/prepare.py"),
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
        draws=lambda wildcards: PLANS[wildcards.dataset].draws[wildcards.draws],
        threshold=length_threshold,
    message:
        "Constraints: {wildcards.draws} samples of {wildcards.dataset}"
    script:
        "../../scripts/cao2015/prepare.py"
