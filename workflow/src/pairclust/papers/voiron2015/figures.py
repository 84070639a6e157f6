"""Voiron's figures 7 to 10 and ours on wrong answers, drawn from the stored scores."""

from collections.abc import Sequence
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, StrMethodFormatter

from pairclust.papers.common.style import (
    BLACK,
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PURPLE,
    VERMILION,
    journal_figure,
    legend_above,
    mark_printed,
)
from pairclust.papers.voiron2015.noise import FALSE_SHARE
from pairclust.papers.voiron2015.protocol import (
    COUNTS,
    KEYS,
    OURS,
    PRINTED_GAINS,
    RANDOM,
    Experiment,
)

_RULES = {
    0: ("no propagation", BLACK, ":", "^"),
    2: ("rules 1 and 2", BLUE, "--", "s"),
    3: ("rules 1, 2 and 3", VERMILION, "-", "o"),
}
_STRATEGIES = {
    "random": ("random", VERMILION, "-", "o"),
    "random linked": ("random linked", GREEN, "--", "s"),
    "guided": ("guided (not the paper's)", PURPLE, "-.", "D"),
}
_RULE_3 = ("from rule 3 itself", ORANGE, "-.", "v")
Style = tuple[str, str, str, str]
"""Label, colour, line and marker."""


def figure7(stem: str, scores: pd.DataFrame, sets: Sequence[Experiment], note: str) -> None:
    """The ARI of each method stands in a column of ``scores``; ``note`` says what they are."""
    methods = _methods(scores)
    curves = _summary(scores, methods, dataset=[p.name for p in sets], strategy=[RANDOM])
    points = pd.concat(
        pd.DataFrame({"dataset": p.name, "x": x, "y": y, "class": p.classes})
        for p in sets
        for x, y in [p.features.T]
    )
    caption = (
        "Figure 7. Partition quality on two classes. The sets have 100 points, and are rebuilt "
        "from the paper's description. Questions are drawn at random from the pairs still unknown; "
        "the axis is linear up to 100 and logarithmic beyond. The paper has three rules perfect "
        f"before the star. {_spread(curves)} {note}"
    )
    height = 1.5 * (1 + len(methods))
    with journal_figure(stem, pd.concat([curves, points]), height, caption) as figure:
        grid = figure.subplots(1 + len(methods), len(sets), squeeze=False)
        for (scatter, *panels), experiment in zip(grid.T, sets, strict=True):
            for label, (colour, marker) in enumerate([(GREEN, "o"), (PURPLE, "^")]):
                members = experiment.features[experiment.classes == label]
                scatter.plot(*members.T, marker, color=colour, markersize=2.5)
            scatter.set(title=experiment.name, aspect="equal")
            scatter.set_axis_off()
            for axes, method in zip(panels, methods, strict=True):
                _ari_panel(axes, curves[curves["dataset"] == experiment.name], method, "rules")
                mark_printed(axes, 100, 1)
                _linear_then_log(axes, 100, [0, 50, 100, 1000])
        _label_grid(figure, grid[1:], methods)


def figure8(stem: str, counts: pd.DataFrame, names: Sequence[str]) -> None:
    curves = _summary(counts, ["known", "by_rule_3"], dataset=names, strategy=[RANDOM])
    curves = curves[(curves["measure"] == "known") | (curves["rules"] == 3)]
    caption = (
        "Figure 8. Pairs known after random questions. There are 4,950 among 100 points, and the "
        "asked ones count. Rules 1 and 2 build on each pair that rule 3 adds. " + _spread(curves)
    )
    with journal_figure(stem, curves, 2.7, caption) as figure:
        panels = figure.subplots(1, 2, sharey=True)
        for axes, name, k in zip(panels, names, (2, 3), strict=True):
            rows = curves[curves["dataset"] == name]
            _curves(axes, rows[rows["measure"] == "known"], "rules")
            _curve(axes, rows[rows["measure"] == "by_rule_3"], _RULE_3)
            _count_axes(axes, f"{k} classes ({name})")
        mark_printed(panels[1], [140] * 3, [1035, 338, 2191], [BLUE, ORANGE, VERMILION])
        panels[0].set_ylabel("pairs known")
        legend_above(figure, panels)


def figure9(
    stem: str, scores: pd.DataFrame, sets: Sequence[Experiment], budget: int | None, note: str
) -> None:
    """``sets`` are two small ones and a large one, on which ``budget`` stands for 50,000."""
    methods, kept = _methods(scores), {"dataset": [p.name for p in sets], "strategy": [RANDOM]}
    curves = _summary(scores, methods, **kept)
    caption = (
        "Figure 9. Partition quality on more than two classes. Questions are random. The small "
        "sets' axes are linear up to 300 and logarithmic beyond; the large set's ends where rules "
        "1 and 2 know every pair in every run. Where rule 3 adds nothing, its curve lies on that "
        f"of two rules. {_spread(curves)} {note}"
    )
    if budget:
        caption += " A star is the paper's gain from two rules, applied to our ARI without them."
    ours = _summary(scores, [OURS] if OURS in scores else [], **kept)
    if len(ours):
        caption += f" {OURS} is ours, on the pairs of three rules, over the first {_runs(ours)}."
    height = 0.7 + 1.8 * len(methods)
    with journal_figure(stem, pd.concat([curves, ours]), height, caption) as figure:
        grid = figure.subplots(len(methods), 3)
        for panels, experiment in zip(grid.T, sets, strict=True):
            panels[0].set_title(_title(experiment))
            for axes, method in zip(panels, methods, strict=True):
                _ari_panel(axes, curves[curves["dataset"] == experiment.name], method, "rules")
                if len(rows := ours[ours["dataset"] == experiment.name]):
                    axes.plot(rows["questions"], rows["mean"], color=GREEN, label=f"{OURS} (ours)")
                if experiment is sets[-1]:
                    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
                    if budget and method in PRINTED_GAINS:
                        where = curves[["dataset", "measure", "rules", "questions"]]
                        before = curves[(where == (experiment.name, method, 0, budget)).all(axis=1)]
                        mark_printed(
                            axes, budget, before["mean"] * (1 + PRINTED_GAINS[method] / 100)
                        )
                else:
                    _linear_then_log(axes, 300, [0, 100, 200, 300, 3000])
        _label_grid(figure, grid, methods)


def figure10(
    stem: str, counts: pd.DataFrame, scores: pd.DataFrame, names: Sequence[str], note: str
) -> None:
    """``names`` are the two-class set and the digits."""
    known, methods = _summary(counts, ["known"], dataset=names[:1]), _methods(scores)
    quality = _summary(scores, methods, dataset=names, rules=[3])
    quality = quality[(quality["dataset"] != names[0]) | (quality["questions"] <= 100)]
    curves = pd.concat([known, quality])
    caption = (
        "Figure 10. Ways to choose the questions. Left: pairs known on the two-class set, as in "
        "the paper; with rule 3, linked and guided questions both place one point each and their "
        "curves coincide. Middle and right: partition quality under all three rules; the right "
        "axis is linear up to 100 and logarithmic beyond. Guided questions are ours: they place "
        "the item farthest from those already placed. "
        f"{_spread(curves)} {note}"
    )
    with journal_figure(stem, curves, 0.3 + 2 * len(methods), caption) as figure:
        grid = figure.subplots(len(methods), 3)
        for left, rules in zip(grid[:, 0], (2, 3), strict=False):
            _curves(left, known[known["rules"] == rules], "strategy")
            _count_axes(left, f"{names[0]}: {_RULES[rules][0]}")
            left.set_ylabel("pairs known")
        mark_printed(grid[1, 0], [20, 20], [30, 210], [VERMILION, GREEN])
        for left in grid[2:, 0]:
            left.set_axis_off()
        for (middle, right), method in zip(grid[:, 1:], methods, strict=True):
            for axes, name in zip((middle, right), names, strict=True):
                _ari_panel(axes, quality[quality["dataset"] == name], method, "strategy")
                axes.set(title=fill(f"{name}: {method}", 31), xlabel="questions", ylabel="ARI")
            _linear_then_log(right, 100, [0, 50, 100, 300, 1000])
            right.autoscale(axis="y")
        legend_above(figure, grid.flat)


def noise_figure(stem: str, rows: pd.DataFrame, sets: Sequence[Experiment], note: str) -> None:
    groups = rows.groupby(["measure", "dataset", "rules", "error_rate"], sort=False)["value"]
    curves = groups.agg(mean="mean", std="std", runs="count").round(6).reset_index()
    measures = [FALSE_SHARE, *rows.loc[rows["measure"] != FALSE_SHARE, "measure"].unique()]
    caption = (
        "Beyond the paper: an annotator who errs. Each answer is wrong with the given chance, "
        "and every arm has the same budget of random questions. Top: the false share of the pairs "
        "that were inferred, not asked; the grey line is the annotator's own. An answer that "
        "contradicts earlier ones is dropped where rule 3 finds that, and for a method that "
        f"refuses contradictions, as COSC does. {_spread(curves)} {note}"
    )
    with journal_figure(stem, curves, 0.8 + 1.4 * len(measures), caption) as figure:
        grid = figure.subplots(len(measures), len(sets), sharex=True, sharey="row")
        for panels, experiment in zip(grid.T, sets, strict=True):
            panels[0].set_title(f"{_title(experiment)}, {experiment.budgets[-1]:,} questions")
            own = curves[curves["dataset"] == experiment.name]
            own = own.assign(questions=100 * own["error_rate"])
            _curves(panels[0], own[own["measure"] == FALSE_SHARE], "rules")
            panels[0].axline((0, 0), slope=1, color=GREY, lw=0.6)
            for axes, method in zip(panels[1:], measures[1:], strict=True):
                _ari_panel(axes, own, method, "rules")
        _label_grid(figure, grid[1:], measures[1:], "% of answers that are wrong")
        grid[0, 0].set(ylabel=fill(FALSE_SHARE, 22), ylim=(0, None))


def _methods(scores: pd.DataFrame) -> list[str]:
    """The methods that get panels of their own."""
    return [name for name in scores if name not in (*KEYS, *COUNTS, OURS)]


def _title(experiment: Experiment) -> str:
    size = f"{len(experiment.classes):,} items, {experiment.n_classes} classes"
    return "\n".join([*experiment.name.split(": ", 1), size])


def _summary(scores: pd.DataFrame, measures: list[str], **kept: Sequence[object]) -> pd.DataFrame:
    for column, values in kept.items():
        scores = scores[scores[column].isin(values)]
    keys = ["dataset", "strategy", "rules", "questions"]
    long = scores.melt(keys, measures, var_name="measure").dropna()
    groups = long.groupby(["measure", *keys], sort=False)["value"]
    return groups.agg(mean="mean", std="std", runs="count").round(6).reset_index()


def _runs(curves: pd.DataFrame) -> str:
    *others, last = map(str, curves.drop_duplicates(["dataset", "runs"])["runs"])
    if set(others) <= {last}:
        return f"{last} run{'s' * (last != '1')}"
    return f"{', '.join(others)} and {last} runs, from left to right"


def _spread(curves: pd.DataFrame) -> str:
    return f"Lines are means and bands one standard deviation, over {_runs(curves)}."


def _curves(axes: Axes, rows: pd.DataFrame, by: str) -> None:
    for key, curve in rows.groupby(by, sort=False):
        _curve(axes, curve, _RULES[key] if by == "rules" else _STRATEGIES[key])


def _curve(axes: Axes, rows: pd.DataFrame, style: Style) -> None:
    label, colour, line, marker = style
    x, mean, std = rows["questions"], rows["mean"], rows["std"]
    top = 4950 if rows["measure"].isin([*COUNTS, FALSE_SHARE]).all() else 1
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


def _label_grid(
    figure: Figure, grid: np.ndarray, methods: Sequence[str], across: str = "questions"
) -> None:
    for row, method in zip(grid, methods, strict=True):
        row[0].set_ylabel(fill(f"ARI, {method}", 24))
        for axes in row[1:]:
            axes.tick_params(labelleft=False)
    for axes in grid[-1]:
        axes.set_xlabel(across)
    legend_above(figure, grid.flat)
