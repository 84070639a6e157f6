# Reproduce Cao et al. 2015 (video faces) and Voiron et al. 2015 (constraint propagation).

import os
import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")

ROOT = Path(workflow.basedir)
if (ROOT / "workflow/src").is_dir():
    # A checkout runs its own library, in jobs and conda environments too.
    sys.path.insert(0, str(ROOT / "workflow/src"))
    folders = filter(None, [sys.path[0], os.environ.get("PYTHONPATH")])
    os.environ.update(PYTHONPATH=os.pathsep.join(folders))


configfile: ROOT / "config/config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/features.smk"
include: "workflow/rules/faces.smk"
include: "workflow/rules/face_results.smk"
include: "workflow/rules/propagation.smk"
include: "workflow/rules/benchmark_peers.smk"
include: "workflow/rules/benchmark.smk"
include: "workflow/rules/report.smk"


onstart:
    lock_for_life(Path(WORK))
    for line in DATA_NOTICES:
        logger.warning(line)


rule all:
    default_target: True
    input:
        FACE_RESULTS,
        PROPAGATION_RESULTS,
        SUMMARY_RESULTS,


rule faces:
    input:
        FACE_RESULTS,


rule propagation:
    input:
        PROPAGATION_RESULTS,


rule figures:
    input:
        FACE_FIGURES,
        PROPAGATION_FIGURES,


for number in TABLE_NUMBERS:

    rule:
        name:
            f"table{number}"
        input:
            paths(table_files(f"{RESULTS}/faces/table{number}")),


rule benchmark:
    input:
        BENCHMARK_PAGES,
