"""Reading a user's image files."""

from pathlib import Path

import cv2
import numpy as np

from pairclust.core.types import Pixels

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
