"""Reading pictures, and cutting faces out of them."""

from pathlib import Path

import cv2
import numpy as np

from pairclust.core.types import Pixels
from pairclust.faces.descriptors import resized

CROP_SHAPE = (96, 96)
"""Crops are stored at one size, a little over the largest that a descriptor needs."""


def read_image(path: Path, named_by: str) -> Pixels:
    """The image as RGB. An error begins with ``named_by``, the place that asked for it."""
    if not path.is_file():
        raise FileNotFoundError(f"{named_by}: the image {path} does not exist")
    content = np.fromfile(path, dtype=np.uint8)
    pixels = cv2.imdecode(content, cv2.IMREAD_COLOR) if content.size else None
    if pixels is None:
        raise ValueError(f"{named_by}: {path} is damaged or not an image")
    return np.ascontiguousarray(pixels[..., ::-1], dtype=np.uint8)


def cut_box(
    frame: Pixels, x: int, y: int, width: int, height: int, shape: tuple[int, int]
) -> Pixels:
    """The box with this top-left corner, resized; past the frame's edge, the edge repeats."""
    rows = np.clip(np.arange(y, y + height), 0, frame.shape[0] - 1)
    columns = np.clip(np.arange(x, x + width), 0, frame.shape[1] - 1)
    return resized(frame[rows].take(columns, axis=1), shape)


def cut_round(image: Pixels, centre: np.ndarray, size: np.ndarray) -> Pixels:
    """The crop of the box with this centre (x, y), width and height."""
    x, y = np.round(centre - size / 2).astype(int)
    width, height = np.ceil(size - 0.5).clip(1).astype(int)
    return cut_box(image, x, y, width, height, CROP_SHAPE)
