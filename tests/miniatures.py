"""A tiny face set, simulated from ORL, written in each layout that a user can supply.

Every ``write_*`` function makes ``folder`` and returns the data set's entry for the config, without
its role. The same folder also works as ``data/raw/<original name>``.
"""

import csv
from functools import cache

import cv2
import h5py
import numpy as np
from scipy.io import savemat

from pairclust.faces.descriptors import raw_descriptors
from pairclust.faces.simulation import simulate_track
from pairclust.papers.cao2015.data.face_set import FaceSet
from pairclust.papers.cao2015.data.locations import YOUTUBE_SIX
from pairclust.papers.cao2015.data.orl import load_orl

PEOPLE, TRACKS_EACH, FACES_EACH = 3, 4, 4
MAT_VARIABLES = ("X", "X_train", "fea", "X1")


@cache
def miniature():
    """Everybody's first track plays at the same time, then everybody's second, and so on."""
    rng = np.random.default_rng(0)
    photographs, people = load_orl()
    stills = [still for p in range(PEOPLE) for still in photographs[people == p][:TRACKS_EACH]]
    images = np.concatenate([simulate_track(still, FACES_EACH, rng) for still in stills])
    faces = np.arange(len(images))
    labels, frames = np.divmod(faces, TRACKS_EACH * FACES_EACH)
    return FaceSet(images, labels, YOUTUBE_SIX[:PEOPLE], faces // FACES_EACH, frames)


def write_manifest(folder, columns=("image", "track", "frame", "label")):
    faces, rows = miniature(), []
    for face, image in enumerate(faces.images):
        name = f"crops/{face}.png"
        _write_image(folder / name, image)
        row = {"image": name, "track": faces.tracks[face], "frame": faces.frames[face]}
        row["label"] = faces.people[faces.labels[face]]
        rows.append([row[column] for column in columns])
    _write_rows(folder / "manifest.csv", [columns, *rows])
    return {"layout": "manifest", "path": str(folder / "manifest.csv")}


@cache
def mat_views():
    """The three views, a row a face, at the sizes of the multi-view Notting-Hill file."""
    raw = raw_descriptors(miniature().images, (50, 40))
    by_columns = raw["intensity"].reshape(-1, 50, 40).mT.reshape(-1, 2000)
    return by_columns, raw["lbp"][:, :3304], np.tile(raw["gabor"], 2)[:, :6750]


def write_mat(folder, variable="X", v73=False):
    """``variable`` is one of ``MAT_VARIABLES``."""
    faces = miniature()
    views = [view if variable == "fea" else view.T for view in mat_views()]
    stored = {f"X{i}": v for i, v in enumerate(views, 1)} if variable == "X1" else {variable: views}
    stored["truth" if variable == "X_train" else "gt"] = faces.labels[:, None] + 1.0
    rows = zip(range(len(faces.tracks)), faces.tracks, faces.frames, strict=True)
    _write_rows(folder / "tracks.csv", [("id", "track", "frame"), *rows])
    save_mat(folder / "faces.mat", stored, v73)
    return {
        "layout": "mat",
        "path": str(folder / "faces.mat"),
        "tracks": str(folder / "tracks.csv"),
    }


def save_mat(path, variables, v73=False):
    """Lists become cell arrays."""
    if not v73:
        savemat(path, {n: _cell(v) if isinstance(v, list) else v for n, v in variables.items()})
        return
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, value in variables.items():
            if isinstance(value, list):
                cells = [file.create_dataset(f"#refs#/{i}", data=v.T) for i, v in enumerate(value)]
                file.create_dataset(name, data=[[c.ref] for c in cells], dtype=h5py.ref_dtype)
            else:
                file[name] = value.T
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")


def write_youtube(folder, aligned=True):
    faces, listings = miniature(), {}
    database = folder / ("aligned_images_DB" if aligned else "frame_images_DB")
    for face, image in enumerate(faces.images):
        name, video = faces.people[faces.labels[face]], faces.tracks[face] % TRACKS_EACH
        file = f"{video}.{98 + face % FACES_EACH}.jpg"
        square = cv2.resize(image, (80, 80))
        if aligned:
            _write_image(database / f"{name}/{video}/aligned_detect_{file}", np.pad(square, 48))
        else:
            _write_image(database / f"{name}/{video}/{file}", np.pad(square, ((8, 32), (64, 16))))
            row = [f"{name}\\{video}\\{file}", 0, 104, 48, 80, 80, 0.0, 1]
            listings.setdefault(name, []).append(row)
    for name, rows in listings.items():
        _write_rows(database / f"{name}.labeled_faces.txt", rows)
    return {"layout": "youtube", "path": str(folder)}


def _cell(arrays):
    cell = np.empty((1, len(arrays)), dtype=object)
    for place, array in enumerate(arrays):
        cell[0, place] = array
    return cell


def _write_image(path, image):
    path.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(path), image)


def _write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)
