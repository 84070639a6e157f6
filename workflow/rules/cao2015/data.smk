# Which data each role gets, downloads, and raw files to faces and tracks.

import re

from pairclust.papers.cao2015.data import catalogue as face_catalogue
from pairclust.papers.cao2015.data.locations import chosen_sets, locate
from pairclust.papers.cao2015.methods import check_methods
from pairclust.video.models import model_folder, present_models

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
SERIES_SETS = sets_in("series")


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
        data=lambda wildcards: FACE_FILES[wildcards.dataset].paths,
        code=lambda wildcards: code("cao2015/prepare.py", FACE_FILES[wildcards.dataset].module),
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
        spec=lambda wildcards: face_spec(wildcards.dataset),
    message:
        "Data: {wildcards.dataset}"
    script:
        "../../scripts/cao2015/prepare.py"
