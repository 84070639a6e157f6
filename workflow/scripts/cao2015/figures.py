"""Figs. 2 to 8."""

from pairclust.papers.cao2015.arms import WITH_FALSE
from pairclust.papers.cao2015.data.face_set import read_faces
from pairclust.papers.cao2015.figures.curves import figure4, figure5, figure6
from pairclust.papers.cao2015.figures.errors import TrackErrors, figure7
from pairclust.papers.cao2015.figures.gallery import Clustered, figure3
from pairclust.papers.cao2015.figures.matrices import figure2, figure8
from pairclust.papers.cao2015.protocol import chosen_threshold, error_curve
from pairclust.papers.cao2015.scores import (
    all_link,
    by_feature,
    by_sampling_number,
    labels_of,
    of_study,
    read_scores,
    summary,
)
from pairclust.papers.common.job import Job, load, run, stored


def face_matrices(job: Job) -> None:
    draw = {"2": figure2, "8": figure8}[job.wildcards.number]
    draw(job.output.csv.removesuffix(".csv"), stored(job.input.embeddings))


def face_gallery(job: Job) -> None:
    files, sets = job.input, {}
    shown = all_link(read_scores(files.scores)).query("run == 0 & method in ('HMRF-com', 'CMVFC')")
    first_runs = shown.groupby("dataset", sort=False)
    for (name, runs), faces, samples in zip(first_runs, files.faces, files.samples, strict=True):
        ((sample, *_),) = load(samples).values()
        labels = {row.method: labels_of(row.labels) for row in runs.itertuples()}
        images = read_faces(faces).images[sample.indices]
        sets[name] = Clustered(sample.indices, images, sample.labels, labels)
    figure3(job.output.csv.removesuffix(".csv"), sets)


def face_curves(job: Job) -> None:
    scores, stem = read_scores(job.input.scores), job.output.csv.removesuffix(".csv")
    match job.wildcards.number:
        case "4":
            figure4(stem, summary(by_feature(scores), ["dataset", "method", "condition"], ["NMI"]))
        case "5":
            runs = by_sampling_number(scores)
            figure5(stem, summary(runs, ["dataset", "method", "per_track"], ["NMI"]))
        case "6":
            tidy = summary(of_study(scores, "weights"), ["dataset", "condition", "value"])
            figure6(stem, tidy, job.params.defaults)


def face_errors(job: Job) -> None:
    files, sets = job.input, {}
    by_dataset = read_scores(files.scores).groupby("dataset", sort=False)
    for (name, scores), path, drawn in zip(by_dataset, files.faces, files.samples, strict=True):
        faces, runs = read_faces(path), {}
        for draw, samples in load(drawn).items():
            title = "with false tracks" if draw.tracks == WITH_FALSE else "without them"
            labels = scores.loc[scores["condition"] == draw.tracks, "labels"].map(labels_of)
            runs[title] = list(zip((sample.labels for sample in samples), labels, strict=True))
        threshold = chosen_threshold(faces, job.params.threshold)
        sets[name] = TrackErrors(error_curve(faces), threshold, faces.people, runs)
    figure7(job.output.csv.removesuffix(".csv"), sets)


run(globals())
