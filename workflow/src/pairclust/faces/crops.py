"""Cutting a box out of a frame."""

import numpy as np

from pairclust.core.types import Pixels
from pairclust.faces.descriptors import resized


def cut_box(
    frame: Pixels, x: int, y: int, width: int, height: int, shape: tuple[int, int]
) -> Pixels:
    """The box with this top-left corner, resized; past the frame's edge, the edge repeats."""
    rows = np.clip(np.arange(y, y + height), 0, frame.shape[0] - 1)
    columns = np.clip(np.arange(x, x + width), 0, frame.shape[1] - 1)
    return resized(frame[rows].take(columns, axis=1), shape)
