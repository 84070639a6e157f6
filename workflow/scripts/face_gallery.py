from typing import TYPE_CHECKING

from pairclust.papers.cao2015.data.store import read_faces
from pairclust.papers.cao2015.figures.gallery import Clustered, figure3
from pairclust.papers.cao2015.scores import all_link, labels_of, read_scores
from pairclust.papers.common.job import load, logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    files, sets = snakemake.input, {}
    first_runs = (
        all_link(read_scores(files.scores)).query("run == 0").groupby("dataset", sort=False)
    )
    for (name, runs), faces, samples in zip(first_runs, files.faces, files.samples, strict=True):
        ((sample, *_),) = load(samples).values()
        labels = {row.method: labels_of(row.labels) for row in runs.itertuples()}
        images = read_faces(faces).images[sample.indices]
        sets[name] = Clustered(sample.indices, images, sample.labels, labels)
    figure3(snakemake.output.csv.removesuffix(".csv"), sets)
