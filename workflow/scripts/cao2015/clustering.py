"""The runs that are scored."""

from pairclust.papers.cao2015.features import Features
from pairclust.papers.cao2015.runs import run_arms
from pairclust.papers.common.job import Job, run, stored


def face_clustering(job: Job) -> None:
    names, files, given = job.wildcards, job.input, job.params
    data = stored(files.samples), stored(files.graphs), Features(files.features)
    scores = run_arms(names.dataset, names.method, given.arms, *data, given.seed)
    scores.to_csv(job.output[0], index=False)


run(globals())
