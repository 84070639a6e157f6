# Reproduce Cao et al. 2015 (video faces) and Voiron et al. 2015 (constraint propagation).

import os
import shlex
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
# By default glibc returns each freed array to the system, and the jobs pay to get it back.
os.environ.setdefault("MALLOC_TOP_PAD_", str(2**27))
os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(2**25))
if shlex.quote(sys.executable) != sys.executable:
    # Snakemake puts this path into shell commands unquoted, so let PATH lead to the same Python.
    folder, sys.executable = os.path.split(sys.executable)
    os.environ.update(PATH=os.pathsep.join([folder, *os.get_exec_path()]))


configfile: ROOT / "config/config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/cao2015/data.smk"
include: "workflow/rules/cao2015/clustering.smk"
include: "workflow/rules/cao2015/results.smk"
include: "workflow/rules/voiron2015/targets.smk"
include: "workflow/rules/benchmarks/targets.smk"
include: "workflow/rules/summary/targets.smk"


onstart:
    lock_for_life(Path(WORK))
    for line in DATA_NOTICES:
        logger.warning(line)


onsuccess:
    logger.warning(report_times(Path(LOGS), STARTED))


rule all:
    default_target: True
    input:
        FACE_RESULTS,
        PROPAGATION_RESULTS,
        SUMMARY_RESULTS,
