"""The sparse-code graphs that several jobs read."""

from pairclust.papers.cao2015.graphs import build_graphs, stored_features
from pairclust.papers.common.job import Job, load, run, store


def face_graphs(job: Job) -> None:
    features = stored_features(job.input.raw, job.input.views)
    store(build_graphs(job.params.graphs, load(job.input.samples), features), job.output[0])


run(globals())
