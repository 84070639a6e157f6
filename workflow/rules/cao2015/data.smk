# Cao et al. 2015: which data each role gets, and its faces and descriptors.

import re

from pairclust.faces import VIEWS
from pairclust.papers.cao2015.data import catalogue as face_catalogue
from pairclust.papers.cao2015.data.locations import chosen_sets, locate
from pairclust.papers.cao2015.methods import check_methods
from pairclust.papers.cao2015.studies import FacePlan
from pairclust.video.models import model_folder, present_models


include: "functions.smk"


FACES = config["faces"]
try:
    FACE_SETS = chosen_sets(FACES["roles"], FACES["datasets"], RAW)
    FACE_FILES = {name: locate(name, RAW, face_spec(name)) for name in FACE_SETS}
    check_methods(FACES)
except (ValueError, OSError) as error:
    raise WorkflowError(str(error)) from None
MODELS = model_folder(config["models_dir"])
DATA_NOTICES += [face_catalogue.notice(name, role, RAW) for name, role in FACE_SETS.items()]
DATA_FILES |= {name: files.paths for name, files in FACE_FILES.items()}
PLANS = {name: FacePlan(name, role, FACES) for name, role in FACE_SETS.items()}
FACE_WORK = f"{WORK}/faces/{{dataset}}"
FACE_LOGS = f"{LOGS}/faces/{{dataset}}"
FACE_DATA = {
    Path(file).stem: f"{FACE_WORK}/{file}" for file in ("faces.pickle", "raw.npz", "views.npz")
}


wildcard_constraints:
    dataset="|".join(map(re.escape, FACE_SETS)),


# The fetch rules declare no output, so that no other target can call on them.
rule fetch:
    log:
        f"{LOGS}/fetch.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        mirror=config["mirror"],
        raw_dir=RAW,
        table="sources.csv",
    message:
        f"Fetch the public data into {RAW}"
    script:
        "../../scripts/cao2015/fetch.py"


use rule fetch as fetch_models with:
    log:
        f"{LOGS}/fetch_models.log",
    params:
        mirror=config["mirror"],
        folder=config["models_dir"],
    message:
        "Fetch the face models"


rule face_data:
    input:
        data=lambda wildcards: FACE_FILES[wildcards.dataset].paths,
        code=lambda wildcards: code("cao2015/prepare.py", FACE_FILES[wildcards.dataset].module),
    output:
        **FACE_DATA,
    log:
        f"{FACE_LOGS}/faces.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=4000,
        runtime=45,
    params:
        raw_dir=RAW,
        seed=config["seed"],
        spec=lambda wildcards: face_spec(wildcards.dataset),
        views=lambda wildcards: list(map(PLANS[wildcards.dataset].view, VIEWS)),
    message:
        "Data: {wildcards.dataset}"
    script:
        "../../scripts/cao2015/prepare.py"
