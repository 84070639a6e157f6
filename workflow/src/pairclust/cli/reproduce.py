"""``pairclust reproduce``: the packaged workflow, run in the current folder."""

import argparse
import os
import re
import signal
import subprocess
import sys
from collections.abc import Sequence

from pairclust.core.sources import workflow_root

# A profile sets its own limits, and a flag here would override them.
_SETS_CORES = re.compile(r"-[a-zA-Z]*[cj](\d*|all)$|--(cores|jobs|profile|workflow-profile)(=|$)")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [TARGET ...] [SNAKEMAKE FLAGS]"
    parser.add_argument(
        "words",
        nargs="*",
        metavar="TARGET",
        help="all (the default), faces, propagation, figures, table1 to table5, fetch, "
        "fetch_models, benchmark, docs, or a result's path",
    )
    parser.epilog = (
        "Every other word goes to Snakemake, such as -n for a dry run or --config seed=1. "
        "All cores are used unless --cores, --jobs or a profile says otherwise."
    )


def snakemake_command(words: Sequence[str]) -> list[str]:
    limited = "SNAKEMAKE_PROFILE" in os.environ or any(map(_SETS_CORES.match, words))
    cores = [] if limited else ["--cores", "all"]
    snakefile = str(workflow_root() / "Snakefile")
    return [sys.executable, "-m", "snakemake", *cores, "-s", snakefile, *words]


def run(args: argparse.Namespace) -> int:
    with subprocess.Popen(snakemake_command(args.words)) as snakemake:
        # Ctrl-C reaches Snakemake too; wait while it removes unfinished files and its lock.
        on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
        on_terminate = signal.signal(signal.SIGTERM, lambda *_: snakemake.terminate())
        try:
            code = snakemake.wait()
        finally:
            signal.signal(signal.SIGINT, on_interrupt)
            signal.signal(signal.SIGTERM, on_terminate)
    return code if code >= 0 else 128 - code
