"""The model-labelled faces of Tears of Steel, cut from the film's chunks."""

from io import BytesIO
from typing import Any

import av
import numpy as np
import pandas as pd

from pairclust.faces.crops import cut_box
from pairclust.papers.cao2015.data.face_set import FaceSet
from pairclust.papers.cao2015.data.images import CROP_SHAPE
from pairclust.papers.cao2015.data.labels import numbered_labels
from pairclust.papers.cao2015.data.locations import FaceFiles

# The stream is 852 wide and does not flag its aspect.
_DISPLAY: dict[str, Any] = {"width": 1152, "height": 480}


def load(files: FaceFiles, seed: int) -> FaceSet:
    table = pd.read_csv(files.table)
    boxes = table[["x", "y", "width", "height"]].to_numpy()
    waiting = table.groupby("frame").indices
    images = np.zeros((len(table), *CROP_SHAPE, 3), dtype=np.uint8)
    stream = BytesIO(b"".join(chunk.read_bytes() for chunk in files.data))
    with av.open(stream, "r", format="mpegts") as film:
        for number, frame in enumerate(film.decode(video=0)):
            if number in waiting:
                pixels = np.asarray(frame.to_ndarray(format="rgb24", **_DISPLAY), np.uint8)
                for face in waiting.pop(number):
                    x, y, width, height = boxes[face]
                    images[face] = cut_box(pixels, x, y, width, height, CROP_SHAPE)
    if waiting:
        raise ValueError(
            f"the chunks in {files.data[0].parent} end before frame {min(waiting)}; "
            "delete them and fetch them again"
        )
    labels, people = numbered_labels(table["label"])
    return FaceSet(images, labels, people, table["track"].to_numpy(), table["frame"].to_numpy())
