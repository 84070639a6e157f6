from typing import TYPE_CHECKING

from pairclust.datasets.face_loading import load_faces
from pairclust.datasets.face_store import save_faces
from pairclust.experiments.job import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    given = snakemake.params
    faces = load_faces(snakemake.wildcards.dataset, given.raw_dir, given.seed, given.spec)
    save_faces(faces, snakemake.output[0])
    print(f"{len(faces.labels)} faces, {len(set(faces.tracks))} tracks, {len(faces.people)} people")
