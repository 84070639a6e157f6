"""CMVFC's iterations, for Figs. 2 and 8."""

from pairclust.papers.cao2015.embeddings import trace_embeddings
from pairclust.papers.common.job import Job, run, store, stored


def face_embeddings(job: Job) -> None:
    arm = job.params.arm
    samples, graphs = stored(job.input.samples)[arm.draw], stored(job.input.graphs)
    embeddings = trace_embeddings(arm, samples, graphs)
    store({job.wildcards.dataset: embeddings}, job.output[0])


run(globals())
