"""Variables out of a MATLAB file of any version."""

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from scipy import sparse
from scipy.io import loadmat
from scipy.io.matlab import MatReadError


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
