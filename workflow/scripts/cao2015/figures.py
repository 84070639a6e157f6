"""Figs. 2 to 8."""

from pairclust.papers.cao2015.arms import Draw
from pairclust.papers.cao2015.figures.curves import figure4, figure5, figure6
from pairclust.papers.cao2015.figures.errors import TrackErrors, figure7
from pairclust.papers.cao2015.figures.gallery import Clustered, figure3
from pairclust.papers.cao2015.figures.matrices import figure2, figure8
from pairclust.papers.cao2015.protocol import chosen_threshold, draw_samples, error_curve
from pairclust.papers.cao2015.scores import (
    all_link,
    by_feature,
    by_sampling_number,
    labels_of,
    of_study,
    printed_scores,
    read_published,
    read_scores,
)
from pairclust.papers.common.job import Job, load, run, stored

_PAPERS_PER_TRACK = {"film": 3, "series": 5, "web": 10}
_CURVES = {
    4: (figure4, by_feature),
    5: (figure5, by_sampling_number),
    6: (figure6, lambda scores: of_study(scores, "weights")),
}


def face_figure(job: Job) -> None:
    number, stem = int(job.wildcards.number), job.output.csv.removesuffix(".csv")
    if number in (2, 8):
        (figure2 if number == 2 else figure8)(stem, stored(job.input.embeddings))
    elif number == 3:
        figure3(stem, _clustered(job))
    elif number == 7:
        figure7(stem, _track_errors(job))
    else:
        scores, roles = read_scores(job.input.scores), job.params.roles
        printed = all_link(printed_scores(read_published(job.input.published, roles))).query(
            "run == 0"
        )
        printed["per_track"] = printed["dataset"].map(roles).map(_PAPERS_PER_TRACK)
        draw, select = _CURVES[number]
        draw(stem, select(scores), printed)


def _clustered(job: Job) -> dict[str, Clustered]:
    sets, scores = {}, all_link(read_scores(job.input.scores))
    first = scores.query("run == 0 & method in ('HMRF-com', 'CMVFC')")
    for (name, runs), file in zip(
        first.groupby("dataset", sort=False), job.input.faces, strict=True
    ):
        faces, draw = load(file), Draw(runs["per_track"].iloc[0])
        sample = draw_samples(faces, [draw], job.params.plans[name])[draw][0]
        labels = {row.method: labels_of(row.labels) for row in runs.itertuples()}
        sets[name] = Clustered(sample.indices, faces.images[sample.indices], sample.labels, labels)
    return sets


def _track_errors(job: Job) -> dict[str, TrackErrors]:
    sets, by_dataset = {}, read_scores(job.input.scores).groupby("dataset", sort=False)
    for (name, scores), file in zip(by_dataset, job.input.faces, strict=True):
        faces, plan, runs = load(file), job.params.plans[name], {}
        for tracks, own in scores.groupby("condition", sort=False):
            (samples,) = draw_samples(
                faces, [Draw(own["per_track"].iloc[0], tracks)], plan
            ).values()
            truths = (sample.labels for sample in samples)
            runs[tracks] = list(zip(truths, own["labels"].map(labels_of), strict=True))
        threshold = chosen_threshold(faces, plan.length_threshold)
        sets[name] = TrackErrors(error_curve(faces), threshold, faces.people, runs)
    return sets


run(globals())
