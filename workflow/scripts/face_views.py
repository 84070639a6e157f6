from typing import TYPE_CHECKING, Any

import numpy as np

from pairclust.faces.descriptors import reduced
from pairclust.papers.common.job import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    size, centre = snakemake.params.pca_dimensions, snakemake.wildcards.form == "centred"
    with np.load(snakemake.input.raw) as raw:
        views: dict[str, Any] = {name: reduced(name, raw[name], size, centre) for name in raw}
    np.savez(snakemake.output[0], **views)
