"""A face set's three views and its samples, as the benchmark reads them."""

import numpy as np

from pairclust.papers.cao2015.data.face_set import read_faces
from pairclust.papers.common.job import Job, load, run


def benchmark_views(job: Job) -> None:
    (samples,) = load(job.input.samples).values()
    arrays = {f"view {name}": view for name, view in np.load(job.input.features).items()}
    arrays |= {f"items {draw}": sample.indices for draw, sample in enumerate(samples)}
    np.savez(job.output[0], truth=read_faces(job.input.faces).labels, **arrays)


run(globals())
