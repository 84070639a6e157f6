"""Beyond the paper: dlib's face embedding with ConstrainedLinkage, on the same samples."""

from collections.abc import Sequence

import cv2
import numpy as np
import pandas as pd

from pairclust.core.types import FloatArray, Pixels
from pairclust.faces.descriptors import resized
from pairclust.methods.constrained_linkage import ConstrainedLinkage
from pairclust.papers.cao2015.protocol import Sample, score
from pairclust.video.detection import Box
from pairclust.video.embedding import DIMENSIONS, LandmarkAligner, embed
from pairclust.video.models import ModelFiles

METHOD = "dlib + ConstrainedLinkage"
_SIDE, _MARGIN = 120, 40


def network_scores(
    dataset: str, images: Pixels, samples: Sequence[Sample], models: ModelFiles
) -> pd.DataFrame:
    """Each face stands at its track's mean, as in ``pairclust video``."""
    used = np.unique(np.concatenate([sample.indices for sample in samples]))
    align = LandmarkAligner(models.landmarks)
    box = Box(_MARGIN, _MARGIN, _SIDE, _SIDE)
    vectors: FloatArray = np.zeros((len(images), DIMENSIONS))
    vectors[used] = embed([align(_framed(images[face]), box) for face in used], models.network)
    rows = []
    for run, sample in enumerate(samples):
        means = pd.DataFrame(vectors[sample.indices]).groupby(sample.tracks).transform("mean")
        model = ConstrainedLinkage(sample.n_people).fit(means.to_numpy(), constraints=sample.links)
        where = {"dataset": dataset, "study": "links", "method": METHOD, "condition": "All-link"}
        rows.append(where | {"run": run} | score(sample, model.labels_))
    return pd.DataFrame(rows)


def _framed(crop: Pixels) -> Pixels:
    """The crop in colour, with the margin that the alignment reaches into."""
    colour = resized(
        cv2.cvtColor(crop, cv2.COLOR_GRAY2RGB) if crop.ndim == 2 else crop, (_SIDE,) * 2
    )
    return np.pad(colour, ((_MARGIN, _MARGIN), (_MARGIN, _MARGIN), (0, 0)), mode="edge")
