# Which data each role gets, downloads, and raw files to faces and tracks.

import re

from pairclust.papers.cao2015.data import catalogue as face_catalogue
from pairclust.video.models import model_folder, present_models

FACES = config["faces"]
try:
    FACE_SETS = face_catalogue.chosen_sets(FACES["roles"], FACES["datasets"], RAW)
    FACE_FILES = {
        name: face_catalogue.input_files(name, RAW, FACES["datasets"].get(name))
        for name in FACE_SETS
    }
except (ValueError, OSError) as error:
    raise WorkflowError(str(error)) from None
MODELS = model_folder(config["models_dir"])
DATA_NOTICES += [face_catalogue.notice(name, role, RAW) for name, role in FACE_SETS.items()]
DATA_FILES |= FACE_FILES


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
    message:
        f"Fetch the public data into {RAW}"
    script:
        "../../scripts/cao2015/fetch.py"


rule fetch_models:
    log:
        f"{LOGS}/fetch_models.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        mirror=config["mirror"],
        folder=config["models_dir"],
    message:
        "Fetch the face models"
    script:
        "../../scripts/cao2015/fetch.py"


rule face_data:
    input:
        data=lambda wildcards: FACE_FILES[wildcards.dataset],
        code=face_data_code,
    output:
        f"{WORK}/faces/{{dataset}}/faces.npz",
    log:
        f"{LOGS}/faces/{{dataset}}/faces.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=20,
    params:
        raw_dir=RAW,
        seed=config["seed"],
        spec=face_spec,
    message:
        "Data: {wildcards.dataset}"
    script:
        "../../scripts/cao2015/data.py"
