from typing import TYPE_CHECKING

from pairclust.papers.cao2015.data.loading import load_faces
from pairclust.papers.cao2015.data.store import save_faces
from pairclust.papers.common.job import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    given = snakemake.params
    faces = load_faces(snakemake.wildcards.dataset, given.raw_dir, given.seed, given.spec)
    save_faces(faces, snakemake.output[0])
    print(f"{len(faces.labels)} faces, {len(set(faces.tracks))} tracks, {len(faces.people)} people")
