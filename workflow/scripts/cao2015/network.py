"""The scores of dlib's embedding."""

from pathlib import Path

from pairclust.papers.cao2015.data.face_set import read_faces
from pairclust.papers.cao2015.network import network_scores
from pairclust.papers.common.job import Job, load, run
from pairclust.video.models import opened_models


def face_network(job: Job) -> None:
    images, (samples,) = (
        read_faces(job.input.faces).images,
        load(job.input.samples).values(),
    )
    with opened_models(Path(job.input.models[0]).parent) as models:
        scores = network_scores(job.wildcards.dataset, images, samples, models)
    scores.to_csv(job.output[0], index=False)


run(globals())
