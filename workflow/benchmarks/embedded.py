"""The data sets that are texts or pictures, as the rows that the product would make of them."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image
from scipy.io import loadmat

from benchmarks.data import YALE_PEOPLE
from pairclust.core.sources import workflow_root
from pairclust.embedding import embed_pictures, embed_texts
from pairclust.faces.descriptors import describe
from pairclust.papers.cao2015.data.orl import load_orl
from pairclust.video.detection import Box
from pairclust.video.embedding import LandmarkAligner, embed
from pairclust.video.models import opened_models

_CLASS_SIZES = {"dogs3": (172, 150, 151), "birds5": (60, 60, 58, 57, 57, 50)}


def arrays(name: str, form: str, files: list[Path], models: str) -> list[Any]:
    """The views, and then the classes."""
    if form == "texts":
        table = pd.read_csv(files[0])
        return [embed_texts(list(table["text"])), pd.factorize(table["category"])[0]]
    if form == "views":
        faces, people = _grey_faces(name, files)
        return [*describe(faces, faces.shape[1:]).values(), people]
    pictures = [file for file in files if file.suffix == ".jpg"]
    if form == "faces":
        people = [file.stem.rpartition("_")[0] for file in pictures]
        return [
            _by_dlib(pictures, [file for file in files if file.suffix == ".csv"], models),
            people,
        ]
    pictures.sort(key=lambda file: int(file.stem))
    sizes = _CLASS_SIZES[name.removesuffix("-thumbnails")]
    classes = np.repeat(range(len(sizes)), sizes)
    if form == "pictures":
        return [embed_pictures(pictures), classes]
    thumbnails = [Image.open(file).convert("RGB").resize((4, 4)) for file in pictures]
    return [np.array(thumbnails).reshape(len(pictures), -1), classes]


def _grey_faces(name: str, files: list[Path]) -> tuple[Any, Any]:
    if name == "orl-views":
        faces, people = load_orl()
        return faces[::2], people[::2]
    stored = loadmat(files[0])
    people, side = stored["gnd"].ravel(), round(len(stored["X"]) ** 0.5)
    chosen = np.flatnonzero(people <= YALE_PEOPLE)[::2]
    if name == "notting-hill-1494-views":  # The first, middle and last face of each track.
        tracks = pd.read_csv(workflow_root() / "data/notting-hill-1494-tracks.csv")
        chosen = np.linspace(tracks["start"], tracks["stop"] - 1, 3, dtype=int).T.ravel()
    return stored["X"].T.reshape(-1, side, side).mT[chosen].astype(np.uint8), people[chosen]


def _by_dlib(pictures: list[Path], tables: list[Path], models: str) -> Any:
    """A face's box is that of its landmarks, which each folder's table lists."""
    landmarks = {file.name.partition("_")[0]: pd.read_csv(file, index_col=0) for file in tables}
    with opened_models(models) as networks:
        align, faces = LandmarkAligner(networks.landmarks), []
        for file in pictures:
            points = landmarks[file.parent.name].loc[file.name].to_numpy().reshape(-1, 2)
            box = Box(*points.min(axis=0), *np.ptp(points, axis=0))
            faces.append(align(np.array(Image.open(file).convert("RGB")), box))
        return embed(faces, networks.network)
