from typing import TYPE_CHECKING

from pairclust.papers.cao2015.data.store import read_faces
from pairclust.papers.cao2015.protocol import Repetitions, draw_samples
from pairclust.papers.common.job import logged, store

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    given, faces = snakemake.params, read_faces(snakemake.input.faces)
    runs = Repetitions(snakemake.wildcards.dataset, given.seed, given.repetitions)
    store(draw_samples(faces, given.draws, runs, given.threshold), snakemake.output[0])
