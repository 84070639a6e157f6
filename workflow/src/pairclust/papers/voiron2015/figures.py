"""Voiron's figures 7 to 10, drawn from the stored scores."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, StrMethodFormatter

from pairclust.core.types import FloatArray, IntArray
from pairclust.papers.common.style import (
    BLACK,
    BLUE,
    GREEN,
    ORANGE,
    PURPLE,
    VERMILION,
    journal_figure,
)

_METHODS = ["Active Clustering", "COSC"]
_RULES = {
    0: ("no propagation", BLACK, ":", "^"),
    2: ("rules 1 and 2", BLUE, "--", "s"),
    3: ("rules 1, 2 and 3", VERMILION, "-", "o"),
}
_STRATEGIES = {
    "random": ("random", VERMILION, "-", "o"),
    "random linked": ("random linked", GREEN, "--", "s"),
    "guided": ("guided (ours)", PURPLE, "-.", "D"),
}
_RULE_3 = ("from rule 3 itself", ORANGE, "-.", "v")
Style = tuple[str, str, str, str]
"""Label, colour, line and marker."""


def figure7(
    stem: str, scores: pd.DataFrame, sets: Mapping[str, tuple[FloatArray, IntArray]], starts: int
) -> None:
    curves = _summary(scores, _METHODS, dataset=list(sets), strategy=["random"])
    points = pd.concat(
        pd.DataFrame({"dataset": name, "x": X[:, 0], "y": X[:, 1], "class": classes})
        for name, (X, classes) in sets.items()
    )
    caption = (
        "Figure 7. Partition quality on two-class sets of 100 points, rebuilt from the paper's "
        "description. Questions are drawn at random from the pairs still unknown; the axis is "
        f"linear up to 100 and logarithmic beyond. {_spread(curves)} {_methods(starts)}"
    )
    with journal_figure(stem, pd.concat([curves, points]), 4.5, caption) as figure:
        grid = figure.subplots(3, len(sets), squeeze=False)
        for (scatter, *panels), (name, (X, classes)) in zip(grid.T, sets.items(), strict=True):
            for label, (colour, marker) in enumerate([(GREEN, "o"), (PURPLE, "^")]):
                scatter.plot(*X[classes == label].T, marker, color=colour, markersize=2.5)
            scatter.set(title=name, aspect="equal")
            scatter.set_axis_off()
            for axes, method in zip(panels, _METHODS, strict=True):
                _ari_panel(axes, curves[curves["dataset"] == name], method, "rules")
                _linear_then_log(axes, 100, [0, 50, 100, 1000])
        _label_grid(figure, grid[1:])


def figure8(stem: str, counts: pd.DataFrame, names: Sequence[str]) -> None:
    curves = _summary(counts, ["known", "by_rule_3"], dataset=names, strategy=["random"])
    curves = curves[(curves["measure"] == "known") | (curves["rules"] == 3)]
    caption = (
        "Figure 8. Pairs known after random questions on 100 points, the asked ones included, out "
        "of 4,950. Rule 3 adds few pairs itself, but rules 1 and 2 build on each of them. "
        + _spread(curves)
    )
    with journal_figure(stem, curves, 2.7, caption) as figure:
        panels = figure.subplots(1, 2, sharey=True)
        for axes, name, k in zip(panels, names, (2, 3), strict=True):
            rows = curves[curves["dataset"] == name]
            _curves(axes, rows[rows["measure"] == "known"], "rules")
            _curve(axes, rows[rows["measure"] == "by_rule_3"], _RULE_3)
            _count_axes(axes, f"{k} classes ({name})")
        panels[0].set_ylabel("pairs known")
        _legend(figure, panels[0])


def figure9(
    stem: str, scores: pd.DataFrame, sizes: Mapping[str, tuple[int, int]], starts: int
) -> None:
    """``sizes`` has the items and classes of the two small sets and then of the large one."""
    curves = _summary(scores, _METHODS, dataset=list(sizes), strategy=["random"])
    caption = (
        "Figure 9. Partition quality with more than two classes, after random questions. The small "
        "sets' axes are linear up to 300 and logarithmic beyond; the large set's ends where rules "
        "1 and 2 know every pair in every run. Where rule 3 adds nothing, its curve lies on that "
        f"of two rules. {_spread(curves)} {_methods(starts)}"
    )
    with journal_figure(stem, curves, 4.3, caption) as figure:
        grid = figure.subplots(2, 3)
        for column, (name, (n_items, k)) in enumerate(sizes.items()):
            lines = [*name.split(": ", 1), f"{n_items:,} items, {k} classes"]
            grid[0, column].set_title("\n".join(lines))
            for axes, method in zip(grid[:, column], _METHODS, strict=True):
                _ari_panel(axes, curves[curves["dataset"] == name], method, "rules")
                if column < 2:
                    _linear_then_log(axes, 300, [0, 100, 200, 300, 3000])
                else:
                    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        _label_grid(figure, grid)


def figure10(
    stem: str, counts: pd.DataFrame, scores: pd.DataFrame, names: Sequence[str], starts: int
) -> None:
    """``names`` are the two-class set and the digits."""
    known = _summary(counts, ["known"], dataset=names[:1])
    quality = _summary(scores, _METHODS, dataset=names, rules=[3])
    quality = quality[(quality["dataset"] != names[0]) | (quality["questions"] <= 100)]
    curves = pd.concat([known, quality])
    caption = (
        "Figure 10. Ways to choose the questions. Left: pairs known on the two-class set, as in "
        "the paper; with rule 3, linked and guided questions both place one point each and their "
        "curves coincide. Middle and right: partition quality under all three rules; the right "
        "axis is linear up to 100 and logarithmic beyond. Guided questions involve no chance. "
        f"{_spread(curves)} {_methods(starts)}"
    )
    with journal_figure(stem, curves, 4.3, caption) as figure:
        grid = figure.subplots(2, 3)
        for (left, middle, right), rules, method in zip(grid, (2, 3), _METHODS, strict=True):
            _curves(left, known[known["rules"] == rules], "strategy")
            _count_axes(left, f"{names[0]}: {_RULES[rules][0]}")
            left.set_ylabel("pairs known")
            for axes, name in zip((middle, right), names, strict=True):
                _ari_panel(axes, quality[quality["dataset"] == name], method, "strategy")
                axes.set(title=f"{name}: {method}", xlabel="questions", ylabel="ARI")
            _linear_then_log(right, 100, [0, 50, 100, 300, 1000])
            right.autoscale(axis="y")
        _legend(figure, grid[0, 0])


def _summary(scores: pd.DataFrame, measures: list[str], **kept: Sequence[object]) -> pd.DataFrame:
    for column, values in kept.items():
        scores = scores[scores[column].isin(values)]
    keys = ["dataset", "strategy", "rules", "questions"]
    long = scores.melt(keys, measures, var_name="measure")
    groups = long.groupby(["measure", *keys], sort=False)["value"]
    return groups.agg(mean="mean", std="std", runs="count").round(6).reset_index()


def _spread(curves: pd.DataFrame) -> str:
    *others, last = dict.fromkeys(map(str, curves["runs"]))
    runs = f"{', '.join(others)} and {last} runs, from left to right" if others else f"{last} runs"
    return f"Lines are means and bands one standard deviation, over {runs}."


def _methods(starts: int) -> str:
    return f"COSC has {starts} starts; Active Clustering, given its pairs, is Spectral Learning."


def _curves(axes: Axes, rows: pd.DataFrame, by: str) -> None:
    for key, curve in rows.groupby(by, sort=False):
        _curve(axes, curve, _RULES[key] if by == "rules" else _STRATEGIES[key])


def _curve(axes: Axes, rows: pd.DataFrame, style: Style) -> None:
    label, colour, line, marker = style
    x, mean, std = rows["questions"], rows["mean"], rows["std"]
    top = 1 if rows["measure"].isin(_METHODS).all() else 4950
    axes.fill_between(x, mean - std, (mean + std).clip(upper=top), color=colour, alpha=0.15, lw=0)
    size, face = (3.6, "none") if marker == "s" else (2, colour)  # Squares frame what covers them.
    axes.plot(x, mean, line, marker=marker, ms=size, mfc=face, mew=0.5, color=colour, label=label)


def _ari_panel(axes: Axes, rows: pd.DataFrame, method: str, by: str) -> None:
    _curves(axes, rows[rows["measure"] == method], by)
    axes.set_ylim(-0.05, 1.05)


def _linear_then_log(axes: Axes, threshold: int, ticks: list[int]) -> None:
    axes.set_xscale("symlog", linthresh=threshold, linscale=1.8 if threshold > 100 else 1.3)
    end = axes.dataLim.x1
    axes.set_xticks([tick for tick in ticks if tick <= end])
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.set_xlim(-0.04 * threshold, 1.2 * end)
    axes.minorticks_off()


def _count_axes(axes: Axes, title: str) -> None:
    axes.set(title=title, xlabel="questions", ylim=(-100, 5150))
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))


def _label_grid(figure: Figure, grid: np.ndarray) -> None:
    for row, method in zip(grid, _METHODS, strict=True):
        row[0].set_ylabel(f"ARI, {method}")
        for axes in row[1:]:
            axes.tick_params(labelleft=False)
    for axes in grid[-1]:
        axes.set_xlabel("questions")
    _legend(figure, grid[0][0])


def _legend(figure: Figure, axes: Axes) -> None:
    figure.legend(
        *axes.get_legend_handles_labels(), loc="outside upper center", ncols=3, handlelength=3
    )
