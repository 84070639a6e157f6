"""The multi-view Notting-Hill .mat, which holds three descriptors, with the user's tracks."""

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from scipy import sparse
from scipy.io import loadmat
from scipy.io.matlab import MatReadError

from pairclust.core.types import FloatArray, IntArray, Pixels
from pairclust.faces import VIEWS
from pairclust.files.tables import read_table, whole_numbers
from pairclust.files.tracks import check_tracks, tracks_and_frames
from pairclust.papers.cao2015.data.face_set import FaceSet
from pairclust.papers.cao2015.data.locations import FaceFiles

_CELLS = ("X", "X_train", "fea")
_SEPARATE = ("X1", "X2", "X3")
_LABELS = ("gt", "truth")
_PAPERS_SIZES = [2000, 3304, 6750]


def load(files: FaceFiles, seed: int) -> FaceSet:
    path = files.data[0]
    if files.table is None:
        raise FileNotFoundError(
            f"{path} holds no tracks: put tracks.csv beside it (or name a tracks file in the "
            "config), with the columns track and, if known, frame, and one row a face"
        )
    stored = read_mat(path, _CELLS + _SEPARATE + _LABELS)
    classes, labels = np.unique(_labels(stored, path), return_inverse=True)
    views = _views(stored, len(labels), path)
    tracks, frames = _tracks(files.table, labels, path)
    images = _as_images(views["intensity"])
    people = tuple(f"person-{number:g}" for number in classes)
    shape = (images.shape[1], images.shape[2])
    return FaceSet(images, labels, people, tracks, frames, intensity_shape=shape, views=views)


def _labels(stored: dict[str, Any], path: Path) -> FloatArray:
    name = next((name for name in _LABELS if name in stored), None)
    if name is None:
        raise ValueError(f"{path} has no labels: they must be called gt or truth")
    labels = _matrix(stored[name], name, path)
    if 1 not in labels.shape:
        raise ValueError(f"{path}: {name} must be one label a face, not of shape {labels.shape}")
    return labels.ravel()


def _views(stored: dict[str, Any], n_faces: int, path: Path) -> dict[str, FloatArray]:
    """One row a face, whichever way the file has them."""
    cell = next((name for name in _CELLS if isinstance(stored.get(name), list)), None)
    if cell is None:
        named = {name: stored[name] for name in _SEPARATE if name in stored}
    else:
        named = {f"{cell}{{{i}}}": view for i, view in enumerate(stored[cell], 1)}
    if len(named) != len(VIEWS):
        raise ValueError(
            f"{path} holds {len(named)} views; it needs three (intensity, LBP, Gabor), "
            "as a cell array X, X_train or fea, or as X1, X2 and X3"
        )
    views = []
    for name, value in named.items():
        view = _matrix(value, name, path)
        if n_faces not in view.shape:
            raise ValueError(f"{path}: {name} has the shape {view.shape}, for {n_faces} labels")
        if np.ptp(view) == 0:
            raise ValueError(f"{path}: every value of {name} is {view[0, 0]:g}")
        in_columns = view.shape[1] == n_faces and (cell != "fea" or len(view) != n_faces)
        views.append(np.ascontiguousarray(view.T if in_columns else view))
    if sorted(view.shape[1] for view in views) == _PAPERS_SIZES:
        views.sort(key=lambda view: view.shape[1])
    return dict(zip(VIEWS, views, strict=True))


def _matrix(value: Any, name: str, path: Path) -> FloatArray:
    if isinstance(value, list) or value.dtype.kind not in "biuf" or value.ndim != 2:
        raise ValueError(f"{path}: {name} must be a 2-D matrix of numbers")
    if value.size == 0:
        raise ValueError(f"{path}: {name} is empty")
    for row, column in np.argwhere(~np.isfinite(value))[:1] + 1:
        raise ValueError(f"{path}: {name} is not finite in row {row}, column {column}")
    return value.astype(np.float32)


def _tracks(path: Path, labels: IntArray, mat: Path) -> tuple[IntArray, IntArray | None]:
    """Rows follow the faces' order, unless an id column numbers them from 0 or from 1."""
    table = read_table(path, ["track"], ["id", "frame"])
    if len(table) != len(labels):
        raise ValueError(f"{path} has {len(table)} rows, but {mat} has {len(labels)} faces")
    if "id" in table:
        ids = whole_numbers(table, "id", path)
        places = ids - (ids.min() == 1)
        repeated = table.assign(id=ids).duplicated("id").to_numpy()
        for line in table.index[repeated | (places < 0) | (places >= len(labels))]:
            raise ValueError(
                f"{path}, line {line}: the id {table.at[line, 'id']} is repeated or names none "
                f"of the {len(labels)} faces"
            )
        table = table.iloc[np.argsort(places)]
    tracks, frames = tracks_and_frames(table, path)
    check_tracks(table, path, tracks, frames, labels)
    return tracks, frames


def _as_images(intensity: FloatArray) -> Pixels:
    """The file gives no image size: take the line length at which adjacent lines differ least."""
    size, sample = intensity.shape[1], intensity[:: 1 + len(intensity) // 200]
    lengths = [n for n in range(2, size) if size % n == 0 and size <= 4 * n * n <= 16 * size]
    length = min(lengths, key=lambda n: abs(sample[:, n:] - sample[:, :-n]).mean(), default=size)
    lines = intensity.reshape(len(intensity), -1, length)
    upright = lines.mT if length * length >= size else lines  # A face is no wider than it is high.
    scaled = (upright - intensity.min()) * (255 / (np.ptp(intensity) or 1.0))
    return np.ascontiguousarray(scaled.round(), dtype=np.uint8)


def read_mat(path: Path, names: Sequence[str]) -> dict[str, Any]:
    """Those of ``names`` that the file holds: a dense array each, or a list for a cell array."""
    try:
        if h5py.is_hdf5(path):  # MATLAB's v7.3
            with h5py.File(path) as file:
                return {name: _from_hdf5(file[name]) for name in names if name in file}
        stored = loadmat(str(path), variable_names=names)
    except (MatReadError, OSError, ValueError, TypeError, LookupError, zlib.error) as error:
        raise ValueError(f"{path} is damaged or not a MATLAB file: {error}") from None
    return {name: _from_scipy(stored[name]) for name in names if name in stored}


def _from_scipy(value: Any) -> Any:
    if sparse.issparse(value):
        return value.toarray()
    return [_from_scipy(cell) for cell in value.ravel()] if value.dtype == object else value


def _from_hdf5(node: Any) -> Any:
    if "MATLAB_sparse" in node.attrs:
        starts = node["jc"][()]  # MATLAB writes no values and rows for a matrix of zeros.
        values, rows = (node[part][()] if starts[-1] else starts[:0] for part in ("data", "ir"))
        shape = int(node.attrs["MATLAB_sparse"]), len(starts) - 1
        return sparse.csc_array((values, rows, starts), shape).toarray()
    if isinstance(node, h5py.Group):  # a struct
        return np.array(None)
    if node.attrs.get("MATLAB_empty"):  # It holds the shape, not values.
        return np.empty((0, 0))
    if h5py.check_ref_dtype(node.dtype):
        return [_from_hdf5(node.file[reference]) for reference in node[()].ravel()]
    return np.asarray(node).T  # MATLAB stores columns first.
