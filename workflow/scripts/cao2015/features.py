"""Descriptors of all faces, and the views that PCA makes of them."""

from typing import Any

import numpy as np

from pairclust.faces.descriptors import raw_descriptors, reduced
from pairclust.papers.cao2015.data.store import read_faces
from pairclust.papers.common.job import Job, run


def face_descriptors(job: Job) -> None:
    faces, gabor = read_faces(job.input.faces), job.params.gabor_response
    views: dict[str, Any] = faces.views or raw_descriptors(
        faces.images, faces.intensity_shape, gabor
    )
    np.savez(job.output[0], **views)


def face_views(job: Job) -> None:
    size, centre = job.params.pca_dimensions, job.wildcards.form == "centred"
    with np.load(job.input.raw) as raw:
        views: dict[str, Any] = {name: reduced(name, raw[name], size, centre) for name in raw}
    np.savez(job.output[0], **views)


run(globals())
