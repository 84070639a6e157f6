"""From raw files to faces, and from faces to their descriptors."""

from typing import Any

import numpy as np

from pairclust.papers.cao2015.data.loading import load_faces
from pairclust.papers.cao2015.features import Describer
from pairclust.papers.common.job import Job, run, store


def face_data(job: Job) -> None:
    given = job.params
    faces = load_faces(job.wildcards.dataset, given.raw_dir, given.seed, given.spec)
    store(faces, job.output.faces)
    print(f"{len(faces.labels)} faces, {len(set(faces.tracks))} tracks, {len(faces.people)} people")
    describe, views = Describer(faces), given.views
    measured = [view._replace(form=None) for view in views]
    for file, each in ((job.output.raw, measured), (job.output.views, views)):
        rows: dict[str, Any] = {view.name: describe(view) for view in each}
        np.savez(file, **rows)


run(globals())
