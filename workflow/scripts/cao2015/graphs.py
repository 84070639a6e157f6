"""The graphs of sparse codes."""

from pairclust.papers.cao2015.features import Features
from pairclust.papers.cao2015.graphs import build_graphs
from pairclust.papers.common.job import Job, run, store, stored


def face_graphs(job: Job) -> None:
    samples, features = stored(job.input.samples), Features(job.input.features)
    store(build_graphs(job.params.graphs, samples, features), job.output[0])


run(globals())
