from pathlib import Path
from typing import TYPE_CHECKING

from pairclust.papers.cao2015.data.store import read_faces
from pairclust.papers.cao2015.network import network_scores
from pairclust.papers.common.job import load, logged
from pairclust.video.models import opened_models

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    images, (samples,) = (
        read_faces(snakemake.input.faces).images,
        load(snakemake.input.samples).values(),
    )
    with opened_models(Path(snakemake.input.models[0]).parent) as models:
        scores = network_scores(snakemake.wildcards.dataset, images, samples, models)
    scores.to_csv(snakemake.output[0], index=False)
