"""The scores of one clustering of a sample."""

from pairclust.core.scores import majority_by_track, matched_accuracy, nmi
from pairclust.core.types import IntArray
from pairclust.papers.cao2015.protocol import Sample


def score(sample: Sample, labels: IntArray) -> dict[str, float]:
    """In percent. A false face is always wrong, and is left out of the NMI."""
    real = sample.labels >= 0
    by_track = (majority_by_track(values, sample.tracks) for values in (sample.labels, labels))
    return {
        "NMI": 100 * nmi(sample.labels[real], labels[real]),
        "Accuracy": 100 * matched_accuracy(sample.labels, labels),
        "TrackAccuracy": 100 * matched_accuracy(*by_track),
        "RealFaces": 100 * float(real.mean()),
    }
