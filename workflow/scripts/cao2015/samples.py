"""Each repetition's sample of faces, with its constraints."""

from pairclust.papers.cao2015.data.store import read_faces
from pairclust.papers.cao2015.protocol import Repetitions, draw_samples
from pairclust.papers.common.job import Job, run, store


def face_constraints(job: Job) -> None:
    given, faces = job.params, read_faces(job.input.faces)
    runs = Repetitions(job.wildcards.dataset, given.seed, given.repetitions)
    store(draw_samples(faces, given.draws, runs, given.threshold), job.output[0])


run(globals())
