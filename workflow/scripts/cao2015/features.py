"""Descriptors of all faces, as they are measured and in the configured form."""

import numpy as np

from pairclust.papers.cao2015.data.store import read_faces
from pairclust.papers.cao2015.features import Describer
from pairclust.papers.common.job import Job, run


def face_features(job: Job) -> None:
    describe, views = Describer(read_faces(job.input.faces)), job.params.views
    np.savez(job.output.raw, **{view.name: describe(view._replace(form=None)) for view in views})
    np.savez(job.output.views, **{view.name: describe(view) for view in views})


run(globals())
