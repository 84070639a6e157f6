"""Face clustering by mutual information (Vretos, Solachidis and Pitas 2011)."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from scipy.special import xlogy

from pairclust.constraints.links import Constraints
from pairclust.core.jit import compiled
from pairclust.core.settings import check_choice, check_count, check_number
from pairclust.core.threads import parallel_map, row_blocks
from pairclust.core.types import FloatArray, IntArray, Pixels, Seed
from pairclust.graphs.affinity import gaussian_kernel
from pairclust.graphs.spectral import spectral_labels
from pairclust.methods.base import ConstrainedClusterer

_DEFAULT_BINS = {"grey": 16, "hue-saturation": 8}
_MOST_BINS = {"grey": 256, "hue-saturation": 16}
_FACES_AT_ONCE = 32


@dataclass(eq=False, repr=False)
class MIVFC(ConstrainedClusterer):
    """Spectral clustering of the rows of a matrix of normalised mutual information.

    Each row of X is one image of a common size, flattened and not centred. Other features will
    do if there are some hundreds and they share one scale: the columns are the sample from which
    two rows' joint histogram is counted. A must-link sets a similarity to 1, its highest value.

    Parameters
    ----------
    n_clusters : the number of clusters.
    channels : ``"grey"`` for one value a pixel, or ``"hue-saturation"`` for rows that hold red,
        green and blue in turn for each pixel, as ``images.reshape(n, -1)`` does.
    n_bins : bins a channel; by default 16 for grey and 8 for hue and saturation. Grey bins take
        equal shares of all the values in X; the others are of equal width.
    cannot_similarity : what a cannot-link sets. 1/2 is the lowest value, that of independent
        images. 0 lies so far below the rest that rows then group by their cannot-links alone.
    random_state : seeds k-means.
    """

    _max_items = 5000

    n_clusters: int = 8
    _: KW_ONLY
    channels: str = "grey"
    n_bins: int | None = None
    cannot_similarity: float = 0.5
    random_state: Seed = None

    def _check_settings(self) -> None:
        check_choice("channels", self.channels, _DEFAULT_BINS)
        check_number("cannot_similarity", self.cannot_similarity)
        if self.n_bins is not None:
            check_count("n_bins", self.n_bins, least=2)
            if self.n_bins > (most := _MOST_BINS[self.channels]):
                raise ValueError(f"n_bins is at most {most} for {self.channels}, not {self.n_bins}")

    def _cluster(self, views: list[Any], links: Constraints, rng: np.random.Generator) -> IntArray:
        if (labels := self._trivial_labels(links.n_items)) is not None:
            return labels
        quantise = _grey_bins if self.channels == "grey" else hue_saturation_bins
        similarity = mutual_information(
            quantise(views[0], self.n_bins or _DEFAULT_BINS[self.channels])
        )
        for (a, b), value in (
            (links.must_link.T, 1.0),
            (links.cannot_link.T, self.cannot_similarity),
        ):
            similarity[a, b] = similarity[b, a] = value
        return spectral_labels(gaussian_kernel(similarity), self.n_clusters, rng)


def _grey_bins(rows: FloatArray, n_bins: int) -> Pixels:
    ordered = np.sort(rows, axis=None)
    bins = np.zeros(rows.shape, dtype=np.uint8)
    for edge in ordered[np.arange(1, n_bins) * rows.size // n_bins]:
        bins += rows > edge if edge < ordered[-1] else rows == edge
    return bins


def hue_saturation_bins(rows: FloatArray, n_bins: int) -> Pixels:
    """One number a pixel for its pair of bins. A grey pixel has the hue 0."""
    if rows.shape[1] % 3 or rows.min() < 0:
        raise ValueError(
            "channels='hue-saturation' needs red, green and blue for each pixel, none negative, "
            f"but X has {rows.shape[1]} columns and a least value of {rows.min():g}"
        )
    pixels = rows.reshape(len(rows), -1, 3)
    top, chroma, strongest = pixels.max(axis=2), np.ptp(pixels, axis=2), pixels.argmax(axis=2)
    leads = np.roll(pixels, -1, axis=2) - np.roll(pixels, 1, axis=2)
    lead = np.take_along_axis(leads, strongest[..., None], axis=2)[..., 0]
    hue = (2 * strongest + lead / np.where(chroma > 0, chroma, 1)) / 6 % 1
    saturation = chroma / np.where(top > 0, top, 1)
    first, second = (np.minimum(part * n_bins, n_bins - 1) // 1 for part in (hue, saturation))
    return (first * n_bins + second).astype(np.uint8)


def mutual_information(bins: Pixels) -> FloatArray:
    """(H(a) + H(b)) / (2 H(a, b)) for all pairs of rows: 1/2 if independent, 1 if equivalent."""
    shares = np.arange(bins.shape[1] + 1) / bins.shape[1]
    terms, n_bins = -xlogy(shares, shares), int(bins.max()) + 1
    by_bin = np.argsort(bins, axis=1, kind="stable").astype(np.uint32)
    sizes = np.stack([np.bincount(row, minlength=n_bins) for row in bins])

    def with_later_rows(block: slice) -> FloatArray:
        counters = (bins[block] + n_bins * np.arange(len(bins[block]))[:, None]).astype(np.uint16)
        later = slice(block.start, None)
        entropies = _joint_entropies(counters.T.copy(), by_bin[later], sizes[later], terms)
        return np.pad(entropies, ((block.start, 0), (0, 0)))

    joint = np.tril(np.hstack(parallel_map(with_later_rows, row_blocks(len(bins), _FACES_AT_ONCE))))
    joint += np.tril(joint, -1).T
    single = joint.diagonal()
    return np.divide(single + single[:, None], 2 * joint, out=np.ones_like(joint), where=joint > 0)


@compiled
def _joint_entropies(
    counters: IntArray, by_bin: IntArray, sizes: IntArray, terms: FloatArray
) -> FloatArray:
    """H(a, b) for each face a of ``by_bin`` and each face b, a column of ``counters``.

    One row of the joint histograms is counted at a time, for a block of faces b at once: the
    counts stay in the fastest cache, and no increment waits for the one before it.
    """
    width, n_bins = counters.shape[1], sizes.shape[1]
    entropies = np.zeros((len(by_bin), width))
    counts = np.zeros(width * n_bins, dtype=np.uint32)
    for a in range(len(by_bin)):
        start = 0
        for size in sizes[a]:
            if size == 0:
                continue
            counts[:] = 0
            for pixel in by_bin[a, start : start + size]:
                for b in range(width):
                    counts[counters[pixel, b]] += np.uint32(1)
            start += size
            for b in range(width):
                total = 0.0
                for count in counts[b * n_bins : (b + 1) * n_bins]:
                    total += terms[count]
                entropies[a, b] += total
    return entropies
