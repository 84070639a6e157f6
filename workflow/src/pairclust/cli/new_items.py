"""New items beside earlier ones: reading them alike, and finding their clusters."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from scipy.stats import false_discovery_control
from sklearn.neighbors import NearestNeighbors

from pairclust import ConstrainedSpectral, Constraints
from pairclust.cli.results.profiles import comparable
from pairclust.core.names import listed
from pairclust.core.types import BoolArray, FloatArray, IntArray
from pairclust.files.columns import USED, Sheet, column_roles
from pairclust.files.items import Items, matched
from pairclust.files.views import Block, View, opened, table_view

_SAMPLE = 10_000
_NEIGHBOURS = 3
_RARE = 0.01
_FALSE_DISCOVERIES = 0.1


def read_like(paths: Sequence[Path], earlier: Items) -> Items:
    """Further items, whose columns have the roles that they had in the earlier files."""
    files = []
    for path, old in zip(paths, earlier.files, strict=True):
        new = opened(path, earlier.choices._replace(show=old.columns(*USED)))
        if isinstance(new, Sheet):
            roles: dict[int, str] = {}
            for role in ("id", *USED):
                for name in old.columns(role):
                    found = [j for j in new.find(name) if j not in roles]
                    if not found and role != "id":
                        raise ValueError(f"{path} lacks the column {name!r} of {old.path}")
                    roles |= dict.fromkeys(found[:1], role)
            new = table_view(new, roles or column_roles(new, earlier.choices))
        files.append(new)
    return matched(files, earlier.choices)


def joint_views(earlier: Items, known: IntArray, new: Items) -> list[Any]:
    """The known earlier items and then the new, with the same categories and the same words."""
    files = []
    for file, *both in zip(new.files, earlier.blocks, new.blocks, strict=True):
        needs, has = ([f"{b.kind} ({b.values.shape[1]})" for b in blocks] for blocks in both)
        if has != needs:
            raise ValueError(f"{file.path} has {listed(has)}, but needs {listed(needs)}")
        files.append(View(file.path, list(map(_stacked, *both))))
    rows = np.r_[known, len(earlier.ids) + np.arange(len(new.ids))]
    return [view[rows] for view in matched(files, new.choices).views]


def assignments(views: Sequence[Any], clusters: IntArray) -> tuple[FloatArray, BoolArray]:
    """The new items' chance of each cluster, and which of them are like none.

    The earlier items' rows come first, and have these clusters.
    """
    n_old, firsts = len(clusters), np.unique(clusters, return_index=True)[1]
    model = ConstrainedSpectral(len(firsts))
    model.fit([view[:n_old] for view in views], constraints=Constraints.from_labels(clusters))
    chances = model.predict_proba([view[n_old:] for view in views])[:, model.labels_[firsts]]
    weighted = zip(views, np.sqrt(model.view_weights_), strict=True)
    return chances, _like_none([w * comparable(view, clusters) for view, w in weighted], n_old)


def _like_none(spaces: Sequence[Any], n_old: int) -> BoolArray:
    """Which new items lie too far from the earlier ones.

    An item's conformal p-value is the share of earlier items that lie as far from their
    neighbours. Benjamini and Hochberg's rule picks the small ones (Bates et al. 2023).
    """
    rows = sparse.hstack(spaces, "csr") if any(map(sparse.issparse, spaces)) else np.hstack(spaces)
    search = NearestNeighbors(n_neighbors=min(_NEIGHBOURS + 1, n_old)).fit(rows[:n_old])
    sample = np.random.default_rng(0).permutation(n_old)[:_SAMPLE]
    usual = np.sort(search.kneighbors(rows[sample])[0][:, 1:].sum(axis=1))
    distances = search.kneighbors(rows[n_old:])[0][:, :-1]
    p_values = 1 - np.searchsorted(usual, distances.sum(axis=1)) / len(usual)
    is_far = (p_values <= _RARE) | (false_discovery_control(p_values) <= _FALSE_DISCOVERIES)
    return is_far & (distances[:, 0] > 1e-6)  # A copy of an earlier item is like that one.


def _stacked(first: Block, second: Block) -> Block:
    parts = [first.values, second.values]
    if any(map(sparse.issparse, parts)):
        return first._replace(values=sparse.vstack(list(map(sparse.csr_array, parts)), "csr"))
    return first._replace(values=np.vstack(parts))
