from pathlib import Path
from typing import TYPE_CHECKING

from pairclust.datasets.face_models import opened_models
from pairclust.datasets.face_store import read_faces
from pairclust.experiments.face_network import network_scores
from pairclust.experiments.job import load, logged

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
