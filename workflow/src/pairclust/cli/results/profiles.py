"""What each cluster is like: its typical items, and the columns that set it apart."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from pairclust.constraints.pairs import membership
from pairclust.core.types import FloatArray, IntArray
from pairclust.files.views import View

_SAMPLE = 2000
_NOTABLE = 0.5
"""The least gap between a cluster's mean and the other items', in standard deviations."""


def comparable(view: Any, clusters: IntArray) -> Any:
    """The rows as they are or with columns of one scale, whichever shows the clusters better."""
    if sparse.issparse(view):
        lengths = np.sqrt(view.multiply(view).sum(axis=1))
        return sparse.diags_array(1 / np.where(lengths > 0, lengths, 1)) @ view
    centred = view - view.mean(axis=0)
    centred /= max(np.abs(centred).max(), np.finfo(float).tiny)
    spread = centred.std(axis=0)
    sample = np.random.default_rng(0).permutation(len(view))[:_SAMPLE]
    scales = np.where(spread > 1e-12, spread, 1), np.ones(len(spread))
    centred /= max(scales, key=lambda scale: _agreement(centred[sample] / scale, clusters[sample]))
    centred /= np.sqrt(centred.var(axis=0).sum()) or 1
    return centred


def typical_items(
    spaces: Sequence[Any], members: IntArray, doubtful: IntArray, count: int
) -> IntArray:
    """The members nearest to their mean, but for those in doubt."""
    distances = np.zeros(len(members))
    for space in spaces:
        rows = space[members]
        distances += (rows * rows).sum(axis=1) - 2 * rows @ rows.mean(axis=0)
    return members[np.lexsort((distances.round(12), doubtful[members]))[:count]]


def telling_columns(
    views: Sequence[Any], files: Sequence[View], groups: Sequence[IntArray], count: int
) -> list[list[str]]:
    """For each group of items, phrases such as "high price", the strongest first."""
    gaps = np.hstack([_gaps(view, groups) for view in views])
    names = [(file, j) for file in files for j in range(file.rows.shape[1])]
    phrases = []
    for row in gaps:
        # Of a column of categories, the one that the group has says more than those it lacks.
        strongest = np.lexsort((-row, -np.abs(row).round(9)))[: 4 * count]
        found: dict[object, str] = {}
        for j in strongest[np.abs(row[strongest]) >= _NOTABLE]:
            file, place = names[j]
            column, phrase = _phrase(file, place, row[j] > 0, len(files) > 1)
            found.setdefault(column, phrase)
        phrases.append(list(found.values())[:count])
    return phrases


def _gaps(view: Any, groups: Sequence[IntArray]) -> FloatArray:
    n_items = view.shape[0]
    rows = view if sparse.issparse(view) else view - view[0]
    rows = rows / (abs(rows).max() or 1)
    mean = rows.mean(axis=0)
    spread = np.sqrt(np.maximum((rows * rows).mean(axis=0) - mean**2, 0))
    shifts = [(rows[g].mean(axis=0) - mean) * n_items / max(n_items - len(g), 1) for g in groups]
    return np.array(shifts) / np.where(spread > 0, spread, np.inf)


def _phrase(file: View, column: int, is_high: bool, several: bool) -> tuple[object, str]:
    name = file.features[column] if file.features else str(column)
    if name not in file.columns and "=" in name:
        return name.partition("=")[0], name if is_high else f"not {name}"
    if name.isdecimal():
        name = f"column {name}" + f" of {Path(file.path).name}" * several
    return (file.path, name), f"{'high' if is_high else 'low'} {name}"


def _agreement(rows: FloatArray, clusters: IntArray) -> float:
    """The share of the rows that are nearest to their own cluster's mean."""
    _, numbers, sizes = np.unique(clusters, return_inverse=True, return_counts=True)
    means = membership(numbers, len(sizes)).T @ rows / sizes[:, None]
    return float(np.mean(((means**2).sum(axis=1) - 2 * rows @ means.T).argmin(axis=1) == numbers))
