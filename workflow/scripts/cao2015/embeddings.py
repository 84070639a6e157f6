"""CMVFC's iterations, for Figs. 2 and 8."""

from pairclust.papers.cao2015.data.face_set import read_faces
from pairclust.papers.cao2015.embeddings import trace_embeddings
from pairclust.papers.cao2015.protocol import draw_samples
from pairclust.papers.cao2015.runs import stored_features
from pairclust.papers.common.job import Job, run, store


def face_embeddings(job: Job) -> None:
    arm, features = job.params.arm, stored_features(job.input.raw, job.input.views)
    (samples,) = draw_samples(read_faces(job.input.faces), [arm.draw], job.params.plan).values()
    store({job.wildcards.dataset: trace_embeddings(arm, samples, features)}, job.output[0])


run(globals())
