from typing import TYPE_CHECKING

from pairclust.datasets.face_models import fetch_models, model_folder
from pairclust.experiments.job import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    fetch_models(model_folder(snakemake.params.folder), snakemake.params.mirror)
