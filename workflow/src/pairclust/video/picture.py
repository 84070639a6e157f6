"""A decoded frame as the picture that a player shows: upright, and in true shape and colour."""

from typing import NamedTuple

import av
import cv2
import numpy as np
from av.sidedata.sidedata import SideDataContainer
from av.video.reformatter import VideoReformatter

from pairclust.core.types import Pixels

# Code points of ITU-T H.273.
_UNSPECIFIED, _YCGCO, _BT2020, _FULL_RANGE = 2, 8, 9, 2
_SCALABLE_MATRICES = (0, 1, _UNSPECIFIED, 4, 5, 6, 7, _BT2020)
_COMB_WIDTH = 64
_YCGCO_TO_RGB = np.array([[1, -1, 1], [1, 1, 0], [1, -1, -1]])


class Turn(NamedTuple):
    """From the stored picture to the shown one: first transpose, then step along each axis."""

    transposed: bool = False
    across: int = 1
    down: int = 1


_QUARTER_TURNS = (Turn(), Turn(True, 1, -1), Turn(False, -1, -1), Turn(True, -1, 1))


class Frame(NamedTuple):
    number: int
    start: float
    """Seconds from the first frame."""
    data: av.VideoFrame
    size: tuple[int, int]
    """Width and height as shown."""
    turn: Turn

    def is_interlaced(self, scaler: VideoReformatter) -> bool:
        """By its flag, or because its rows are more like the next but one than like the next."""
        rows = _scaled(self.data, _COMB_WIDTH, self.data.height, "gray", scaler, "POINT")
        near, far = (cv2.norm(rows[:-2], other, cv2.NORM_L1) for other in (rows[1:-1], rows[2:]))
        return self.data.interlaced_frame or near > far

    def first_field(self, scaler: VideoReformatter) -> "Frame":
        """Every second row. The others show a later instant, and would double whatever moves."""
        rows = _scaled(self.data, self.data.width, self.data.height, "rgb24", scaler, "BILINEAR")
        return self._replace(data=av.VideoFrame.from_ndarray(np.ascontiguousarray(rows[::2])))

    def pixels(
        self, size: tuple[int, int], layout: str, scaler: VideoReformatter, kernel: str = "BILINEAR"
    ) -> Pixels:
        """The picture at this width and height, as ``"gray"`` or ``"rgb24"``."""
        width, height = size[::-1] if self.turn.transposed else size
        picture = _scaled(self.data, width, height, layout, scaler, kernel)
        if self.turn.transposed:
            picture = picture.swapaxes(0, 1)
        return np.ascontiguousarray(picture[:: self.turn.down, :: self.turn.across], np.uint8)


def stated_turn(frame: av.VideoFrame) -> Turn | None:
    """The frame's display matrix, if it has one, to the nearest quarter turn."""
    try:
        # frame.side_data would tie the frame into a cycle that only the garbage collector frees.
        matrix = SideDataContainer(frame).get("DISPLAYMATRIX")  # type: ignore[call-arg]
    except ValueError:  # The frame also has side data for which PyAV has no name.
        return _QUARTER_TURNS[round(frame.rotation / 90) % 4]
    if matrix is None:
        return None
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    transposed = abs(b) > abs(a)
    across, down = (c, b) if transposed else (a, d)
    return Turn(transposed, -1 if across < 0 else 1, -1 if down < 0 else 1)


def _scaled(
    frame: av.VideoFrame,
    width: int,
    height: int,
    layout: str,
    scaler: VideoReformatter,
    kernel: str,
) -> np.ndarray:
    """FFmpeg's scaler refuses some colour matrices. But for YCgCo, BT.2020's is near enough."""
    matrix = frame.colorspace
    by_hand = matrix == _YCGCO and layout == "rgb24"
    if matrix not in _SCALABLE_MATRICES:
        frame.colorspace = _BT2020
    try:
        target = "yuv444p" if by_hand else layout
        scaled = scaler.reformat(frame, width, height, target, interpolation=kernel, threads=1)
    finally:
        frame.colorspace = matrix
    if not by_hand:
        return scaled.to_ndarray()
    full = frame.color_range == _FULL_RANGE
    weights = _YCGCO_TO_RGB * (1.0 if full else 255 / np.array([219, 224, 224]))
    offsets = -weights @ [0 if full else 16, 128, 128]
    planes: np.ndarray = np.ascontiguousarray(np.moveaxis(scaled.to_ndarray(), 0, -1))
    return cv2.transform(planes, np.column_stack([weights, offsets]))
