"""Reproduce Cao et al. 2015 (video faces) and Voiron et al. 2015 (constraint propagation)."""

import os
import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")

ROOT = Path(workflow.basedir)
if (ROOT / "workflow/src").is_dir():
    # A checkout runs its own library, in jobs and conda environments too.
    sys.path.insert(0, str(ROOT / "workflow/src"))
    os.environ["PYTHONPATH"] = os.pathsep.join(
        filter(None, [sys.path[0], os.environ.get("PYTHONPATH")])
    )


configfile: ROOT / "config/config.yaml"


for part in sorted(ROOT.glob("config/part-*.yaml")):

    configfile: part


include: "workflow/rules/common.smk"


for name in ["data", "features", "faces", "propagation", "video", "benchmark_peers"]:
    if (ROOT / f"workflow/rules/{name}.smk").exists():

        include: f"workflow/rules/{name}.smk"
