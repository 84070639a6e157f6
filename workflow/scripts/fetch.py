from pathlib import Path
from typing import TYPE_CHECKING

from pairclust.files.download import fetch_file
from pairclust.papers.common.job import logged
from pairclust.papers.common.sources import sources

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    mirror, problems = snakemake.params.mirror, {}
    for source in sources():
        name = Path(source.dataset, source.file)
        mirrored = Path(mirror, name).expanduser() if mirror else None
        if source.dataset not in problems:  # One dead server does not hold up the other data sets.
            try:
                fetch_file(source.url, source.sha256, snakemake.params.raw_dir / name, mirrored)
                print(name)
            except (OSError, ValueError) as error:
                problems[source.dataset] = str(error)
    if problems:
        raise OSError("; ".join(problems.values()))
