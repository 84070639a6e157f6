"""Beyond the paper: dlib's face embedding with ConstrainedLinkage, on the same samples."""

from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from pairclust.core.types import Pixels
from pairclust.faces.descriptors import resized
from pairclust.methods.constrained_linkage import ConstrainedLinkage
from pairclust.papers.cao2015.protocol import draw_samples, score
from pairclust.papers.common.job import Job, load, run
from pairclust.video.detection import Box
from pairclust.video.embedding import DIMENSIONS, LandmarkAligner, embed
from pairclust.video.models import opened_models

METHOD = "dlib + ConstrainedLinkage"
_SIDE, _MARGIN = 120, 40


def face_network(job: Job) -> None:
    """Each face stands at its track's mean, as in ``pairclust video``."""
    arm, faces = job.params.arms[0], load(job.input.faces)
    images, (samples,) = faces.images, draw_samples(faces, [arm.draw], job.params.plan).values()
    used = np.unique(np.concatenate([sample.indices for sample in samples]))
    box, vectors = Box(_MARGIN, _MARGIN, _SIDE, _SIDE), np.zeros((len(images), DIMENSIONS))
    with opened_models(Path(job.input.models[0]).parent) as models:
        align = LandmarkAligner(models.landmarks)
        vectors[used] = embed([align(_framed(images[face]), box) for face in used], models.network)
    where = {"dataset": job.wildcards.dataset, "study": "links", "method": METHOD}
    rows = []
    for number, sample in enumerate(samples):
        means = pd.DataFrame(vectors[sample.indices]).groupby(sample.tracks).transform("mean")
        model = ConstrainedLinkage(sample.n_people).fit(means.to_numpy(), constraints=sample.links)
        scores = score(sample, model.labels_, arm.unit)
        rows.append(where | {"condition": arm.condition, "run": number} | scores)
    pd.DataFrame(rows).to_csv(job.output[0], index=False)


def _framed(crop: Pixels) -> Pixels:
    """The crop in colour, with the margin that the alignment reaches into."""
    colour = resized(
        cv2.cvtColor(crop, cv2.COLOR_GRAY2RGB) if crop.ndim == 2 else crop, (_SIDE,) * 2
    )
    return np.pad(colour, ((_MARGIN, _MARGIN), (_MARGIN, _MARGIN), (0, 0)), mode="edge")


run(globals())
