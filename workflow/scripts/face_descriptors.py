from typing import TYPE_CHECKING, Any

import numpy as np

from pairclust.faces.descriptors import raw_descriptors
from pairclust.papers.cao2015.data.store import read_faces
from pairclust.papers.common.job import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    faces, gabor = read_faces(snakemake.input.faces), snakemake.params.gabor_response
    views: dict[str, Any] = faces.views or raw_descriptors(
        faces.images, faces.intensity_shape, gabor
    )
    np.savez(snakemake.output[0], **views)
