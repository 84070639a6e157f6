"""A view saved by NumPy or by SciPy."""

import io
from typing import Any

import numpy as np
from scipy import sparse

from pairclust.files.source import Source


def read_array(source: Source, fill_missing: bool) -> tuple[Any, int]:
    """Finite rows, in CSR form if they are sparse, and the number of gaps that were filled."""
    try:
        array = _load(io.BytesIO(source.data), source.format)
    except Exception as error:  # NumPy, SciPy, zipfile and zlib each have errors of their own.
        raise ValueError(f"{source} is not a NumPy array of numbers: {error}") from None
    if array.dtype.kind not in "biuf" or array.ndim not in (1, 2):
        raise ValueError(
            f"{source} must hold numbers, one row an item, not {array.dtype} of shape {array.shape}"
        )
    if 0 in array.shape:
        raise ValueError(f"{source} holds no numbers")
    rows = array.astype(np.float64, copy=False).reshape(array.shape[0], -1)
    if sparse.issparse(rows):
        rows = sparse.csr_array(rows)
    values, filled = rows.data if sparse.issparse(rows) else rows, 0
    if fill_missing and np.isnan(values).any():  # A sparse matrix's gaps become zeros.
        filled = int(np.isnan(values).sum())
        np.copyto(values, np.nanmedian(rows, 0) if values is rows else 0, where=np.isnan(values))
    if not np.isfinite(values).all():
        cells = sparse.coo_array(rows)
        bad = np.argmin(np.isfinite(cells.data))
        fix = "; pass --fill-missing" if np.isnan(cells.data[bad]) and not fill_missing else ""
        place = f"{source}, row {cells.row[bad]}, column {cells.col[bad]}"
        raise ValueError(f"{place}: {cells.data[bad]} is not finite{fix}")
    return rows, filled


def _load(file: io.BytesIO, kind: str) -> Any:
    if kind != "npz":
        return np.lib.format.read_array(file)
    with np.load(file) as arrays:
        if len(arrays) == 1:
            return arrays[arrays.files[0]]
        if "format" not in arrays:
            raise ValueError(f"it holds several ({', '.join(arrays)}); save the features alone")
    file.seek(0)
    return sparse.load_npz(file)
