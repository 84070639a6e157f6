"""Small films of ORL photographs."""

from fractions import Fraction
from functools import cache

import av
import cv2
import numpy as np

from pairclust.papers.cao2015.data.orl import load_orl

RATE, SHOT_FRAMES, SIZE, FACE = 12, 12, (640, 360), (138, 168)
PLACES = (90, 400)
# Each shot's people, left and right, as ORL's person and photograph.
SHOTS = [
    [(0, 0), (4, 0)],
    [(12, 0)],
    [(4, 2), (0, 6)],
    [(0, 2), (12, 3)],
]
photographs = cache(load_orl)


def pictures(shots):
    images, people = photographs()
    for number, shot in enumerate(shots):
        for step in range(SHOT_FRAMES):
            picture = np.empty((*SIZE[::-1], 3), np.uint8)
            picture[:] = np.roll([150, 70, 30], number)
            for left, (person, photograph) in zip(PLACES, shot, strict=False):
                face = cv2.resize(images[people == person][photograph], FACE)
                picture[90 : 90 + FACE[1], left + step : left + step + FACE[0]] = face[..., None]
            yield picture


def write_interlaced(path, flagged):
    """Two faces on the move, with the odd rows from later than the even ones."""
    options = {"crf": "10", "x264-params": "tff=1" if flagged else ""}
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", RATE, options=options)
        stream.width, stream.height = SIZE
        for picture in pictures([SHOTS[0], SHOTS[2]]):
            picture[1::2] = np.roll(picture, 30, axis=1)[1::2]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture)))
        container.mux(stream.encode())


def write_film(path, shots=SHOTS, aspect=1, turns=0, mirrored=False, tall=False, slow_from=None):
    """Stored squeezed by ``aspect``, turned and mirrored. Frames from ``slow_from`` last twice as
    long. A ``tall`` film is 360 x 640, with the left of the picture at its foot."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", RATE, options={"crf": "18", "g": "6"})
        size = SIZE[::-1] if tall else (SIZE[0] // aspect, SIZE[1])
        stream.width, stream.height = size[::-1] if turns % 2 else size
        stream.codec_context.sample_aspect_ratio = Fraction(aspect)
        if turns:
            stream.set_display_rotation(90 * turns, hflip=mirrored)
        for number, picture in enumerate(pictures(shots)):
            if tall:
                picture = np.pad(picture[:, :360], [(280, 0), (0, 0), (0, 0)], "edge")
            stored = cv2.resize(picture, size)[:, :: -1 if mirrored else 1]
            stored = np.ascontiguousarray(np.rot90(stored, -turns))
            frame = av.VideoFrame.from_ndarray(stored)
            frame.pts = number + (0 if slow_from is None else max(0, number - slow_from))
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path
