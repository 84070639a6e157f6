"""Downloads."""

from pathlib import Path

from pairclust.files.download import fetch_file
from pairclust.papers.common.job import Job, run
from pairclust.papers.common.sources import sources
from pairclust.video.models import fetch_models as download_models
from pairclust.video.models import model_folder


def fetch(job: Job) -> None:
    mirror, problems = job.params.mirror, {}
    for source in sources(job.params.table):
        name = Path(source.dataset, source.file)
        mirrored = Path(mirror, name).expanduser() if mirror else None
        if source.dataset not in problems:  # One dead server does not hold up the other data sets.
            try:
                fetch_file(source.url, source.sha256, job.params.raw_dir / name, mirrored)
                print(name)
            except (OSError, ValueError) as error:
                problems[source.dataset] = str(error)
    if problems:
        raise OSError("; ".join(problems.values()))


def fetch_models(job: Job) -> None:
    download_models(model_folder(job.params.folder), job.params.mirror)


fetch_benchmark = fetch

run(globals())
