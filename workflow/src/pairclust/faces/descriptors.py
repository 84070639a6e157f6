"""The intensity, LBP and Gabor descriptors of Cao's section IV-A. Shapes are (height, width)."""

from collections.abc import Callable, Iterable

import cv2
import numpy as np
from scipy import ndimage

from pairclust.core.pca import principal_components
from pairclust.core.settings import check_choice, check_count
from pairclust.core.threads import row_blocks, serial_libraries
from pairclust.core.types import FloatArray, IntArray, Pixels
from pairclust.faces import VIEWS

LBP_SHAPE = (80, 72)
LBP_PATCH = (10, 9)
LBP_BINS = 59
GABOR_SHAPE = (30, 25)
GABOR_WAVELENGTH = 4.0
GABOR_SIGMA = 0.56 * GABOR_WAVELENGTH  # a bandwidth of one octave
GABOR_RADIUS = 7
GABOR_DEGREES = (0, 45, 90, 135)
GABOR_RESPONSES = ("magnitude", "even-odd")

_RING = ((0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0))
_FACES_AT_ONCE = 256


def describe(
    images: Pixels,
    intensity_shape: tuple[int, int],
    pca_dimensions: int = 1536,
    centre: bool = True,
    gabor_response: str = "magnitude",
) -> dict[str, FloatArray]:
    """The three views, ready to cluster: one row of unit length a face."""
    raw = raw_descriptors(images, intensity_shape, gabor_response)
    return {view: reduced(view, raw.pop(view), pca_dimensions, centre) for view in VIEWS}


def raw_descriptors(
    images: Pixels, intensity_shape: tuple[int, int], gabor_response: str = "magnitude"
) -> dict[str, FloatArray]:
    """The three views before any scaling or PCA."""
    check_choice("gabor_response", gabor_response, GABOR_RESPONSES)

    def rows(shape: tuple[int, int], descriptor: Callable[[Pixels], np.ndarray]) -> FloatArray:
        blocks = row_blocks(len(images), _FACES_AT_ONCE)
        parts = [descriptor(grey_faces(images[block], shape)) for block in blocks]
        return np.concatenate(parts, dtype=np.float32).reshape(len(images), -1)

    return {
        "intensity": rows(intensity_shape, np.asarray),
        "lbp": rows(LBP_SHAPE, _lbp_histograms),
        "gabor": rows(GABOR_SHAPE, lambda faces: _gabor_maps(faces, gabor_response)),
    }


def reduced(
    view_name: str,
    raw: FloatArray,
    pca_dimensions: int,
    centre: bool | str,
    *,
    intensity_pca: bool = False,
    unit_length: bool = True,
) -> FloatArray:
    """LBP and Gabor are scaled to length 1; then the rows are centred, reduced and scaled again.

    ``centre`` subtracts the mean face, or with ``"face"`` each row's own mean. Nothing else does,
    not even the PCA, which is of all faces and capped at their rank.
    """
    check_count("pca_dimensions", pca_dimensions)
    rows = np.array(raw, dtype=np.float64)
    if view_name != "intensity":
        rows = of_unit_length(rows)
    if centre:
        rows -= rows.mean(axis=1 if centre == "face" else 0, keepdims=True)
    if view_name != "intensity" or intensity_pca:
        with serial_libraries():
            rows = principal_components(rows, pca_dimensions)
    return of_unit_length(rows) if unit_length else rows


def of_unit_length(rows: FloatArray) -> FloatArray:
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
    return rows / np.where(lengths > 1e-12 * lengths.max(), lengths, np.inf)


def grey_faces(images: Iterable[Pixels], shape: tuple[int, int]) -> Pixels:
    """Grey or RGB faces as grey ones of this shape."""
    greys = (cv2.cvtColor(face, cv2.COLOR_RGB2GRAY) if face.ndim == 3 else face for face in images)
    return np.stack([resized(grey, shape) for grey in greys])


def resized(image: np.ndarray, shape: tuple[int, int]) -> Pixels:
    shrinks = image.shape[0] >= shape[0] and image.shape[1] >= shape[1]
    method = cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(image, (shape[1], shape[0]), interpolation=method), np.uint8)


def _lbp_histograms(faces: Pixels) -> IntArray:
    """For each patch, the counts of the uniform patterns of a pixel's eight neighbours."""
    n_faces, height, width = faces.shape
    padded = np.pad(faces, ((0, 0), (1, 1), (1, 1)), mode="edge")
    codes = np.zeros_like(faces)
    for bit, (top, left) in enumerate(_RING):
        brighter = padded[:, top : top + height, left : left + width] >= faces
        codes |= brighter.view(np.uint8) << bit
    y, x = np.indices((height, width))
    patch = y // LBP_PATCH[0] * (width // LBP_PATCH[1]) + x // LBP_PATCH[1]
    size = (patch.max() + 1) * LBP_BINS
    slots = _pattern_bins()[codes] + patch * LBP_BINS + size * np.arange(n_faces)[:, None, None]
    return np.bincount(slots.ravel(), minlength=n_faces * size).reshape(n_faces, size)


def _pattern_bins() -> IntArray:
    """A bin each for the 58 codes that change at most twice round the ring; one for the rest."""
    codes = np.arange(256, dtype=np.uint8)
    uniform = np.bitwise_count(codes ^ (codes << 1 | codes >> 7)) <= 2
    return np.where(uniform, np.cumsum(uniform) - 1, LBP_BINS - 1)


def _gabor_maps(faces: Pixels, response: str) -> FloatArray:
    """The pixels (the paper's null filter), then each orientation's response."""
    pixels = faces.astype(np.float64)
    maps = [pixels]
    for angle in np.radians(GABOR_DEGREES):
        # A round envelope makes the wavelet a product of one along y and one along x.
        down = _wavelet_matrix(faces.shape[1], np.sin(angle))
        across = _wavelet_matrix(faces.shape[2], np.cos(angle))
        filtered = down @ pixels @ across.T
        maps += [abs(filtered)] if response == "magnitude" else [filtered.real, filtered.imag]
    return np.stack(maps, axis=1, dtype=np.float32)


def _wavelet_matrix(size: int, direction: float) -> np.ndarray:
    """Filtering along one axis, mirrored at the ends, as a matrix."""
    offsets = np.arange(-GABOR_RADIUS, GABOR_RADIUS + 1)
    phase = 2 * np.pi * direction * offsets / GABOR_WAVELENGTH
    wavelet = np.exp(-(offsets**2) / (2 * GABOR_SIGMA**2) + 1j * phase)
    return ndimage.convolve1d(np.eye(size), wavelet, axis=0, mode="reflect")
