"""The picture of ``cluster --plot``."""

from itertools import cycle
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy import sparse
from sklearn.manifold import TSNE

from pairclust.cli.arguments import shown
from pairclust.cli.naming import NOISE
from pairclust.cli.results.profiles import comparable
from pairclust.cli.results.report import SURE, Result, brief
from pairclust.core.names import counted
from pairclust.core.pca import principal_components
from pairclust.core.types import FloatArray, IntArray
from pairclust.files.items import Items
from pairclust.files.writing import replacing
from pairclust.graphs.neighbours import nearest_neighbours

_MOST_POINTS = 10_000
_MOST_FOR_TSNE = 1_500
_FEWEST_FOR_TSNE = 30
_COMPONENTS = 30
_NEIGHBOURS = 5
_TOLERATED_MIXING = 0.1
_MOST_PAIRS = 40
_MOST_PAIRS_NAMED = 3
_MOST_NAMES = 40
_MOST_BARS = 15
# Red and black are left to the pairs.
_COLOURS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#8c613c", "#7b52ab", "#b5bd22"),
    *("#7f7f7f", "#17becf", "#ff9d7a", "#1b4f72", "#8fd18a", "#c5a3e0", "#6b6b00", "#f2d43d"),
)
_STYLE = {
    "text.parse_math": False,  # A user's $ stays a $.
    "text.usetex": False,
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_BESIDE: dict[str, Any] = {
    "textcoords": "offset points",
    "bbox": {"boxstyle": "round,pad=0.15", "facecolor": "white", "linewidth": 0, "alpha": 0.8},
}


def write_plot(path: Path, result: Result) -> None:
    with mpl.rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure((10.5, 6), layout="constrained")
        has_scores = bool(getattr(result.model, "k_scores_", None))
        axes = figure.subplot_mosaic("mk;ms" if has_scores else "ms", width_ratios=(2.2, 1))
        _draw_map(axes["m"], result)
        _draw_sizes(axes["s"], result, room=7 if has_scores else _MOST_BARS)
        if has_scores:
            _draw_evidence(axes["k"], result)
        with replacing(path) as scratch:
            figure.savefig(scratch, format=path.suffix[1:].lower(), dpi=150)


def _draw_map(axes: Axes, result: Result) -> None:
    suspects = [(a, b) for a, b, *_ in result.suspects]
    is_suspect = set(map(frozenset, suspects))
    broken = [(a, b) for a, b, _ in result.broken if frozenset((a, b)) not in is_suspect]
    wanted = np.array(suspects[:_MOST_PAIRS] + broken[:_MOST_PAIRS], dtype=np.int64).ravel()
    items, points, names, has_units = _item_map(result.items, result.clusters, wanted)
    clusters, doubtful = result.clusters[items], result.doubtful[items]
    colour_of = _colours(result)
    (x, y), colours = points.T, np.array([colour_of[cluster] for cluster in clusters.tolist()])
    dots: dict[str, Any] = {"s": np.clip(9000 / len(items), 4, 32), "rasterized": len(items) > 2000}
    sure = ~doubtful
    axes.scatter(x[sure], y[sure], c=colours[sure], linewidths=0, alpha=0.85, **dots)
    if doubtful.any():
        rings = {"edgecolors": colours[doubtful], "linewidths": dots["s"] ** 0.5 / 4}
        axes.scatter(x[doubtful], y[doubtful], c="white", **rings, **dots)
        label = f"doubtful: under {SURE:.0%} sure ({result.doubtful.sum():,})"
        axes.plot([], [], "o", color="0.35", markerfacecolor="white", markersize=5, label=label)

    place = dict(zip(items.tolist(), points, strict=True))
    for pairs, kind, colour, dashes in (
        (broken, "broken pairs", "black", "--"),
        (suspects, "suspect pairs", "#d7191c", "-"),
    ):
        if ends := [(place[a], place[b]) for a, b in pairs[:_MOST_PAIRS]]:
            part = f"{len(ends)} of " * (len(ends) < len(pairs))
            style = {"linewidths": 1.3 if len(ends) < 10 else 0.7, "linestyles": dashes}
            label = f"{kind} ({part}{len(pairs):,})"
            axes.add_collection(LineCollection(ends, colors=colour, label=label, **style))  # type: ignore[arg-type]
            axes.plot(*np.concatenate(ends).T, ".", color=colour, markersize=3)
        for item in set(np.ravel(pairs).tolist()) if len(pairs) <= _MOST_PAIRS_NAMED else ():
            name = brief(result.items.ids[item])
            axes.annotate(name, place[item], (4, 4), size=8, color=colour, **_BESIDE)

    for cluster in list(result.sizes)[:_MOST_NAMES]:
        if cluster != NOISE and len(members := points[clusters == cluster]):
            middle = members[np.abs(members - np.median(members, axis=0)).sum(axis=1).argmin()]
            name = brief(str(result.names[cluster]))
            axes.annotate(name, middle, (0, 4), ha="center", weight="bold", **_BESIDE)
    sample = f" ({len(items):,} drawn)" * (len(items) < len(result.clusters))
    title = f"{counted(len(result.clusters), 'item')}{sample}"
    title += f" in {counted(len(result.names.keys() - {NOISE}), 'cluster')}"
    axes.set(title=title, xlabel=shown(names[0]), ylabel=shown(names[1]) or "spread at random")
    if not has_units:
        axes.set_xticks([])
    if not has_units or not names[1]:
        axes.set_yticks([])
    if axes.get_legend_handles_labels()[0]:
        axes.figure.legend(loc="outside lower left", ncols=3, frameon=False)


def _draw_sizes(axes: Axes, result: Result, room: int) -> None:
    largest = list(result.sizes)[:_MOST_BARS]
    sizes = np.array([result.sizes[cluster] for cluster in largest])
    doubtful = np.array([result.doubtful[result.clusters == c].sum() for c in largest])
    rows, colours = range(len(largest)), list(map(_colours(result).__getitem__, largest))
    whole = axes.barh(rows, sizes, 0.7, color="white", edgecolor=colours)
    axes.barh(rows, sizes - doubtful, 0.7, color=colours)
    axes.bar_label(whole, [f"{size:,}" for size in sizes], padding=3, size=8)
    axes.set_yticks(rows, [brief(str(result.names[cluster])) for cluster in largest], size=8)
    title = (
        f"Items in the {_MOST_BARS} largest clusters" if len(result.sizes) > _MOST_BARS else "Items"
    )
    axes.set(title=title + " (hollow: doubtful)" * bool(doubtful.any()), xticks=[])
    axes.set(xlim=(0, 1.18 * sizes[0]), ylim=(max(len(largest), room) - 0.4, -0.6))
    axes.spines[["bottom", "left"]].set_visible(False)
    axes.tick_params(left=False)


def _draw_evidence(axes: Axes, result: Result) -> None:
    scores, k = result.model.k_scores_, len(result.names)
    lowest, highest = getattr(result.model, "k_range_", None) or (k, k)
    near = sorted(entry for entry in scores.items() if entry[0] <= 2 * highest + 6)
    axes.plot(*zip(*near, strict=True), "o-", color="0.3", markersize=3)
    axes.axvspan(lowest - 0.4, highest + 0.4, color="0.9", linewidth=0)
    if k in scores:
        axes.plot(k, scores[k], "o", color="black", markersize=7)
    plausible = f"; {lowest} to {highest} are plausible" * (lowest < highest)
    axes.set(title=f"Evidence for k = {k}{plausible}", ylabel="higher is better")
    axes.set_xlabel("k")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))


def _colours(result: Result) -> dict[int, str]:
    """By name, so that with --like a cluster keeps its colour."""
    return dict(zip(result.in_order, cycle(_COLOURS))) | {NOISE: "#cccccc"}


def _item_map(items: Items, clusters: IntArray, wanted: IntArray) -> tuple[Any, ...]:
    """The features if there are at most two; else principal axes or, if those mix clusters, t-SNE.

    Gives the items drawn, their points, the axes' names, and whether these have units. A sample
    holds the ``wanted`` items, and one of each cluster.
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
            return chosen, points, (names[0], names[1]), True
        points = np.c_[points, rng.uniform(size=len(points))]
        return chosen, points, (names[0], ""), True

    reduced = [_reduced(comparable(view[chosen], clusters[chosen])) for view in items.views]
    rows = _reduced(np.hstack(reduced))
    flat, few = np.pad(rows, ((0, 0), (0, 2)))[:, :2], slice(_MOST_FOR_TSNE)
    if len(rows) >= _FEWEST_FOR_TSNE and rows.shape[1] > 2:
        lost = _mixing(flat[few], clusters[chosen[few]]) - _mixing(rows[few], clusters[chosen[few]])
        if lost > _TOLERATED_MIXING:
            tsne = TSNE(perplexity=min(30, len(rows) // 4), max_iter=500, random_state=0)
            return chosen[few], tsne.fit_transform(rows[few]), ("t-SNE 1", "t-SNE 2"), False
    return chosen, flat, ("principal axis 1", "principal axis 2"), False


def _reduced(rows: Any) -> FloatArray:
    if sparse.issparse(rows):
        return principal_components(rows[:, np.unique(np.r_[0, rows.indices])], _COMPONENTS)
    return principal_components(rows - rows.mean(axis=0), _COMPONENTS, rough=True)


def _mixing(points: FloatArray, clusters: IntArray) -> float:
    """The share of near neighbours that are of another cluster."""
    return float(np.mean(clusters[nearest_neighbours(points, _NEIGHBOURS)[0]] != clusters[:, None]))
