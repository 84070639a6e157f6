"""Simulated face tracks from still photographs."""

import cv2
import numpy as np

from pairclust.core.types import IntArray, Pixels

CROP_SHAPE = (90, 72)
FRAME_STEP = 2
"""A simulated track has a face on every second frame."""

# Standard deviations of a track's own setting, in the order: turn (degrees), log zoom,
# shift in x and y (pixels), log gain, slope of the light in x and y, blur (pixels).
_SPREADS = np.array([4.0, 0.04, 2.0, 2.0, 0.12, 0.15, 0.08, 0.7])
_DRIFT = 0.7
"""How far a setting wanders along a track, as a share of its spread between tracks."""
_NOISE = 3.0
_CROP_ZOOM = 0.9
_MOST_ON_SCREEN = 3


def simulate_track(photograph: Pixels, length: int, rng: np.random.Generator) -> Pixels:
    """Crops of one grey photograph under drifting pose, light and blur."""
    walk = rng.standard_normal((length, len(_SPREADS))).cumsum(axis=0) / np.sqrt(length)
    settings = _SPREADS * (rng.standard_normal(len(_SPREADS)) + _DRIFT * walk)
    crops = np.stack([_filmed(photograph, setting) for setting in settings])
    return np.clip(crops + rng.normal(0, _NOISE, crops.shape), 0, 255).round().astype(np.uint8)


def clutter(photograph: Pixels, rng: np.random.Generator) -> Pixels:
    """What a detector might take for a face: a turned close-up of some part of a photograph."""
    height, width = photograph.shape
    spot = rng.uniform(0.1, 0.9, 2) * (width, height)
    turn, zoom = rng.uniform(60, 300), rng.uniform(2.5, 4)
    return _warped(photograph, spot, turn, zoom, photograph.shape).astype(np.uint8)


def simulate_timeline(people: IntArray, lengths: IntArray, rng: np.random.Generator) -> IntArray:
    """Each track's first frame, in scenes of up to three overlapping tracks of different people."""
    starts = np.zeros(len(people), dtype=np.int64)
    scene: list[int] = []
    opening = closing = size = 0
    for track in rng.permutation(len(people)):
        if len(scene) == size or people[track] in people[scene]:
            scene, opening, size = [], closing, int(rng.integers(1, _MOST_ON_SCREEN + 1))
        starts[track] = opening + FRAME_STEP * rng.integers(lengths.min())
        closing = max(closing, starts[track] + FRAME_STEP * lengths[track])
        scene.append(track)
    return starts


def _filmed(photograph: Pixels, setting: np.ndarray) -> np.ndarray:
    turn, log_zoom, shift_x, shift_y, log_gain, slope_x, slope_y, blur = setting
    height, width = photograph.shape
    spot = np.array([width / 2 + shift_x, height / 2 + shift_y])
    crop = _warped(photograph, spot, turn, _CROP_ZOOM * np.exp(log_zoom), CROP_SHAPE)
    y, x = (np.linspace(-1, 1, size) for size in CROP_SHAPE)
    lit = crop * np.exp(log_gain + slope_x * x + slope_y * y[:, None])
    return cv2.GaussianBlur(lit, (0, 0), 0.3 + abs(blur))


def _warped(
    photograph: Pixels, spot: np.ndarray, turn: float, zoom: float, shape: tuple[int, ...]
) -> np.ndarray:
    """A view of this shape, centred on ``spot`` (x, y)."""
    size = (shape[1], shape[0])
    transform = cv2.getRotationMatrix2D(spot.tolist(), turn, zoom)
    transform[:, 2] += np.divide(size, 2) - spot
    return cv2.warpAffine(photograph, transform, size, borderMode=cv2.BORDER_REFLECT)
