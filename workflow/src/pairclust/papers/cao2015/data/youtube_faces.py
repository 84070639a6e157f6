"""YouTube Faces (Wolf, Hassner and Maoz 2011), as aligned crops or as whole frames.

A video is a track. Videos share no frames, so there are no cannot-links.
"""

import re
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

import numpy as np

from pairclust.core.types import Pixels
from pairclust.faces.crops import cut_round, read_image
from pairclust.files.number_cells import numbers
from pairclust.files.source import Source
from pairclust.files.tables import table_below
from pairclust.papers.cao2015.data.face_set import FaceSet
from pairclust.papers.cao2015.data.locations import FaceFiles

_ALIGNED_ENLARGEMENT = 2.2
_COLUMNS = ("filename", "unused-1", "x", "y", "width", "height", "unused-2", "unused-3")


def load(files: FaceFiles, seed: int) -> FaceSet:
    images, labels, videos = [], [], []
    for label, person in enumerate(files.data):
        read = _aligned_faces if person.parent.name == "aligned_images_DB" else _framed_faces
        faces = sorted(read(person), key=lambda face: _playing_order(face[0]))
        if not faces:
            raise ValueError(f"{person} holds no faces: each video needs a folder of .jpg files")
        images += [crop for _, crop in faces]
        videos += [f"{person.name}/{path.parent.name}" for path, _ in faces]
        labels += [label] * len(faces)
    tracks = np.unique(videos, return_inverse=True)[1]
    return FaceSet(np.stack(images), np.array(labels), tuple(p.name for p in files.data), tracks)


def _aligned_faces(person: Path) -> Iterator[tuple[Path, Pixels]]:
    for path in person.glob("*/[!.]*.[jJ][pP][gG]"):
        image = read_image(path, person.name)
        size = np.array([image.shape[1], image.shape[0]])
        yield path, cut_round(image, size / 2, size / _ALIGNED_ENLARGEMENT)


def _framed_faces(person: Path) -> Iterator[tuple[Path, Pixels]]:
    listing = person.with_name(f"{person.name}.labeled_faces.txt")
    if not listing.is_file():
        raise FileNotFoundError(f"{listing} does not exist; it holds the face boxes of {person}")
    table = table_below(Source(listing), ",", 0, _COLUMNS)
    boxes = numbers(table, _COLUMNS[2:6], listing)
    for (line, name), box in zip(table["filename"].items(), boxes, strict=True):
        path, place = (
            person.parent.joinpath(*PureWindowsPath(name).parts),
            f"{listing}, line {line}",
        )
        image = read_image(path, place)
        centre, size, frame = box[:2], box[2:], np.array([image.shape[1], image.shape[0]])
        if np.any((size < 1) | (size > 4 * frame) | (abs(centre - frame / 2) > (frame + size) / 2)):
            raise ValueError(
                f"{place}: a box of {size[0]:g} x {size[1]:g} round ({centre[0]:g}, {centre[1]:g}) "
                f"is no face in a frame of {frame[0]} x {frame[1]}"
            )
        yield path, cut_round(image, centre, size)


def _playing_order(path: Path) -> tuple[str, list[int], str]:
    return path.parent.name, [int(number) for number in re.findall(r"\d+", path.name)], path.name
