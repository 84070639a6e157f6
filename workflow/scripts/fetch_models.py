from typing import TYPE_CHECKING

from pairclust.papers.common.job import logged
from pairclust.video.models import fetch_models, model_folder

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    fetch_models(model_folder(snakemake.params.folder), snakemake.params.mirror)
