"""Descriptors of all faces, as they are measured and in the configured form."""

from typing import Any

import numpy as np

from pairclust.papers.cao2015.data.store import read_faces
from pairclust.papers.cao2015.features import Describer
from pairclust.papers.common.job import Job, run


def face_features(job: Job) -> None:
    describe, views = Describer(read_faces(job.input.faces)), job.params.views
    measured = [view._replace(form=None) for view in views]
    for file, each in ((job.output.raw, measured), (job.output.views, views)):
        rows: dict[str, Any] = {view.name: describe(view) for view in each}
        np.savez(file, **rows)


run(globals())
