"""The specification curve: each claim's effect across the readings, with the choices beneath."""

import textwrap
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from pairclust.papers.common.claims import FAILS, HOLDS, INCONCLUSIVE
from pairclust.papers.common.readings import DEFAULT, LITERAL
from pairclust.papers.common.style import BLACK, BLUE, GREY, VERMILION, journal_figure
from pairclust.papers.common.verdicts import choice_names, curve_points, verdicts

COLOURS = {HOLDS: BLUE, INCONCLUSIVE: GREY, FAILS: VERMILION}
_MARKERS = {HOLDS: "^", INCONCLUSIVE: "o", FAILS: "v"}
_ACROSS, _CURVE_HEIGHT, _VALUE_HEIGHT = 4, 0.95, 0.095
_HOW_TO_READ = (
    "Each mark is the claim's weakest test under one reading, with its 95% interval, in that "
    "test's unit and counted from its criterion: above the line supports the claim. Readings are "
    "sorted by it, and the marks beneath give their choices. D is the default reading and L the "
    "literal one."
)


def specification_curve(stem: str | Path, table: pd.DataFrame, caption: str) -> None:
    """``table`` is a ``readings_table``, which becomes the figure's CSV."""
    found = verdicts(table).set_index("claim")["verdict"]
    curves = {claim: curve_points(rows) for claim, rows in table.groupby("claim", sort=False)}
    curves = {claim: points for claim, points in curves.items() if len(points) > 1}
    if len(curves) < len(found):
        caption += " Claims that were tested under one reading or none are not drawn."
    across, drawn = max(1, min(_ACROSS, len(curves))), list(curves.values())
    bands = [_values(table, drawn[i : i + across]) for i in range(0, len(drawn), across)] or [[]]
    heights = [h for values in bands for h in (_CURVE_HEIGHT, _VALUE_HEIGHT * max(len(values), 1))]
    height = sum(heights) + 0.6 * len(bands) + 0.3
    with journal_figure(stem, table, height, f"{caption} {_HOW_TO_READ}") as figure:
        grid = figure.subplots(len(heights), across, squeeze=False, height_ratios=heights)
        for axes in grid.flat:
            axes.set_visible(False)
        for place, (claim, points) in enumerate(curves.items()):
            band, column = divmod(place, across)
            above, beneath = grid[2 * band : 2 * band + 2, column]
            above.set_title(f"{textwrap.fill(claim, 27)}\n[{found[claim]}]", fontsize=6)
            _effects(above, points)
            _choices(beneath, points, bands[band], labelled=column == 0)
            for axes in (above, beneath):
                axes.set(visible=True, xticks=[], xlim=(-1, len(points)))
            above.set_ylabel("" if column else "effect less criterion", size=6)
        keys = [Line2D([], [], ls="", marker=_MARKERS[v], c=c, label=v) for v, c in COLOURS.items()]
        keys.append(Line2D([], [], ls="", marker="o", c=BLACK, mfc="white", label="no vote"))
        figure.legend(handles=keys, loc="outside upper center", ncols=len(keys))


def _values(table: pd.DataFrame, curves: list[pd.DataFrame]) -> list[tuple[str, str]]:
    """The choices' values that these claims use. A choice that cannot touch a claim is empty."""
    return [
        (name, value)
        for name in choice_names(table)
        for value in table[name].dropna().unique()
        if value and any((points[name] == value).any() for points in curves)
    ]


def _effects(axes: Axes, points: pd.DataFrame) -> None:
    axes.axhline(0, color=BLACK, lw=0.5)
    for x, point in enumerate(points.itertuples()):
        _mark(axes, [x], [point.margin], point.verdict, point.votes)
        letters = "\n".join(m[0].upper() for m in (DEFAULT, LITERAL) if m in point.marks)
        axes.text(x, 0.01, letters, transform=axes.get_xaxis_transform(), ha="center", size=5.5)
    # The marks set the scale: a few runs can make one interval wide enough to flatten the rest.
    low, high = min(points["margin"].min(), 0), max(points["margin"].max(), 0)
    room = 0.35 * (high - low) or 1
    reach = (points["high"] - points["effect"]).clip(upper=10 * room)
    ends = points["margin"] - reach, points["margin"] + reach
    axes.vlines(points.index, *ends, colors=list(points["verdict"].map(COLOURS)), lw=0.5, zorder=1)
    axes.set_ylim(low - room, high + room)
    axes.tick_params(labelsize=6, length=2, pad=1)


def _choices(
    axes: Axes, points: pd.DataFrame, values: list[tuple[str, str]], *, labelled: bool
) -> None:
    names = list(dict.fromkeys(name for name, _ in values))
    for y, (name, _) in enumerate(values):
        if names.index(name) % 2 == 0:
            axes.axhspan(y - 0.5, y + 0.5, color="#f0f0f0", lw=0)
    chosen = np.reshape([points[name] == value for name, value in values], (-1, len(points))).T
    for (verdict, votes), own in points.groupby(["verdict", "votes"]):
        places, rows = np.nonzero(chosen[own.index])
        _mark(axes, list(own.index[places]), list(rows), verdict, votes)
    labels = [f"{name}: {value}" if labelled else "" for name, value in values]
    axes.set_yticks(range(len(values)), labels, size=6)
    axes.set_ylim(len(values) - 0.5, -0.5)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def _mark(axes: Axes, x: list[int], y: list[float], verdict: str, votes: bool) -> None:
    colour = COLOURS[verdict]
    face = colour if votes else "white"
    axes.plot(x, y, _MARKERS[verdict], color=colour, mfc=face, ms=2.6, mew=0.5)
