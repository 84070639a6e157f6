"""Cao's figure 3: faces by cluster, the wrong ones framed."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from pairclust.core.scores import match_clusters
from pairclust.core.types import IntArray, Pixels
from pairclust.faces.descriptors import grey_faces
from pairclust.papers.cao2015.figures.captions import credits
from pairclust.papers.common.style import VERMILION, journal_figure

_SHOWN = 11
_SIDE, _PITCH = 48, 56


class Clustered(NamedTuple):
    """One repetition's sample."""

    faces: IntArray
    """Rows of the data set."""
    images: Pixels
    truth: IntArray
    labels: Mapping[str, IntArray]
    """By method."""


def figure3(stem: str, sets: Mapping[str, Clustered]) -> None:
    plotted = pd.concat(
        _chosen(one, labels).assign(dataset=name, method=method)
        for name, one in sets.items()
        for method, labels in one.labels.items()
    )
    caption = (
        f"Figure 3. Faces by cluster. Up to {_SHOWN} of each, with all links, in the first "
        "repetition. A frame marks a face that is not the cluster's person; a row "
        "has about its cluster's share of them. Beside it: the cluster's share of right faces, "
        f"and its size. {credits(sets)}"
    )
    heights = [len(np.unique(one.truth)) + 0.8 for one in sets.values()]
    with journal_figure(stem, plotted, 0.27 * sum(heights), caption) as figure:
        grid = figure.subplots(len(sets), 2, squeeze=False, height_ratios=heights)
        groups = plotted.groupby(["dataset", "method"], sort=False)
        for axes, ((name, method), rows) in zip(grid.flat, groups, strict=True):
            _panel(axes, rows, sets[name].images)
            axes.set_title(f"{method} on {name}")


def _chosen(one: Clustered, labels: IntArray) -> pd.DataFrame:
    """Right faces and then wrong ones, each spread evenly over the cluster's."""
    wrong, rows = match_clusters(one.truth, labels) != one.truth, []
    for cluster in np.unique(labels):
        members = np.flatnonzero(labels == cluster)
        count, share = min(_SHOWN, len(members)), wrong[members].mean()
        n_wrong = round(share * count)
        for is_wrong, number in ((False, count - n_wrong), (True, n_wrong)):
            pool = members[wrong[members] == is_wrong]
            for place in pool[np.arange(number) * len(pool) // max(number, 1)]:
                rows.append((cluster, len(members), 100 * (1 - share), place, is_wrong))
    chosen = pd.DataFrame(rows, columns=["cluster", "size", "right", "place", "wrong"])
    return chosen.assign(face=one.faces[chosen["place"]])


def _panel(axes: Axes, rows: pd.DataFrame, images: Pixels) -> None:
    clusters = rows.sort_values("right", ascending=False, kind="stable").groupby(
        "cluster", sort=False
    )
    sheet, names = np.full((len(clusters) * _PITCH, _SHOWN * _PITCH), 255, np.uint8), []
    for line, (_, own) in enumerate(clusters):
        faces = grey_faces(images[own["place"]], (_SIDE, _SIDE))
        for column, (face, wrong) in enumerate(zip(faces, own["wrong"], strict=True)):
            y, x = line * _PITCH + 4, column * _PITCH + 4
            sheet[y : y + _SIDE, x : x + _SIDE] = face
            if wrong:
                frame = Rectangle((x - 1, y - 1), _SIDE + 1, _SIDE + 1, fill=False, lw=1.3)
                axes.add_patch(frame).set_edgecolor(VERMILION)
        names.append(f"{own['right'].iloc[0]:.0f}% of {own['size'].iloc[0]}")
    axes.imshow(sheet, cmap="gray", vmin=0, vmax=255)
    axes.set_yticks((np.arange(len(names)) + 0.5) * _PITCH, names, fontsize=6.5)
    axes.set_xticks([])
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
