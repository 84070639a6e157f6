"""Cao's figures 2 and 8: the faces' similarity in an embedding."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.image import AxesImage

from pairclust.core.types import FloatArray, IntArray
from pairclust.faces import VIEW_TITLES
from pairclust.papers.cao2015.figures.captions import credits
from pairclust.papers.cao2015.methods import METHODS
from pairclust.papers.common.style import journal_figure

_SHOWN_SWEEPS = (0, 1, 2, 5)
_MATRICES = (
    "Matrices are inner products of the rows that k-means gets, in the first repetition, with the "
    "faces sorted by person; the CSV has their mean for each pair of people."
)


def figure2(stem: str, sets: Mapping[str, Any]) -> None:
    """``sets`` holds each data set's ``Embeddings``."""
    plotted = pd.concat(
        _block_means(rows, one.labels).assign(
            dataset=name,
            view=view,
            spearman=one.spearman[view].mean(),
            spearman_std=one.spearman[view].std(),
        )
        for name, one in sets.items()
        for view, rows in one.by_view.items()
    )
    runs = len(next(iter(sets.values())).spearman)
    caption = (
        "Figure 2. The faces' similarity by each descriptor and by all. All links are used. "
        f"{_MATRICES} Over each stands Spearman's coefficient with the truth, as mean and standard "
        f"deviation of {runs} repetitions. On youtube-6 the paper prints 0.33 for all three, and "
        f"0.29 for the best one. {credits(sets)}"
    )
    with journal_figure(stem, plotted, 0.1 + 1.55 * len(sets), caption) as figure:
        grid = figure.subplots(len(sets), 5, squeeze=False)
        for (truth, *panels), (name, one) in zip(grid, sets.items(), strict=True):
            _matrix(truth, np.eye(one.labels.max() + 1)[one.labels], "truth")
            truth.set_ylabel(name)
            for axes, (view, rows) in zip(panels, one.by_view.items(), strict=True):
                rho = one.spearman[view]
                value = f"{rho.mean():.2f} \N{PLUS-MINUS SIGN} {rho.std():.2f}"
                image = _matrix(axes, rows, f"{VIEW_TITLES.get(view, view)}\n{value}")
        figure.colorbar(image, ax=grid, shrink=0.5, aspect=30, pad=0.01, label="similarity")


def figure8(stem: str, sets: Mapping[str, Any]) -> None:
    parts = []
    for name, one in sets.items():
        curve = one.objective.agg(["mean", "std"]).T.rename_axis("iteration").reset_index()
        parts.append(curve.assign(dataset=name))
        for sweep in _SHOWN_SWEEPS:
            means = _block_means(one.by_sweep[sweep], one.labels)
            parts.append(means.assign(dataset=name, iteration=sweep))
    runs = len(next(iter(sets.values())).objective)
    caption = (
        "Figure 8. CMVFC by iteration. All links are used; at 0 each view has its own embedding. "
        f"Left: the objective of eq. (18), as mean and standard deviation of {runs} repetitions; "
        "the paper calls it stable after 3, at the grey line. "
        f"{_MATRICES} {credits(sets)}"
    )
    colour = METHODS["CMVFC"].colour
    with journal_figure(stem, pd.concat(parts), 0.25 + 1.35 * len(sets), caption) as figure:
        grid = figure.subplots(len(sets), 5, squeeze=False, width_ratios=[1.5, 1, 1, 1, 1])
        for (left, *panels), (name, one) in zip(grid, sets.items(), strict=True):
            mean, std = one.objective.mean(), one.objective.std()
            left.fill_between(mean.index, mean - std, mean + std, color=colour, alpha=0.15, lw=0)
            left.axvline(3, color="0.75", lw=0.8)
            left.plot(mean, color=colour, marker="o", markersize=2)
            left.set(title=name, ylabel="objective", xticks=mean.index[::5])
            for axes, sweep in zip(panels, _SHOWN_SWEEPS, strict=True):
                image = _matrix(axes, one.by_sweep[sweep], f"iteration {sweep}")
        grid[-1, 0].set_xlabel("iteration")
        figure.colorbar(image, ax=grid, shrink=0.5, aspect=30, pad=0.01, label="similarity")


def _matrix(axes: Axes, rows: FloatArray, title: str) -> AxesImage:
    axes.set(title=title, xticks=[], yticks=[])
    axes.spines[:].set_visible(False)
    return axes.imshow(rows @ rows.T, vmin=0, vmax=1)


def _block_means(rows: FloatArray, labels: IntArray) -> pd.DataFrame:
    means = pd.DataFrame(rows).groupby(labels).mean()
    blocks = (means @ means.T).round(4).rename_axis(index="person", columns="other_person")
    return blocks.stack().rename("similarity").reset_index()
