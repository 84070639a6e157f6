from typing import TYPE_CHECKING

from pairclust.papers.cao2015.arms import WITH_FALSE
from pairclust.papers.cao2015.data.store import read_faces
from pairclust.papers.cao2015.figures.errors import TrackErrors, figure7
from pairclust.papers.cao2015.scores import labels_of, read_scores
from pairclust.papers.cao2015.track_errors import chosen_threshold, error_curve
from pairclust.papers.common.job import load, logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    files, sets = snakemake.input, {}
    by_dataset = read_scores(files.scores).groupby("dataset", sort=False)
    for (name, scores), path, drawn in zip(by_dataset, files.faces, files.samples, strict=True):
        faces, runs = read_faces(path), {}
        for draw, samples in load(drawn).items():
            title = "with false tracks" if draw.tracks == WITH_FALSE else "without them"
            labels = scores.loc[scores["condition"] == draw.tracks, "labels"].map(labels_of)
            runs[title] = list(zip((sample.labels for sample in samples), labels, strict=True))
        threshold = chosen_threshold(faces, snakemake.params.threshold)
        sets[name] = TrackErrors(error_curve(faces), threshold, faces.people, runs)
    figure7(snakemake.output.csv.removesuffix(".csv"), sets)
