"""Where the items go on a two-dimensional map."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from pairclust.cli.results.profiles import comparable
from pairclust.core.pca import principal_components
from pairclust.core.types import FloatArray, IntArray
from pairclust.files.items import Items
from pairclust.graphs.neighbours import nearest_neighbours

_MOST_POINTS = 10_000
_MOST_FOR_TSNE = 1_500
_FEWEST_FOR_TSNE = 30
_COMPONENTS = 30
_NEIGHBOURS = 5
_TOLERATED_MIXING = 0.1


class ItemMap(NamedTuple):
    items: IntArray
    """Those on the map, which are a sample if there are many."""
    points: FloatArray
    axes: tuple[str, str]
    has_units: bool


def item_map(items: Items, clusters: IntArray, wanted: IntArray) -> ItemMap:
    """The features if there are at most two; else principal axes or, if those mix clusters, t-SNE.

    A sample holds the ``wanted`` items, and one of each cluster.
    """
    rng = np.random.default_rng(0)
    order = rng.permutation(len(clusters))
    firsts = order[np.unique(clusters[order], return_index=True)[1]]
    chosen = np.array(list(dict.fromkeys(np.r_[wanted, firsts, order].tolist()))[:_MOST_POINTS])
    if sum(view.shape[1] for view in items.views) <= 2:
        points = np.hstack([sparse.csr_array(view[chosen]).toarray() for view in items.views])
        names = [name for blocks in items.blocks for block in blocks for name in block.names]
        names = names if len(names) == points.shape[1] else ["column 0", "column 1"]
        if points.shape[1] == 2:
            return ItemMap(chosen, points, (names[0], names[1]), True)
        points = np.c_[points, rng.uniform(size=len(points))]
        return ItemMap(chosen, points, (names[0], ""), True)

    reduced = [_reduced(comparable(view[chosen], clusters[chosen])) for view in items.views]
    rows = _reduced(np.hstack(reduced))
    flat, few = np.pad(rows, ((0, 0), (0, 2)))[:, :2], slice(_MOST_FOR_TSNE)
    if len(rows) >= _FEWEST_FOR_TSNE and rows.shape[1] > 2:
        lost = _mixing(flat[few], clusters[chosen[few]]) - _mixing(rows[few], clusters[chosen[few]])
        if lost > _TOLERATED_MIXING:
            from sklearn.manifold import TSNE

            tsne = TSNE(perplexity=min(30, len(rows) // 4), max_iter=500, random_state=0)
            return ItemMap(
                chosen[few], tsne.fit_transform(rows[few]), ("t-SNE 1", "t-SNE 2"), False
            )
    return ItemMap(chosen, flat, ("principal axis 1", "principal axis 2"), False)


def _reduced(rows: FloatArray | sparse.csr_array) -> FloatArray:
    centred = rows if sparse.issparse(rows) else rows - rows.mean(axis=0)
    return principal_components(centred, _COMPONENTS, rough=True)


def _mixing(points: FloatArray, clusters: IntArray) -> float:
    """The share of near neighbours that are of another cluster."""
    return float(np.mean(clusters[nearest_neighbours(points, _NEIGHBOURS)[0]] != clusters[:, None]))
